#pragma once

namespace analysis {

// What makes users or other workloads wait or fail. diagnosis/causes.cpp has the name and the relief of each.
// clang-format off
enum class Cause {
  none, no_suitable_pool, seats, quota, node_boot, image_pull, registry_limit, volumes, control_plane, api_seats,
  service, rate_limit, controller, scheduler, spawn_limit, server_limit, timeout, shared_home, memory, cpu, evictions,
  cutoff, namespace_quota, outage, event, spending, node_disk, spot, serial_attach,
  // Of Deployments, batch pools and pipelines
  replicas, scaling_lag, scale_down, no_room, request_timeout, parallelism, workflow_controller, step_failures, step_memory,
  step_cpu, step_evictions, run_timeout,
  control_plane_memory, service_memory, max_age, patience
};
// clang-format on

}  // namespace analysis
