#pragma once

#include <map>
#include <string_view>

namespace io {

// The files built into the program, by their path in the source tree (see cmake/embed.cmake).
using EmbeddedFiles = std::map<std::string_view, std::string_view>;
const EmbeddedFiles& embedded_files();

const char* version();
// A digest of the source and data that the program was built from. Between releases only this changes.
const char* build();

}  // namespace io
