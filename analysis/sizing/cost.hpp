#pragma once

#include "analysis/run/runner.hpp"
#include "analysis/sizing/size.hpp"

// Runs of different designs end at different times, and get their first nodes for nothing. These costs mend both.
namespace analysis {

// One run's, as if it lasted `span`, with the lead time of the pool's first nodes. At ranking prices.
double ranking_cost(const Study& study, size_t pool, const Replication& run, sim::Duration span);
// What no run of the scenario can cost less than.
double least_cost(const models::Scenario& scenario, size_t pool, sim::Duration span);

// Unknown if any machine has no price.
DesignCost cost_of(const Trial& trial, size_t pool, sim::Duration span);

}  // namespace analysis
