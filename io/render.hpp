#pragma once

#include <kainjow/mustache.hpp>

#include "io/embedded.hpp"

namespace io {

// Fills in configs/NAME.mustache. Values go in as they are, so each must have been quoted for its place.
inline std::string render(const std::string& name, const kainjow::mustache::data& values) {
  kainjow::mustache::mustache text(std::string(embedded_files().at("configs/" + name + ".mustache")));
  text.set_custom_escape([](const std::string& value) { return value; });
  return text.render(values);
}

}  // namespace io
