#include <cmath>

#include <fmt/core.h>

#include "analysis/recording/metrics.hpp"
#include "analysis/recording/reader.hpp"
#include "analysis/recording/times.hpp"
#include "io/csv.hpp"
#include "io/error.hpp"

namespace analysis::recording {
namespace {

struct Column {
  Series series;
  std::optional<Meaning> meaning;
};

// A legend is the series' name and labels, its labels alone, the query, or free text. The file is named after the
// panel, which then has to say what the series are.
std::optional<Column> column_of(const std::string& legend, const std::optional<Meaning>& panel) {
  std::string_view rest = legend;
  auto series = take_series_name(rest);
  const bool selector = series && rest.empty() && (legend.ends_with('}') || is_used_metric(series->metric));
  if (selector && legend.find('(') == std::string::npos) {
    if (series->metric.empty() ? !panel : !is_used_metric(series->metric)) return std::nullopt;
    return Column{std::move(*series), panel};
  }
  if (auto query = meaning_of(legend)) return Column{{}, std::move(query)};
  if (!panel) return std::nullopt;
  return Column{{.labels = {{"instance", legend}}}, panel};
}

double value_in(const File& file, const io::CsvTable& table, const io::CsvTable::Row& row, size_t column) {
  const std::string& cell = row.cells[column];
  for (const char* missing : {"", "null", "undefined", "NaN", "Infinity", "-Infinity"}) {
    if (cell == missing) return NAN;
  }
  if (cell.find_first_not_of("0123456789.,eE+-") != std::string::npos) {
    // The column goes by its number, because a legend may name a user.
    throw io::InputError(
        fmt::format("{}:{}: column {} is not a plain number; export again with \"Formatted data\" turned off",
                    file.shown(), row.line, column + 1));
  }
  return table.number(row, column);
}

Outcome read_chart_table(const File& file, Findings& findings) {
  const auto table = io::CsvTable::read(file.text(), file.shown(), {"time"});
  const size_t time = *table.column("time");
  const auto panel = meaning_of(file.name());
  // Until version 7 a row could be one sample of one series.
  const auto series = table.column("series");
  const auto value = table.column("value");
  std::map<std::string, std::optional<Column>> columns;
  for (const io::CsvTable::Row& row : table.rows()) {
    std::optional<sim::Time> when;
    for (size_t i = 0; i < table.header().size(); ++i) {
      if (series && value ? i != *value : i == time || table.header()[i].empty()) continue;
      const std::string& legend = series && value ? row.cells[*series] : table.header()[i];
      if (!columns.contains(legend)) {
        columns[legend] = column_of(legend, panel);
        if (columns[legend] && std::ranges::count(table.header(), legend) > 1) {
          throw io::InputError(fmt::format("{}: column {} shares its legend with another; give each series its own",
                                           file.shown(), i + 1));
        }
      }
      if (!columns[legend]) continue;
      if (!when) when = time_in(table, row, time);
      if (*when < sim::days(365))
        table.fail(row, time, "looks like a spreadsheet's day number; format the column as a date");
      // Series that are joined by time leave each other's rows empty; a long run of those shows as a gap.
      const double sample = value_in(file, table, row, i);
      if (std::isfinite(sample)) columns[legend]->series.samples.push_back({when->value, sample});
    }
  }
  std::set<std::string> kept;
  for (auto& [legend, column] : columns) {
    if (!column) continue;
    if (const auto name = keep_series(std::move(column->series), column->meaning, findings.series)) kept.insert(*name);
  }
  if (kept.empty()) return passed_over("neither a legend nor the file is named after a metric in use");
  const std::string& first = table.rows().front().cells[time];
  if (const size_t clock = first.find(':');
      clock != std::string::npos && first.find_first_of("Z+-", clock) == std::string::npos) {
    findings.warn("Grafana's formatted times have no zone, and are read as UTC");
  }
  return took_metrics(kept);
}

}  // namespace

std::vector<Reader> grafana_csv_readers() {
  return {
      {"table of series over time", [](const File& file) { return has_columns(file, {"time"}); }, read_chart_table}};
}

}  // namespace analysis::recording
