#pragma once

#include "models/autoscaling/autoscaling.hpp"
#include "models/events/event_config.hpp"
#include "models/hosts/hosts.hpp"
#include "models/users/group.hpp"
#include "models/workloads/workloads_config.hpp"

namespace models {

// When the run starts and ends. With none of the three lengths, it ends when the last user, job and
// pipeline run has gone.
struct RunConfig {
  sim::Duration week_time;
  bool has_start = false;
  std::string time_zone;
  std::optional<sim::Duration> duration;
  std::optional<sim::Duration> hold;
  std::optional<sim::Duration> cutoff;
};

// A licence that is counted in what the cluster has.
struct Subscription {
  enum class Counts { cores, gpus, nodes };

  std::string name;
  Counts counts{};
  int each = 1;  // that one subscription covers
  std::optional<double> yearly_price;
  std::optional<double> hourly_price;
  std::vector<size_t> pools;  // if empty, those that run users or workloads
};

struct Scenario {
  std::string description;
  RunConfig run;
  std::vector<ImageConfig> images;
  ClusterConfig cluster;
  HostsConfig hosts;
  PodAutoscalingConfig pod_autoscaling;
  PlatformConfig platform;
  std::vector<GroupConfig> groups;
  AutoscalingConfig autoscaling;
  WorkloadsConfig workloads;
  std::vector<EventConfig> events;
  std::vector<Subscription> subscriptions;

  int registered_users() const;
  // Of arrivals: the groups, and then what submits jobs and pipeline runs.
  std::vector<Submissions> sources() const;
  // Those that metrics describe: the autoscaled services, then the workloads' sets.
  std::vector<const ReplicaConfig*> replica_sets() const;
};
void declare(Section& root, Scenario& scenario);
// Refuses a run with no load or with far too much, and clock times that cannot meet the load.
void check_load(Section& root, const Scenario& scenario);
// A sentence for each source with classes, or hours of its curve, that all lie outside the run.
Names load_left_out(const Scenario& scenario);

inline constexpr sim::Duration sample_period = sim::seconds(5);

// Builds the world that the scenario describes and runs it to its end. If anything is transferred this starts
// SimGrid, which a process can do once: see sim::run_isolated().
void simulate(const Scenario& scenario, sim::Seed seed, Observer& observer);
// The same, and then on until the cluster has settled. Returns a month's usage. What the observer hears after
// `at_end_of_run` is no part of the run.
Usage simulate_month(const Scenario& scenario, sim::Seed seed, Observer& observer,
                     const std::function<void()>& at_end_of_run);

}  // namespace models
