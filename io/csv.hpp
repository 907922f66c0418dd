#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace io {

// A CSV file as spreadsheets save it: commas, semicolons or tabs, a byte order mark, a `sep=` line, title rows
// above the header, and empty rows. Every error is an InputError that names the file and line.
class CsvTable {
 public:
  struct Row {
    int line;
    std::vector<std::string> cells;
  };

  // The header is the first row that has every `required` column. Names match whatever their case, and a space
  // or a hyphen matches an underscore. Gives nothing if no row has them.
  static std::optional<CsvTable> find(std::string_view text, const std::string& name,
                                      const std::vector<std::string>& required);
  // The same, but missing columns are an error.
  static CsvTable read(std::string_view text, const std::string& name, const std::vector<std::string>& required);

  const std::vector<std::string>& header() const { return header_; }
  const std::vector<Row>& rows() const { return rows_; }  // each as wide as the header
  std::optional<size_t> column(std::string_view name) const;

  // A finite number. A decimal comma or a thousands separator is accepted where it cannot be the other.
  double number(const Row& row, size_t column) const;
  [[noreturn]] void fail(const Row& row, size_t column, std::string_view cause) const;

 private:
  std::string name_;
  char delimiter_ = ',';
  std::vector<std::string> header_;
  std::vector<Row> rows_;
  std::vector<char> decimal_marks_;  // per column: '.', ',' or 0 if its values do not tell
};

// One line of CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe, and control
// characters become spaces.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace io
