#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace io {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string sentence_case(std::string text);

std::vector<std::string> split(std::string_view text, char separator);
// The finite number that the whole text spells, whatever the locale.
std::optional<double> to_number(std::string_view text);
// YAML's true, yes, on and their opposites, in any case.
std::optional<bool> to_flag(std::string_view text);

// With a space for each character that could move a terminal's cursor, retitle its window or reorder the line.
std::string printable(std::string_view text);
// The same, but line breaks stay.
std::string printable_lines(std::string_view text);
std::string replaced(std::string text, std::string_view part, std::string_view with);

// Redacts a name: the text with a star wherever it stands as a whole word.
std::string without_word(std::string text, const std::string& word);

// `1 point`, `2 points`.
inline std::string counted(size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

// The words with spaces between, each quoted if a POSIX shell would otherwise read anything into it.
std::string shell_words(const std::vector<std::string>& words);

// Whether a parameter of a URL is known to hold no secret. Any other may be a key.
bool is_public_parameter(std::string_view name);
// A word of a command line. If it holds an address, its user name, password and other secrets are left out.
// It need not be a valid URL, because a mistyped one is just as secret.
std::string without_credentials(const std::string& word);

}  // namespace io
