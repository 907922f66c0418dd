#pragma once

#include "kubernetes/resources.hpp"
#include "models/cluster/machine.hpp"

namespace models {

// What the nodes of a distribution of Kubernetes have in common.
struct NodeConfig {
  enum class Formula { none, aks, openshift };

  double visible_memory = 1;
  sim::Cores reserved_cpu;
  sim::Bytes reserved_memory;
  sim::Bytes reserved_memory_per_pod;
  bool tiered_cpu = false;
  bool tiered_memory = false;
  Formula formula{};
  sim::Bytes eviction_memory;
  sim::Cores system_cpu;
  sim::Bytes system_memory;
  int system_pods = 0;
  int max_pods = 0;
  bool pods_by_eni = false;
  std::optional<int> max_volumes;
  sim::RandomDuration boot_time;
  sim::Duration repair_time;
  sim::Bandwidth network;
  sim::Duration failure_noticed;
  sim::Duration eviction_delay;
  sim::Bytes disk;
  bool disk_by_cpu = false;
  sim::Bytes system_disk;

  sim::Bytes disk_of(const Machine& machine) const;
};

void declare(Section& section, NodeConfig& config);

// Capacity less the reservations and the eviction threshold.
Resources allocatable_of(const Machine& machine, int max_pods, int max_volumes, const NodeConfig& config);

}  // namespace models
