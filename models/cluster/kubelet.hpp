#pragma once

#include "models/cluster/node.hpp"

namespace models {

class Cluster;

struct KubeletConfig {
  RateLimit client;
  sim::RandomDuration sandbox_time;
  sim::RandomDuration container_time;
  sim::Duration relist;
  sim::Duration stop_time;
  bool single_process_oom_kill = false;
};
void declare(Section& section, KubeletConfig& config);

// When a readiness probe first succeeds. Its ticker runs from `ticker_start`, not from the container's start, and
// skips ticks during the initial delay (kubelet, prober/worker.go).
sim::Time first_passing_probe(const Probe& probe, sim::Time ticker_start, sim::Time container_start,
                              sim::Time answering);

// What the kubelet of every node does with the pods bound to it.
class Kubelet {
 public:
  Kubelet(const KubeletConfig& config, Cluster& cluster) : config_(config), cluster_(cluster) {}

  // From bound to Ready.
  sim::Task<> start(Pod& pod);
  // Frees the pod's place once its containers have stopped.
  sim::Task<> stop(PodRef pod, ApiClient& client);

  // Sets what a pod really uses. Memory beyond its limit or the node's gets a process killed.
  void use(Pod& pod, sim::Cores cpu, sim::Bytes memory);
  // How many times longer work takes for a pod that wants `cpu`; 1 on a node with CPU to spare.
  double slowdown(const Pod& pod, sim::Cores cpu) const;
  // Work that takes `length` when the pod gets the CPU that it wants, which may change meanwhile.
  sim::Task<> compute(const Pod& pod, const sim::Cores& wanted, sim::Duration length) const;

 private:
  void kill_largest_process(Pod& pod);
  sim::Task<> restart_container(Pod& pod);

  const KubeletConfig& config_;
  Cluster& cluster_;
};

}  // namespace models
