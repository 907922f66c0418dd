#include "io/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace io {

std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<bool> to_flag(std::string_view text) {
  const std::string word = lower(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::string printable(std::string_view text) { return replaced(printable_lines(text), "\n", " "); }

std::string printable_lines(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size();) {
    const auto byte_in = [&](size_t offset, unsigned char least, unsigned char most) {
      const auto byte = static_cast<unsigned char>(i + offset < text.size() ? text[i + offset] : 'x');
      return byte >= least && byte <= most;
    };
    const bool c0 = (byte_in(0, 0, 0x1f) && text[i] != '\n') || text[i] == '\x7f';
    const bool c1 = text[i] == '\xc2' && byte_in(1, 0x80, 0x9f);
    // U+2028 to U+202E and U+2066 to U+2069: line separators and changes of direction.
    const bool direction = text[i] == '\xe2' && ((byte_in(1, 0x80, 0x80) && byte_in(2, 0xa8, 0xae)) ||
                                                 (byte_in(1, 0x81, 0x81) && byte_in(2, 0xa6, 0xa9)));
    out += c0 || c1 || direction ? ' ' : text[i];
    i += direction ? 3 : c1 ? 2 : 1;
  }
  return out;
}

std::string replaced(std::string text, std::string_view part, std::string_view with) {
  for (size_t at = text.find(part); !part.empty() && at != std::string::npos; at = text.find(part, at + with.size()))
    text.replace(at, part.size(), with);
  return text;
}

std::string without_word(std::string text, const std::string& word) {
  const auto in_word = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (size_t at = 0; !word.empty() && (at = text.find(word, at)) != std::string::npos; ++at) {
    if (!in_word(at - 1) && !in_word(at + word.size())) text.replace(at, word.size(), 1, '*');
  }
  return text;
}

std::string sentence_case(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

namespace {

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-+=.,/:@%", c) != nullptr; };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace

std::string shell_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : " ").append(shell_word(word));
  return text;
}

}  // namespace io
