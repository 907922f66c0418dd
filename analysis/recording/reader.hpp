#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/recording/file.hpp"
#include "analysis/recording/findings.hpp"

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

}  // namespace analysis::recording
