#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

void add_comparisons(Document& document, const Validation& validation) {
  Document::Table table{{"", "metric", "observed", "predicted", "90% of runs", "error", "in range"}};
  for (const Comparison& row : validation.comparisons) {
    const Estimate predicted{row.metric, row.unit, row.predicted, "no user got in"};
    const auto error = row.relative_error();
    table.rows.push_back({!row.allowed   ? ""
                          : row.passes() ? "ok"
                                         : "OFF",
                          row.metric, show_value(row.observed, row.unit), predicted.text(), predicted.range_text(),
                          error ? fmt::format("{:+.1f}%", 100 * *error) : "", row.in_interval() ? "yes" : "no"});
    table.tones.push_back(row.passes() ? Tone::plain : Tone::bad);
  }
  document.add(table);
  std::string text = fmt::format("{} of {} observed values lie in their 90% range.",
                                 std::ranges::count_if(validation.comparisons, &Comparison::in_interval),
                                 validation.comparisons.size());
  if (validation.distance) {
    text += fmt::format(" The two distributions of {} are {} apart on average (Wasserstein distance).",
                        validation.distance_of, show_value(*validation.distance, models::Unit::seconds));
  }
  document.paragraph(text);
}

void add_chart(Document& document, const Validation& validation) {
  if (validation.observed_quantiles.size() < 2) return;
  const auto points = [](const std::vector<double>& quantiles) {
    std::vector<Chart::Point> line;
    line.reserve(quantiles.size());
    for (const double time : quantiles)
      line.push_back({time, 100.0 * static_cast<double>(line.size()) / static_cast<double>(quantiles.size() - 1)});
    return line;
  };
  document.add(Chart{.title = "Predicted against observed: " + validation.recording,
                     .x = {validation.distance_of + ", seconds"},
                     .y = {.label = "users who got in, %", .max = 100},
                     .series = {{"predicted", Chart::Style::line, points(validation.predicted_quantiles)},
                                {"observed", Chart::Style::dashed, points(validation.observed_quantiles)}}});
}

Document validation_document(const Validation& validation, bool charts) {
  Document document{fmt::format("{} against {}", validation.result.name, validation.recording)};
  const auto off = std::ranges::count_if(validation.comparisons, std::not_fn(&Comparison::passes));
  document.paragraph(off == 0 ? "The prediction is within tolerance."
                              : fmt::format("The prediction is beyond tolerance on {}.", io::counted(off, "metric")),
                     off == 0 ? Tone::good : Tone::bad);
  document.paragraph(validation.in_sample
                         ? "In-sample: this recording was part of the fit, so agreement shows little about other loads."
                         : "Held out: this recording was not part of any fit in use.",
                     validation.in_sample ? Tone::caution : Tone::plain);
  add_comparisons(document, validation);
  if (charts) add_chart(document, validation);
  for (const std::string& note : validation.notes) document.paragraph(note, Tone::caution);
  add_caveats(document, validation.result);
  document.paragraph("Predicted bottleneck: " + validation.result.bottleneck.sentence);
  return document;
}

void add_values(Document& document, const Calibrated& calibrated, bool pinned) {
  Document::Table table{{"key", "was", "now", "90% interval", pinned ? "from" : "why, and what would help"}};
  for (const FitRow& row : calibrated.values) {
    if (row.pinned != pinned) continue;
    const Estimate after{row.key, row.unit, row.after};
    table.rows.push_back({row.key, show_value(row.before, row.unit), after.text(), after.range_text(), row.method});
  }
  if (table.rows.empty()) return;
  document.heading(pinned ? "Fitted values (for a distribution, its mean)" : "Not pinned down by these recordings");
  document.add(table);
  if (!pinned)
    document.paragraph("These stay marked as assumed. Their uncertainty widens every prediction that depends on them.",
                       Tone::caution);
}

Document calibration_document(const Calibrated& calibrated, bool charts) {
  Document document{"Calibration of " + calibrated.name};
  add_values(document, calibrated, true);
  add_values(document, calibrated, false);
  std::vector<std::string> load;
  load.reserve(calibrated.load.size());
  for (const auto& [metric, most] : calibrated.load) load.push_back(fmt::format("{} {:.0f}", metric, most));
  if (!load.empty())
    document.paragraph(
        fmt::format("Fitted on loads up to: {}. Runs beyond that are marked as extrapolated.", fmt::join(load, ", ")));
  for (const std::string& note : calibrated.notes) document.paragraph(note, Tone::caution);
  for (const Validation& check : calibrated.checks) {
    document.heading(fmt::format("In-sample check against {}", check.recording));
    add_comparisons(document, check);
    if (charts) add_chart(document, check);
  }
  for (const RecordingUse& recording : calibrated.recordings) {
    document.heading("Read from " + recording.name);
    Document::List list;
    for (const auto& [label, lines] :
         {std::pair{"used", &recording.used}, {"ignored", &recording.ignored}, {"warning", &recording.warnings}}) {
      for (const std::string& line : *lines) list.items.push_back(fmt::format("{}: {}", label, line));
    }
    document.add(list);
  }
  return document;
}

}  // namespace

Document summary_of(const Calibrated& calibrated) { return calibration_document(calibrated, false); }
Document report_of(const Calibrated& calibrated) { return calibration_document(calibrated, true); }
Document summary_of(const Validation& validation) { return validation_document(validation, false); }
Document report_of(const Validation& validation) { return validation_document(validation, true); }

}  // namespace analysis
