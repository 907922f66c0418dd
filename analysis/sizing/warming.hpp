#pragma once

#include "analysis/study/sizing_config.hpp"

// When nodes must be started so that they are ready for users.
namespace analysis {

// From asking for that many nodes at once until nearly every one has booted and holds the images. Whole minutes.
sim::Duration lead_time(const models::Scenario& scenario, size_t pool, int nodes);
// The part of it that falls before the run begins.
sim::Duration lead_before_run(const models::Scenario& scenario, sim::Duration lead);

struct Warming {
  bool at_start = true;
  io::Node schedule;  // null if the count holds for the whole run
};
// Keeps `count` from `lead` before each rush of arrivals until its end, and `otherwise` in between.
Warming plan_warming(const models::Scenario& scenario, Strategy strategy, sim::Duration lead, int count, int otherwise);
// The same in words, as in `9 min before the first user comes (Mon 08:51), until the last has come`.
std::string warming_times(const models::Scenario& scenario, Strategy strategy, sim::Duration lead);

}  // namespace analysis
