#pragma once

#include <functional>
#include <string>

#include "io/document.hpp"

namespace analysis::recording {

// Throws the InputError for a text that does not parse.
[[noreturn]] void not_json(const std::string& name);

// Visits each JSON value of the text or, where one is a Kubernetes List, each of its items.
void visit_json_objects(const std::string& text, const std::string& name,
                        const std::function<void(const io::Node&)>& visit);

}  // namespace analysis::recording
