// The first lines of a result, and the results of each group.
#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

void add_headline(Document& document, const Result& result) {
  const auto missed = std::ranges::count(result.objectives, false, &Verdict::met);
  if (result.objectives.empty()) return document.paragraph("The scenario has no objectives to judge.");
  if (missed > 0)
    return document.paragraph(fmt::format("{} of {} objectives missed.", missed, result.objectives.size()), Tone::bad);
  if (!result.harms.empty())
    return document.paragraph("The objectives hold, but there is harm that they allow.", Tone::caution);
  if (!result.left_out.empty())
    return document.paragraph("The objectives hold for only a part of the load.", Tone::caution);
  if (result.replications == 1)
    return document.paragraph("The objectives hold in one run, which has no range and supports no verdict.",
                              Tone::caution);
  if (result.replications < fewest_for_a_range) {
    return document.paragraph(
        fmt::format("The objectives hold in {} runs. A 90% range needs {}.", result.replications, fewest_for_a_range),
        Tone::caution);
  }
  document.paragraph("All objectives are met.", Tone::good);
}

std::string sentence_of(const Harm& harm, int runs) {
  const bool of_users = harm.metric.starts_with("users.") || harm.metric.starts_with("usage.");
  return fmt::format("Harm: {:.0f} {}{}{}.{}", harm.mean, harm.what, of_users ? "" : " (" + harm.metric + ')',
                     harm.runs < runs ? fmt::format(", in {} of {} runs", harm.runs, runs) : "",
                     harm.cause.empty() ? "" : ' ' + harm.cause);
}

std::string sentence_of(const Decider& decider, const std::string& objective) {
  const auto show = [&](double value) { return show_value(value, decider.unit); };
  return fmt::format(
      "{} decides {}: {}, it is met {} about {}. It is taken as {}, and may be {} to {}.{}", decider.key, objective,
      decider.alone ? "with all else at its best estimate" : "with all else as in one of the runs",
      decider.met_below ? "below" : "above", show(decider.flips_at), show(decider.best), show(decider.low),
      show(decider.high), decider.measure.empty() ? "" : " To measure it, " + decider.measure + '.');
}

std::string who_misses(const Verdict& verdict, const std::string& objective) {
  constexpr size_t most_named = 4;
  const std::vector<Estimate>& all = verdict.misses.all;
  models::Names names;
  for (const Estimate& own : std::span(all).first(std::min(all.size(), most_named)))
    names.push_back(fmt::format("{} at {}", own.name, with_range(own)));
  if (all.size() > most_named) names.push_back(fmt::format("and {} more", all.size() - most_named));
  return fmt::format("Who misses {}: {}.", objective, fmt::join(names, "; "));
}

}  // namespace

void add_verdict(Document& document, const Result& result) {
  add_headline(document, result);
  for (const Harm& harm : result.harms) document.paragraph(sentence_of(harm, result.replications), Tone::bad);
  for (const std::string& sentence : result.left_out) document.paragraph(sentence, Tone::bad);
  if (result.objectives.empty()) return;
  Document::Table table{
      {"", "objective", result.cohorts.size() > 1 ? "worst group or class" : "predicted", "90% of runs", "chance"}};
  for (const Verdict& verdict : result.objectives) {
    const bool never = verdict.judged.interval && std::isinf(verdict.judged.interval->value);
    table.rows.push_back(
        {verdict.met ? "met" : "MISSED", verdict.objective.metric + ' ' + verdict.objective.text(),
         verdict.judged.text(), never ? "too many never get in or finish" : verdict.judged.range_text(),
         verdict.chance() ? fmt::format("{:.0f}%", std::clamp(100 * *verdict.chance(), 1.0, 99.0)) : "unknown"});
    table.tones.push_back(verdict.met ? Tone::plain : Tone::bad);
  }
  document.add(table);
  for (size_t i = 0; i < result.objectives.size(); ++i) {
    const Verdict& verdict = result.objectives[i];
    if (!verdict.misses.all.empty()) document.paragraph(who_misses(verdict, table.rows[i][1]), Tone::bad);
    if (verdict.decider) document.paragraph(sentence_of(*verdict.decider, table.rows[i][1]), Tone::caution);
  }
}

void add_cohorts(Document& document, const Result& result) {
  constexpr size_t most_rows = 30;
  if (result.cohorts.size() < 2) return;
  std::vector<CohortResult> shown = result.cohorts;
  if (shown.size() > most_rows) {
    std::ranges::stable_sort(shown, std::greater(), [](const CohortResult& cohort) {
      return std::tuple(cohort.kind == Cohort::Kind::group, cohort.metrics.value("failed"),
                        cohort.metrics.value("time_to_ready.p90"));
    });
    shown.resize(std::max(most_rows, result.groups.size()));
  }
  document.heading("Groups, courses and classes");
  Document::Table table{{"", "got in", "failed", "interrupted", "out of memory", "p50", "p90", "max", "node-hours"}};
  for (const CohortResult& cohort : shown) {
    table.rows.push_back({cohort.name});
    for (const char* column : cohort_columns) table.rows.back().push_back(cohort.metrics[column].text());
  }
  document.add(table);
  if (shown.size() < result.cohorts.size())
    document.paragraph(
        fmt::format("The {} that fared best are only in --format json.", result.cohorts.size() - shown.size()));
}

void add_coverage(Document& document, const Result& result) {
  const auto assumed = [&](bool ranged) {
    return std::ranges::count_if(
        result.inputs, [&](const Input& input) { return input.origin == "assumed" && input.basis.empty() != ranged; });
  };
  document.paragraph(fmt::format(
      "Ranges cover chance, the uncertainty of {} calibrated values and the plausible ranges of {} assumed ones. "
      "{} more assumed values are taken as exact; `spawncast explain` lists them all.",
      std::ranges::count(result.inputs, "calibrated", &Input::origin), assumed(true), assumed(false)));
}

}  // namespace analysis
