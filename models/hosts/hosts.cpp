#include "models/hosts/hosts.hpp"

#include <fmt/core.h>

namespace models {
namespace {

using Manager = HostsConfig::Manager;

void check_single_server(Section& section, const std::vector<PoolConfig>& pools) {
  int servers = 0;
  for (const PoolConfig& pool : pools) servers += pool.max;
  if (servers <= 1) return;
  section.reject("pools", fmt::format("there are {} servers and nothing spreads sessions over them; keep one, or "
                                      "choose cluster.preset: load-balanced",
                                      servers));
}

}  // namespace

const Names& manager_names() {
  static const Names names{"kubernetes", "balancer", "slurm"};
  return names;
}

void declare(Section& section, HostsConfig& config, ClusterConfig& cluster) {
  section.choice("manager", config.manager, manager_names(),
                 {"Who decides where a session runs. Under a balancer, requests reserve nothing.", "kubernetes"});
  // The defaults of a manager that is not in use would count among the run's inputs.
  const auto part = [&](const char* key, Manager manager, const char* help, const Section::Declare& declare_part) {
    section.section(key, help, [&](Section& inner) {
      if (config.manager == manager || section.has(key) || inner.describing()) declare_part(inner);
    });
  };
  part("balancer", Manager::balancer, "With manager: balancer, how plain servers share sessions.",
       [&](Section& inner) { declare(inner, config.balancer); });
  part("slurm", Manager::slurm, "With manager: slurm, the scheduler's settings. Each session is a job on one node.",
       [&](Section& inner) { declare(inner, config.slurm, cluster.pools); });
  const bool balanced = config.manager == Manager::balancer;
  cluster.placer = {.kubernetes = config.manager == Manager::kubernetes,
                    .reserves = !balanced,
                    .whole_cpus = config.manager == Manager::slurm,
                    .single_node = balanced && config.balancer.method == Balancing::none};
  if (!section.sound()) return;
  if (config.manager != Manager::kubernetes && cluster.control_plane.count > 0) {
    section.reject("control_plane", fmt::format("is part of Kubernetes, and the manager is {}; set its count to 0",
                                                manager_names()[static_cast<size_t>(config.manager)]));
  }
  if (cluster.placer.single_node) check_single_server(section, cluster.pools);
}

std::unique_ptr<Placer> make_placer(const HostsConfig& config, Cluster& cluster, sim::Seed seed) {
  if (config.manager == Manager::balancer) return std::make_unique<Balancer>(config.balancer, cluster, seed);
  if (config.manager == Manager::slurm) return std::make_unique<SlurmController>(config.slurm, cluster, seed);
  return nullptr;
}

}  // namespace models
