#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/recording/answer.hpp"
#include "analysis/recording/file.hpp"
#include "analysis/recording/findings.hpp"
#include "analysis/recording/metrics.hpp"
#include "io/text.hpp"

namespace analysis::recording {

// What became of one file. The words are fixed ones or metric names, never the file's own.
struct Outcome {
  bool used;
  std::set<std::string> notes;  // what was taken, or why nothing was
};
inline Outcome took(const std::string& what) { return {true, {what}}; }
inline Outcome passed_over(const std::string& why) { return {false, {why}}; }
inline Outcome took_metrics(const std::set<std::string>& names) {
  return names.empty() ? passed_over("no series that calibration uses") : Outcome{true, names};
}

// One kind of file.
struct Reader {
  const char* kind;
  bool (*matches)(const File&);  // by name where that is enough, otherwise by the head of its text
  Outcome (*read)(const File&, Findings&);
};

// One for each file in readers/.
std::vector<Reader> configuration_readers();
std::vector<Reader> test_results_readers();
std::vector<Reader> steps_csv_readers();
std::vector<Reader> hub_log_readers();
std::vector<Reader> autoscalers_readers();
std::vector<Reader> pod_times_readers();
std::vector<Reader> query_answers_readers();
std::vector<Reader> metric_text_readers();
std::vector<Reader> grafana_csv_readers();
std::vector<Reader> kubernetes_readers();
std::vector<Reader> database_readers();

// Whether one of the file's first lines has all these lower-case column names. It does not parse the file, which
// may be of any kind.
inline bool has_columns(const File& file, std::initializer_list<std::string_view> names) {
  constexpr size_t title_and_header_bytes = 2048;
  std::string top = io::lower(file.head().substr(0, title_and_header_bytes));
  std::erase_if(top, [](char c) { return c == '"' || c == ' ' || c == '\r'; });
  std::ranges::replace_if(top, [](char c) { return c == ';' || c == '\t'; }, ',');
  return std::ranges::any_of(io::split(top, '\n'), [&](const std::string& line) {
    const std::vector<std::string> cells = io::split(line, ',');
    return std::ranges::all_of(names, [&](std::string_view name) { return std::ranges::count(cells, name) > 0; });
  });
}

// Adds the answer's series and warnings, and gives the metrics that were kept.
std::set<std::string> keep_answer(Answer answer, const std::optional<Meaning>& meaning, Findings& findings);

// Takes `name{a="b"}`, or `{__name__="name", a="b"}`, off the front of the text. Nothing if it is not there.
std::optional<Series> take_series_name(std::string_view& text);

// Reads Prometheus text, OpenMetrics or the output of `promtool tsdb dump`, and gives the metrics that were kept.
std::set<std::string> read_metric_text(std::string_view text, const std::string& name, Findings& findings);

}  // namespace analysis::recording
