#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/report/sections.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

std::string verdict_of(const SweepRow& row) {
  if (!row.meets_objectives()) return "MISSED";
  if (row.objectives.empty()) return row.harms.empty() ? "-" : "harm";
  return row.harms.empty() ? "met" : "met, with harm";
}

std::string cell_of(const SweepRow& row, const std::string& metric) {
  const auto change = std::ranges::find(row.differences, metric, &Difference::metric);
  return (metric == "cost.monthly" ? monthly_text(row.metrics) : row.metrics.or_unknown(metric).text()) +
         (change != row.differences.end() && change->significant ? " *" : "");
}

bool load_varies(const SweepResult& result) {
  return std::ranges::any_of(result.axes,
                             [](const Axis& axis) { return axis.key == "users" || axis.key.starts_with("users."); }) &&
         std::ranges::any_of(result.rows, [&](const SweepRow& row) {
           return row.load.per_minute != result.rows.front().load.per_minute;
         });
}

}  // namespace

Document summary_of(const SweepResult& result) {
  Document document{fmt::format("{}: {}, {}{}, seed {}", result.name, io::counted(result.rows.size(), "point"),
                                io::counted(result.replications, "replication"), result.rows.size() == 1 ? "" : " each",
                                result.seed)};
  const bool with_rate = load_varies(result);
  Document::Table table;
  for (const Axis& axis : result.axes) table.header.push_back(axis.key);
  if (with_rate) table.header.emplace_back("a minute");
  table.header.emplace_back("objectives");
  table.header.insert(table.header.end(), result.shown.begin(), result.shown.end());
  table.header.emplace_back("bottleneck");
  double furthest = 0;
  bool unknown = false;
  for (const SweepRow& row : result.rows) {
    std::vector<std::string>& cells = table.rows.emplace_back(row.values);
    if (with_rate) cells.push_back(show_value(row.load.per_minute, models::Unit::number));
    cells.push_back(verdict_of(row));
    for (const std::string& metric : result.shown) cells.push_back(cell_of(row, metric));
    cells.push_back(name_of(row.bottleneck.kind) +
                    (row.bottleneck.subject.empty() ? "" : " (" + row.bottleneck.subject + ')'));
    table.tones.push_back(row.meets_objectives() ? Tone::plain : Tone::bad);
    for (const Extrapolation& beyond : row.extrapolations)
      furthest = std::max(furthest, beyond.simulated / beyond.fitted);
    unknown |= std::ranges::any_of(result.shown,
                                   [&](const std::string& metric) { return !row.metrics.or_unknown(metric).interval; });
  }
  document.add(table);
  document.paragraph(fmt::format("Values are means, and times are of those who got in. {}{}",
                                 result.replications > 1
                                     ? "* marks a difference from the first row with the same head count that is more "
                                       "than noise, at 95% confidence on the same users."
                                     : "One replication cannot tell a difference from noise.",
                                 unknown ? " --format json says why a value is unknown." : ""));
  if (furthest > 0) {
    document.paragraph(
        fmt::format("Extrapolated: some points carry up to {:.1f}x the load that was calibrated on.", furthest),
        Tone::caution);
  }
  for (const std::string& warning : result.warnings) document.paragraph(warning, Tone::caution);
  return document;
}

std::string csv_of(const SweepResult& result) {
  models::Names metrics;
  for (const SweepRow& row : result.rows) {
    for (const Estimate& metric : row.metrics.all) {
      if (std::ranges::count(metrics, metric.name) == 0) metrics.push_back(metric.name);
    }
  }
  models::Names header;
  for (const Axis& axis : result.axes) header.push_back(axis.key);
  header.insert(header.end(), {"arrivals_per_minute", "met", "bottleneck"});
  for (const std::string& name : metrics) header.insert(header.end(), {name, name + ".low", name + ".high"});
  std::string text = io::csv_line(header);
  for (const SweepRow& row : result.rows) {
    models::Names cells = row.values;
    cells.insert(cells.end(), {fmt::format("{}", row.load.per_minute), row.meets_objectives() ? "true" : "false",
                               name_of(row.bottleneck.kind)});
    for (const std::string& name : metrics) {
      const auto& interval = row.metrics.or_unknown(name).interval;
      for (const auto part : {&Interval::value, &Interval::low, &Interval::high})
        cells.push_back(interval ? fmt::format("{}", (*interval).*part) : "");
    }
    text += io::csv_line(cells);
  }
  return text;
}

}  // namespace analysis
