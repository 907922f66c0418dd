#pragma once

#include "models/world/scenario.hpp"

namespace analysis {

// A stretch of arrivals that a pool can be warmed for, in whole minutes of the run.
struct Window {
  int from;
  int until;
  double sessions;
};

// One for each class or rush of those who may use the pool, each burst of a trace, and the busy hours of each day of a
// curve or a trace. They may overlap.
std::vector<Window> windows_of(const models::Scenario& scenario, size_t pool);

}  // namespace analysis
