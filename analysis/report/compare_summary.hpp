#pragma once

#include "analysis/experiments/compare.hpp"
#include "analysis/report/document.hpp"

namespace analysis {

Document summarize_compare(const CompareResult& result);
// A line for each metric, in base units.
std::string compare_csv(const CompareResult& result);

}  // namespace analysis
