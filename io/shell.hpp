#pragma once

#include <string>
#include <vector>

namespace io {

// The words with spaces between, each quoted if a POSIX shell would otherwise read anything into it.
std::string shell_words(const std::vector<std::string>& words);

}  // namespace io
