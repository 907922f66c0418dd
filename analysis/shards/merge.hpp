#pragma once

#include "analysis/experiments/sweep.hpp"

namespace analysis {

struct Merged {
  SweepResult result;
  std::string command_line;  // that gives the same result on one machine
};

// Each path is a shard's file or a folder of them. Throws io::InputError, naming every shard that is missing, repeated,
// damaged, or of another sweep than most of them are.
Merged merge(const std::vector<std::string>& paths);

}  // namespace analysis
