#pragma once

#include "analysis/experiments/sweep.hpp"
#include "analysis/report/chart.hpp"

namespace analysis {

// One for each shown metric that varies, along the key with the most values; a line for each setting of the others.
std::vector<Chart> sweep_charts(const SweepResult& result);
// A and B on the same axes.
std::vector<Chart> compare_charts(const CompareResult& result);

}  // namespace analysis
