#pragma once

#include "analysis/experiments/sensitivity.hpp"
#include "analysis/report/document.hpp"
#include "analysis/saved/json.hpp"

namespace analysis {

// What `run` answers: the result and, with --sensitivity, which assumptions could flip its verdict.
struct AssessedRun {
  Result result;
  std::optional<SensitivityResult> sensitivity;
};

Document summarize_assessed(const AssessedRun& run);
Document report_assessed(const AssessedRun& run);
// The result's own JSON, with the key `sensitivity` if there is one.
std::string json_text(const AssessedRun& run);
void from_json(const Json& json, AssessedRun& run);

}  // namespace analysis
