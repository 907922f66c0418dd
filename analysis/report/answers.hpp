#pragma once

#include "analysis/report/document.hpp"
#include "analysis/run/result.hpp"
#include "analysis/saved/results.hpp"
#include "io/embedded.hpp"

namespace analysis {

// What each command prints: the verdict first, then the evidence.
Document summary_of(const AssessedRun& run);
Document summary_of(const SweepResult& result);
Document summary_of(const CompareResult& result);
Document summary_of(const LimitResult& result);
Document summary_of(const AdviceResult& result);
Document summary_of(const Calibrated& calibrated);
Document summary_of(const Validation& validation);

// What --report writes: more of the evidence, with charts.
Document report_of(const AssessedRun& run);
Document report_of(const SweepResult& result);
Document report_of(const CompareResult& result);
Document report_of(const LimitResult& result);
Document report_of(const AdviceResult& result);
Document report_of(const Calibrated& calibrated);
Document report_of(const Validation& validation);

// In base units: a line for each point with every metric, or a line for each metric.
std::string csv_of(const SweepResult& result);
std::string csv_of(const CompareResult& result);
// A line for each user, and for each moment, of the first replication.
std::string users_csv(const Result& result);
std::string timeline_csv(const Timeline& timeline);

// The design as a file for -f.
std::string overlay_file(const SizeResult& result, const Sized& sized);
std::string overlay_file(const SizeResult& result, const Advice& advice, const Option& option);

// What someone needs to get the same result again.
struct Reproduction {
  std::string command_line;
  std::string version = io::version();

  // The text of a saved result, with the key `command_line`.
  std::string added_to(const std::string& json) const;
  // The report, with one more section before any appendix.
  Document added_to(Document report) const;
};

// The JSON that a command printed, ready to be shown again.
struct SavedResult {
  std::string json;
  Reproduction reproduction;
  Document summary;
  Document report;
  std::optional<Result> run;  // if that command was `run`
};

// A file, or a folder that `run --out` wrote. Throws io::InputError for anything but a whole result in a known format.
SavedResult open_saved(const std::string& path);

// What `run --format json` saved in this file. Nothing if it is not a saved result, as a scenario is not.
// Throws io::InputError if it is damaged or another command's.
std::optional<Result> read_saved_run(const std::string& path);

inline std::string json_text(const SavedResult& saved) { return saved.json; }
inline Document summary_of(const SavedResult& saved) { return saved.summary; }
inline Document report_of(const SavedResult& saved) { return saved.report; }

}  // namespace analysis
