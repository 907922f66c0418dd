
#include <algorithm>
#include <array>

#include "io/text.hpp"

namespace io {

bool is_public_parameter(std::string_view name) {
  constexpr std::array<std::string_view, 6> known{"start", "end", "step", "namespace", "dedup", "partial_response"};
  return std::ranges::count(known, name) > 0;
}

std::string without_credentials(const std::string& word) {
  constexpr size_t none = std::string::npos;
  const size_t scheme = word.find(":/");
  const size_t at = word.rfind('@');
  const size_t question = word.find('?');
  const bool has_login = at != none && word.find(':') < at;
  const bool has_query = question != none && word.find('=', question) != none;
  if (word.find("://") == none && !has_login && !has_query) return word;

  const size_t start = scheme < at ? std::min(word.find_first_not_of('/', scheme + 1), word.size()) : 0;
  // An @ after `?NAME=` could end a password or be part of a key, so neither side of it is shown.
  if (has_query && at != none && word.find('=', question) < at) return word.substr(0, start) + "HIDDEN";
  const std::string rest = word.substr(at == none ? start : at + 1);
  std::string shown = word.substr(0, start) + rest.substr(0, rest.find_first_of("?#"));
  const std::vector<std::string> parts = split(rest.substr(0, rest.find('#')), '?');
  char separator = '?';
  for (const std::string& pair : split(parts.size() > 1 ? parts[1] : "", '&')) {
    if (!is_public_parameter(pair.substr(0, pair.find('=')))) continue;
    shown += separator + pair;
    separator = '&';
  }
  return shown;
}

}  // namespace io
