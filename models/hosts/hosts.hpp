#pragma once

#include <memory>

#include "models/cluster/launcher.hpp"
#include "models/hosts/balancer_rules.hpp"
#include "models/hosts/slurm_rules.hpp"

namespace models {

class Cluster;
struct ClusterConfig;

struct BalancerConfig {
  Balancing method{};
  sim::Duration load_window;
};

struct SlurmConfig {
  std::vector<slurm::Partition> partitions;  // at least one
  int queue_depth = 0;
  sim::Duration batch_delay;
  sim::Duration interval;
  sim::Duration backfill_interval;
  slurm::Backfill backfill;
};

// Who decides where a session runs.
struct HostsConfig {
  enum class Manager { kubernetes, balancer, slurm };

  Manager manager{};
  BalancerConfig balancer;
  SlurmConfig slurm;

  // Whether a session's requests set anything aside.
  bool reserves() const { return manager != Manager::balancer; }
  bool is_single_server() const { return manager == Manager::balancer && balancer.method == Balancing::none; }
};
// The words for HostsConfig::Manager.
const Names& manager_names();
// After the pools and the control plane.
void declare_hosts(Section& section, ClusterConfig& cluster);

// None under Kubernetes.
std::unique_ptr<Launcher> make_launcher(const HostsConfig& config, Cluster& cluster, sim::Seed seed);

}  // namespace models
