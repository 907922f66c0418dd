#pragma once

#include "analysis/study/estimate.hpp"

namespace analysis {

// The root of the chain that made users wait or fail.
struct Bottleneck {
  // none, no_suitable_pool, seats, quota, node_boot, image_pull, registry_limit, volumes, control_plane, api_seats,
  // service, rate_limit, controller, scheduler, spawn_limit, server_limit, timeout, shared_home, memory, cpu,
  // evictions, cutoff, namespace_quota, outage or event; for other workloads also replicas, scaling_lag, scale_down,
  // no_room, parallelism, workflow_controller, step_failures or run_timeout
  std::string kind = "none";
  std::string subject;  // the pool, service, controller, group or event, where there is one
  std::string sentence;
};

Bottleneck find_bottleneck(const models::Scenario& scenario, const Estimates& metrics);

}  // namespace analysis
