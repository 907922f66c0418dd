#pragma once

#include "analysis/report/reproduction.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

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

}  // namespace analysis
