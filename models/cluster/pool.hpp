#pragma once

#include "models/cluster/machine.hpp"
#include "models/cluster/pod.hpp"

namespace models {

// What the nodes of a distribution of Kubernetes have in common.
struct NodeConfig {
  double visible_memory = 1;
  sim::Cores reserved_cpu;
  sim::Bytes reserved_memory;
  sim::Bytes reserved_memory_per_pod;
  bool tiered_cpu = false;
  bool tiered_memory = false;
  sim::Bytes eviction_memory;
  sim::Cores system_cpu;
  sim::Bytes system_memory;
  int system_pods = 0;
  int max_pods = 0;
  bool pods_by_eni = false;
  std::optional<int> max_volumes;
  sim::RandomDuration boot_time;
  sim::Bandwidth network;
  sim::Duration failure_noticed;
  sim::Duration eviction_delay;
};
void declare(Section& section, NodeConfig& config);

// Capacity less the reservations and the eviction threshold.
Resources allocatable_of(const Machine& machine, int max_pods, int max_volumes, const NodeConfig& config);

// A count that changes at set moments.
using Schedule = std::vector<std::pair<Moment, int>>;
void declare(Section& section, Schedule& schedule, const char* help);

struct PoolConfig {
  std::string name;
  Machine machine;
  int min = 0;
  int max = 0;
  int initial = 0;
  int most = 0;          // max, or more if an event raises it
  int surge = 0;         // what upgrades may add to that
  bool resized = false;  // by an event
  std::vector<size_t> zones;
  bool warm = true;
  Schedule schedule;
  sim::RandomDuration boot_time;
  Names taints;
  std::vector<std::pair<std::string, std::string>> labels;
  Resources allocatable;
  Resources system;  // what DaemonSets request of it

  Resources room() const { return allocatable - system; }
  bool admits(const Placement& placement, size_t own_index) const;
};
void declare(Section& section, PoolConfig& pool, const NodeConfig& nodes, const Names& zones);

std::vector<bool> allowed_pools(const Placement& placement, const std::vector<PoolConfig>& pools);

}  // namespace models
