#pragma once

#include "models/world/scenario.hpp"

namespace models {

inline constexpr sim::Duration sample_period = sim::seconds(5);

// Builds the world that the scenario describes and runs it to its end. If anything is transferred this starts
// SimGrid, which a process can do once: see sim::run_isolated().
void simulate(const Scenario& scenario, sim::Seed seed, Observer& observer);

}  // namespace models
