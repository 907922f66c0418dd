#pragma once

#include <string>

namespace io {

// Whether a parameter of a URL is known to hold no secret. Any other may be a key.
bool is_public_parameter(std::string_view name);
// A word of a command line. If it holds an address, its user name, password and other secrets are left out.
// It need not be a valid URL, because a mistyped one is just as secret.
std::string without_credentials(const std::string& word);

}  // namespace io
