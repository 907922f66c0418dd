#pragma once

#include "analysis/calibration/regression.hpp"
#include "analysis/calibration/stages.hpp"

namespace analysis {

// Two runs of one test in the lab differed by 13% in CPU: a deviation of about 10% for each.
inline constexpr double usual_run_deviation = 0.1;

// Puts a cost in CPU into the fit.
// The interval is that of the cost itself. The draws also allow for the next run differing as runs do.
void put_cost(Calibration& state, FittedValue value, const Row& resampled, double deviation, size_t recordings);

}  // namespace analysis
