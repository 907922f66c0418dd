#pragma once

#include <functional>
#include <string>

#include "io/document.hpp"

namespace kubernetes {

using Visitor = std::function<void(const io::Node&)>;

// Visits the document or, if it is a List, each of its items.
void visit_items(const io::Node& document, const Visitor& visit);
// The same for every document of a YAML or JSON text. Errors are InputErrors that start with `name`.
void visit_objects(const std::string& text, const std::string& name, const Visitor& visit);
// Throws the InputError for JSON that does not parse.
[[noreturn]] void not_json(const std::string& name);

// The API server leaves out the kind of a list's items, so pods and nodes are also told by their fields.
std::string kind_of(const io::Node& object);

// These take an object's metadata.
bool is_control_plane(const io::Node& metadata);
bool is_marked_as_users(const io::Node& metadata);  // by its labels or name
bool could_be_users(const io::Node& metadata);      // by its namespace and its controller
std::string pod_owner(const io::Node& metadata);

}  // namespace kubernetes
