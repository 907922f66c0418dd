#pragma once

#include <map>

#include "models/hosts/host_launcher.hpp"

namespace models {

void declare(Section& section, BalancerConfig& config);

// Plain servers. A session starts at once on the one that the method picks, however full that is, and never moves.
class Balancer : public HostLauncher {
 public:
  Balancer(const BalancerConfig& config, Cluster& cluster, sim::Seed seed);

  void add(const PodRef& pod) override;
  void room_appeared() override;

 private:
  sim::Task<> watch_load();

  const BalancerConfig& config_;
  uint64_t names_;  // users' names are not known, so each replication hashes others
  std::map<const Node*, LoadAverage> loads_;
};

}  // namespace models
