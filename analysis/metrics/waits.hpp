#pragma once

#include "models/observations/observations.hpp"

namespace analysis {

// All that is said of one of models::wait_names, in their order.
struct WaitKind {
  const char* meaning;              // after `Mean time`
  const char* label;                // in a chart
  std::array<const char*, 4> keys;  // patterns of the inputs that set its length
};

inline constexpr WaitKind wait_kinds[] = {
    {"in the browser", "in the browser", {"platform.journey.*.think"}},
    {"waiting for pages and requests",
     "pages and requests",
     {"platform.services.*.request_cpu", "platform.services.*.replicas"}},
    {"waiting to try again after a 429",
     "retrying after a 429",
     {"platform.spawner.concurrent_limit", "platform.spawner.retry_after"}},
    {"waiting to try again after an error",
     "retrying after an error",
     {"platform.spawner.start_timeout", "users.*.retry_delay"}},
    {"waiting for controllers to create the pod",
     "controllers making the pod",
     {"platform.controllers.*.lag", "platform.controllers.*.qps"}},
    {"waiting for a node", "waiting for a node", {"cluster.*.boot_time", "cluster.pools.*.warm"}},
    {"waiting for the volume",
     "attaching the volume",
     {"cluster.volumes.attach_time", "cluster.volumes.mount_time", "cluster.volumes.qps"}},
    {"waiting for images",
     "pulling images",
     {"images.*.size", "cluster.pulls.connection", "cluster.pulls.unpack", "cluster.pulls.egress"}},
    {"waiting for containers, probes and the program",
     "starting containers",
     {"images.*.startup", "cluster.kubelet.sandbox_time", "platform.pod.readiness.*"}},
    {"between Ready and being told", "ready, until the next poll", {"platform.poll_interval"}},
    {"waiting for room in a quota", "over the quota", {"platform.quota.*", "users.*.quota.*"}}};
static_assert(std::size(wait_kinds) == models::wait_names.size());

}  // namespace analysis
