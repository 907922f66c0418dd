#pragma once

#include "models/autoscaling/autoscaling.hpp"
#include "models/events/event_config.hpp"
#include "models/users/group.hpp"
#include "models/workloads/workloads_config.hpp"

namespace models {

// When the run starts and ends. With none of the three lengths, it ends when the last user, job and
// pipeline run has gone.
struct RunConfig {
  sim::Duration week_time;
  std::optional<sim::Duration> duration;
  std::optional<sim::Duration> hold;
  std::optional<sim::Duration> cutoff;
};

struct Scenario {
  std::string description;
  RunConfig run;
  std::vector<ImageConfig> images;
  ClusterConfig cluster;
  PlatformConfig platform;
  std::vector<GroupConfig> groups;
  AutoscalingConfig autoscaling;
  WorkloadsConfig workloads;
  std::vector<EventConfig> events;

  int registered_users() const;
  // That can run at once: users, times their sessions and any surge.
  double most_servers() const;
  // The room that a pool's nodes have for the largest notebook that may run there; nothing if none may.
  std::optional<Seats> seats(size_t pool) const;
};
void declare(Section& root, Scenario& scenario);

}  // namespace models
