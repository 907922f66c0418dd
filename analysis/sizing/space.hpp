#pragma once

#include "analysis/sizing/machines.hpp"
#include "analysis/sizing/size.hpp"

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

}  // namespace analysis
