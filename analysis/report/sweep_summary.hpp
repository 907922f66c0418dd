#pragma once

#include "analysis/experiments/sweep.hpp"
#include "analysis/report/document.hpp"

namespace analysis {

Document summarize_sweep(const SweepResult& result);
// A line for each point, with the value, low and high of every metric in base units.
std::string sweep_csv(const SweepResult& result);

}  // namespace analysis
