#pragma once

#include <string>

namespace io {

// `1 point`, `2 points`.
inline std::string counted(size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace io
