#pragma once

#include <string>
#include <utility>
#include <vector>

namespace analysis::recording {

using Parameters = std::vector<std::pair<std::string, std::string>>;

struct Url {
  std::string shown;  // scheme, host, port and path: safe to print
  std::string login;  // USER:PASSWORD, or empty
  Parameters parameters;
  std::vector<std::string> secrets;  // in each form that a server might repeat them in
};
// Throws InputError, without repeating the text, which may hold a password.
Url parse_url(const std::string& text);

struct Credentials {
  std::string token;    // sent as a bearer token
  std::string ca_file;  // trusted in place of the system's authorities
};

struct Response {
  std::string failure;  // why there is no answer
  bool worth_retrying = false;
  long status = 0;
  std::string body;
};
// Verifies TLS, and follows no redirect, so that the credentials reach the named server only.
Response http_get(const Url& url, const Credentials& credentials);

}  // namespace analysis::recording
