#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "analysis/run/runner.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

std::string verdict_of(const Result& side) {
  if (side.objectives.empty()) return "has no objectives";
  models::Names missed;
  for (const Verdict& verdict : side.objectives) {
    if (!verdict.met) missed.push_back(full_text(verdict.objective));
  }
  return missed.empty() ? "meets its objectives" : fmt::format("MISSES {}", fmt::join(missed, " and "));
}

std::string judgement_of(const Difference& change) {
  if (!change.value) return "";
  if (!change.low) return "too few runs to tell";
  return change.significant ? "more than noise" : *change.low == 0 && *change.high == 0 ? "the same" : "within noise";
}

void add_changed_inputs(Document& document, const CompareResult& result) {
  constexpr size_t most_rows = 20;
  const auto value_in = [](const Result& side, const std::string& key) {
    const auto input = std::ranges::find(side.inputs, key, &Input::key);
    return input == side.inputs.end() ? "-" : input->value;
  };
  Document::Table table{{"key", "A", "B"}};
  for (const Result* side : {&result.a, &result.b}) {
    for (const Input& input : side->inputs) {
      const std::vector row{input.key, value_in(result.a, input.key), value_in(result.b, input.key)};
      if (row[1] != row[2] && input.key != "description" && std::ranges::count(table.rows, row) == 0)
        table.rows.push_back(row);
    }
  }
  if (table.rows.empty()) return document.paragraph("Their inputs are the same.");
  document.heading(table.rows.size() > most_rows
                       ? fmt::format("The first {} of {} inputs that differ", most_rows, table.rows.size())
                       : "Inputs that differ");
  table.rows.resize(std::min(table.rows.size(), most_rows));
  document.add(table);
}

}  // namespace

Document summary_of(const CompareResult& result) {
  Document document{fmt::format("A: {}, B: {}", result.a.name, result.b.name)};
  for (const auto& [letter, side] : {std::pair{'A', &result.a}, {'B', &result.b}}) {
    document.paragraph(fmt::format("{} {}. {}", letter, verdict_of(*side), side->bottleneck.sentence),
                       side->meets_objectives() ? Tone::good : Tone::bad);
  }
  Document::Table table{{"metric", "A", "B", "B less A", "95% confidence", ""}};
  for (const std::string& name : result.shown) {
    const auto change = std::ranges::find(result.differences, name, &Difference::metric);
    if (change == result.differences.end()) continue;
    if (name == "cost.monthly" && !change->value) {
      table.rows.push_back({name, monthly_text(result.a.metrics), monthly_text(result.b.metrics), "unknown", "", ""});
      continue;
    }
    table.rows.push_back({name, result.a.metrics[name].text(), result.b.metrics[name].text(), change->text(),
                          change->range_text(), judgement_of(*change)});
  }
  document.add(table);
  document.paragraph(
      result.paired ? fmt::format("Both met the same users, in {} with seed {}. Times are of those who got in.",
                                  io::counted(result.a.replications, "replication"), result.a.seed)
                    : fmt::format("They are not paired, so small differences are harder to see: A has {} with seed "
                                  "{}, and B {} with seed {}.",
                                  io::counted(result.a.replications, "replication"), result.a.seed,
                                  result.b.replications, result.b.seed));
  const Estimate& length_a = result.a.metrics["run.length"];
  const Estimate& length_b = result.b.metrics["run.length"];
  if (std::abs(result.b.metrics.value("run.length") / result.a.metrics.value("run.length") - 1) > 0.02) {
    document.paragraph(fmt::format("A lasts {} and B {}, so cost.total and other totals cover different spans. "
                                   "run.duration makes them the same.",
                                   length_a.text(), length_b.text()),
                       Tone::caution);
  }
  if (!result.a.extrapolations.empty() || !result.b.extrapolations.empty())
    document.paragraph("Extrapolated: the load is beyond what was calibrated on. `run` says by how much.",
                       Tone::caution);
  add_changed_inputs(document, result);
  return document;
}

std::string csv_of(const CompareResult& result) {
  const auto cell = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; };
  const auto mean = [&](const Estimate& estimate) { return estimate.interval ? cell(estimate.interval->value) : ""; };
  std::string text = io::csv_line({"metric", "a", "b", "difference", "low", "high", "significant"});
  for (const Difference& change : result.differences) {
    text +=
        io::csv_line({change.metric, mean(result.a.metrics[change.metric]), mean(result.b.metrics[change.metric]),
                      cell(change.value), cell(change.low), cell(change.high), change.significant ? "true" : "false"});
  }
  return text;
}

}  // namespace analysis
