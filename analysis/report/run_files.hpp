#pragma once

#include "analysis/run/result.hpp"

namespace analysis {

// Writes `json` as result.json, and the first replication as users.csv and timeline.csv.
void write_run_files(const Result& result, const std::string& json, const std::string& folder);

}  // namespace analysis
