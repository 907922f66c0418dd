#pragma once

#include "analysis/diagnosis/bottleneck.hpp"

namespace analysis {

// A parameter's value times `factor`, within its range. Nothing if it is unset, zero, unlimited or not a quantity,
// or if that leaves it as it was.
std::optional<io::Node> scaled(const models::Parameter& parameter, double factor);

// Whether any notebook may run in the pool, and fits there.
bool seats_users(const models::Scenario& scenario, size_t pool);

// A change that moves a bottleneck out of the way.
struct Relief {
  Overlay overlay;  // empty if no setting would
  std::string text;
};
// Gives what ran out `factor` times its capacity.
Relief relieve(const Study& study, const Bottleneck& cause, double factor);

}  // namespace analysis
