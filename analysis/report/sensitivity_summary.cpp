#include <fmt/core.h>

#include "analysis/report/sections.hpp"

namespace analysis {

void add_sensitivity(Document& document, const SensitivityResult& result) {
  document.heading("Assumptions that could flip the verdict");
  if (result.influences.empty()) return document.paragraph("No assumed or extrapolated input bears on an objective.");
  const auto flips = std::ranges::count(result.influences, true, &Influence::flips);
  document.paragraph(
      fmt::format("Of {} assumed or extrapolated quantities, the {} likeliest to matter were each made twice as {}. {}",
                  result.uncertain_inputs, result.influences.size(), result.met ? "bad" : "good",
                  flips == 0 ? "None flips the verdict alone."
                             : fmt::format("{} flip{} the verdict: measure {} first.", flips, flips == 1 ? "s" : "",
                                           flips == 1 ? "it" : "them")),
      flips > 0 ? Tone::caution : Tone::plain);
  Document::Table table{{"", "input", "origin", "if", "objective", "its bound"}};
  for (const Influence& influence : result.influences) {
    table.rows.push_back({influence.flips ? "FLIPS" : "", influence.key, influence.origin,
                          fmt::format("x {:g}", influence.factor), influence.objective,
                          fmt::format("{} to {}", show_value(influence.before, influence.unit),
                                      show_value(influence.after.value_or(INFINITY), influence.unit))});
    table.tones.push_back(influence.flips ? Tone::caution : Tone::plain);
  }
  document.add(table);
}

}  // namespace analysis
