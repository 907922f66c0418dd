#pragma once

#include <memory>

#include "models/hosts/balancer.hpp"
#include "models/hosts/slurm.hpp"

namespace models {

// Who decides where a session runs.
struct HostsConfig {
  enum class Manager { kubernetes, balancer, slurm };

  Manager manager{};
  BalancerConfig balancer;
  SlurmConfig slurm;
};
// The words for HostsConfig::Manager.
const Names& manager_names();
// In the `cluster` section, after its pools and its control plane. Sets cluster.placer.
void declare(Section& section, HostsConfig& config, ClusterConfig& cluster);

// None under Kubernetes.
std::unique_ptr<Placer> make_placer(const HostsConfig& config, Cluster& cluster, sim::Seed seed);

}  // namespace models
