#pragma once

#include <map>

#include "models/cluster/cluster.hpp"
#include "models/hosts/balancer_rules.hpp"

namespace models {

struct BalancerConfig {
  Balancing method{};
  sim::Duration load_window;
};
void declare(Section& section, BalancerConfig& config);

// Plain servers. A session starts at once on the one that the method picks, however full that is, and never moves.
class Balancer : public Placer {
 public:
  Balancer(const BalancerConfig& config, Cluster& cluster, sim::Seed seed);

  void add(const PodRef& pod) override;
  void room_appeared() override;

 private:
  sim::Task<> watch_load();

  Cluster& cluster_;
  const BalancerConfig& config_;
  uint64_t names_;  // users' names are not known, so each replication hashes others
  std::map<const Node*, LoadAverage> loads_;
};

}  // namespace models
