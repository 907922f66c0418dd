#include "io/csv.hpp"

#include <algorithm>

#include <csv.h>
#include <fmt/format.h>

#include "io/error.hpp"
#include "io/text.hpp"

namespace io {
namespace {

constexpr int header_search_lines = 30;

std::string canonical(std::string_view name) {
  std::string result = lower(trim(name));
  std::ranges::replace_if(result, [](char c) { return c == ' ' || c == '-'; }, '_');
  return result;
}

struct Split {
  std::vector<CsvTable::Row> rows;
  std::vector<std::string> cells;
  int line = 0;
  int broken_at = 0;
};

Split split_rows(std::string_view text, char delimiter, int last_line) {
  const auto on_cell = [](void* data, size_t size, void* state) {
    static_cast<Split*>(state)->cells.emplace_back(trim({static_cast<const char*>(data), size}));
  };
  const auto on_row = [](int /*terminator*/, void* state) {
    auto& result = *static_cast<Split*>(state);
    const bool blank = std::ranges::all_of(result.cells, &std::string::empty);
    if (!blank)
      result.rows.push_back(
          {result.line, {std::move_iterator(result.cells.begin()), std::move_iterator(result.cells.end())}});
    result.cells.clear();
  };
  Split result;
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
  while (!text.empty() && result.line != last_line && result.broken_at == 0) {
    const size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    ++result.line;
    if (csv_parse(&parser, text.data(), size, on_cell, on_row, &result) != size) result.broken_at = result.line;
    text.remove_prefix(size);
  }
  if (csv_fini(&parser, on_cell, on_row, &result) != 0 && result.broken_at == 0) result.broken_at = result.line;
  csv_free(&parser);
  return result;
}

// The decimal mark that this number shows beyond doubt, or 0: "1,234" could be either.
char evident_decimal_mark(std::string_view cell) {
  const size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos) return 0;
  const size_t first = cell.find_first_of(".,");
  if (first != last) return cell[first] != cell[last] ? cell[last] : static_cast<char>('.' + ',' - cell[last]);
  const std::string_view whole = cell.substr(0, last);
  const bool could_group = cell.size() - last == 4 && !whole.empty() && whole.size() <= 3 && whole[0] != '0';
  return could_group ? '\0' : cell[last];
}

}  // namespace

std::optional<CsvTable> CsvTable::find(std::string_view text, const std::string& name,
                                       const std::vector<std::string>& required) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto is_header = [&](const Row& row) {
    return std::ranges::all_of(required, [&](const std::string& wanted) {
      return std::ranges::find(row.cells, canonical(wanted), canonical) != row.cells.end();
    });
  };
  CsvTable table;
  table.name_ = name;
  for (const char delimiter : {',', ';', '\t'}) {
    const Split top = split_rows(text, delimiter, header_search_lines);
    const auto header = std::ranges::find_if(top.rows, is_header);
    if (header == top.rows.end() || header->cells.size() <= table.header_.size()) continue;
    table.delimiter_ = delimiter;
    table.header_ = header->cells;
  }
  if (table.header_.empty()) return std::nullopt;

  Split all = split_rows(text, table.delimiter_, -1);
  if (all.broken_at != 0) throw InputError(fmt::format("{}:{}: a quotation mark is out of place", name, all.broken_at));
  for (const std::string& wanted : required) {
    if (std::ranges::count(table.header_, canonical(wanted), canonical) == 1) continue;
    throw InputError(fmt::format("{}: two columns are named {}; keep one", name, wanted));
  }
  all.rows.erase(all.rows.begin(), std::ranges::find_if(all.rows, is_header) + 1);
  const size_t width = table.header_.size();
  table.decimal_marks_.resize(width);
  table.rows_ = std::move(all.rows);
  std::erase_if(table.rows_, [&](const Row& row) { return row.cells == table.header_; });  // files joined end to end
  for (Row& row : table.rows_) {
    while (row.cells.size() > width && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > width) {
      throw InputError(fmt::format("{}:{}: {} cells under {} columns; put values that hold '{}' in quotes", name,
                                   row.line, row.cells.size(), width, table.delimiter_));
    }
    row.cells.resize(width);
    for (size_t i = 0; i < width; ++i) {
      if (table.decimal_marks_[i] == 0) table.decimal_marks_[i] = evident_decimal_mark(row.cells[i]);
    }
  }
  return table;
}

CsvTable CsvTable::read(std::string_view text, const std::string& name, const std::vector<std::string>& required) {
  if (auto table = find(text, name, required)) return std::move(*table);
  throw InputError(
      fmt::format("{}: no header row with the columns {}; it must be UTF-8 text", name, fmt::join(required, ", ")));
}

std::optional<size_t> CsvTable::column(std::string_view name) const {
  const auto found = std::ranges::find(header_, canonical(name), canonical);
  if (found == header_.end()) return std::nullopt;
  return found - header_.begin();
}

double CsvTable::number(const Row& row, size_t column) const {
  if (const auto plain = to_number(row.cells[column]); plain && decimal_marks_[column] == '.') return *plain;
  std::string cell = row.cells[column];
  if (cell.empty()) fail(row, column, "is empty; it needs a number");
  char mark = evident_decimal_mark(cell);
  if (mark == 0) mark = decimal_marks_[column];
  if (mark == 0 && cell.find_first_of(delimiter_ == ';' ? ".," : ",") != std::string::npos) {
    fail(row, column, fmt::format("{} could be a decimal or thousands; save it without separators", cell));
  }
  const char grouping = mark == ',' ? '.' : ',';
  for (size_t at = cell.find(grouping); at != std::string::npos; at = cell.find(grouping)) {
    if (std::min(cell.find_first_of(".,", at + 1), cell.size()) != at + 4) break;
    cell.erase(at, 1);
  }
  if (mark == ',') std::ranges::replace(cell, ',', '.');
  const auto value = to_number(cell);
  if (!value) fail(row, column, fmt::format("{} is not a number", row.cells[column]));
  return *value;
}

void CsvTable::fail(const Row& row, size_t column, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}: {}", name_, row.line, header_[column], cause));
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& text : cells) {
    std::string cell = printable_lines(text);
    if (trim(cell).find_first_of("=+-@") == 0 && !to_number(cell)) cell.insert(0, 1, '\'');
    if (cell.find_first_of(",;\"\r\n") == std::string::npos) {
      line += cell;
    } else {
      std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
      csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
      line += quoted;
    }
    line += ',';
  }
  if (!line.empty()) line.pop_back();
  return line + '\n';
}

}  // namespace io
