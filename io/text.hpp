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

}  // namespace io
