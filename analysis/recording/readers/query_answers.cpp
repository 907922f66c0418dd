
#include <fmt/core.h>

#include "analysis/recording/reader.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

Outcome read_query_answer(const File& file, Findings& findings) {
  Answer answer = parse_answer(file.text(), file.shown());
  if (!answer.error.empty()) {
    throw io::InputError(fmt::format("{}: is an error from Prometheus, not data: {}; run the query again", file.shown(),
                                     without_user_names(answer.error)));
  }
  if (answer.series.empty()) return passed_over("an empty result");
  const bool unnamed = answer.series.front().metric.empty();
  const std::set<std::string> taken = keep_answer(std::move(answer), meaning_of(file.name()), findings);
  if (taken.empty() && unnamed) return passed_over("neither the series nor the file is named after a metric in use");
  return took_metrics(taken);
}

bool is_query_answer(const File& file) {
  const std::string_view head = io::trim(file.head());
  const bool json = file.name().ends_with(".json");
  if (json && (meaning_of(file.name()) || file.name() == "cpu_raw_samples.json")) return true;
  if (head.starts_with('[')) return file.head_has("\"metric\"") && file.head_has("\"value");
  return head.starts_with('{') && (file.head_has("\"resultType\"") || file.head_has("\"errorType\""));
}

}  // namespace

std::set<std::string> keep_answer(Answer answer, const std::optional<Meaning>& meaning, Findings& findings) {
  for (const std::string& warning : answer.warnings) findings.warn("Prometheus: " + without_user_names(warning));
  std::set<std::string> kept;
  for (Series& series : answer.series) {
    if (const auto name = keep_series(std::move(series), meaning, findings.series)) kept.insert(*name);
  }
  return kept;
}

std::vector<Reader> query_answers_readers() {
  return {{"Prometheus query answers", is_query_answer, read_query_answer}};
}

}  // namespace analysis::recording
