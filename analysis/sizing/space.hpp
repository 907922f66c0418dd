#pragma once

#include "analysis/sizing/machines.hpp"
#include "analysis/sizing/size.hpp"
#include "analysis/study/sizing_config.hpp"

namespace analysis {

struct Design {
  size_t control_plane = 0;  // in Space::control_planes
  size_t node_type = 0;      // in Space::node_types
  Strategy strategy = Strategy::fixed;
  int nodes = 0;   // the pool's maximum
  int warm = 0;    // nodes pre-warmed or held by placeholders; 0 is plain autoscaling
  Overlay tuning;  // replicas, rate limits and the bounds of other pools
};

// The designs for one head count, and what each means as a scenario.
struct Space {
  // `study` already has that head count.
  explicit Space(Study of);

  Overlay overlay_of(const Design& design) const;
  // `designed` is the study under the design's overlay.
  DesignFacts facts_of(const Design& design, const Study& designed) const;
  const models::PoolConfig& own_pool() const { return study.scenario.cluster.pools[pool]; }

  Study study;
  size_t pool;
  std::vector<models::Machine> control_planes;
  std::vector<NodeType> node_types;
  std::vector<Strategy> strategies;
  double sessions = models::Capacity(study.scenario).sessions();
};

// The amounts of warmth that are tried, from 0 to `nodes`: every count to 20, then steps of 10%, or 5% of `nodes`.
std::vector<int> warm_levels(int nodes);

// The nodes of the pool that the run starts with, which it gets without waiting for them.
int nodes_at_start(const models::Scenario& scenario, size_t pool);

// When nodes must be started so that they are ready for users.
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
