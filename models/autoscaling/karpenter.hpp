#pragma once

#include "models/autoscaling/packing.hpp"
#include "models/cluster/cluster.hpp"

namespace models {

struct KarpenterConfig {
  enum class Consolidation { when_empty_or_underutilized, when_empty };

  sim::Duration batch_idle;
  sim::Duration batch_max;
  Consolidation consolidation{};
  sim::Duration consolidate_after;
  double budget = 0;
};
void declare(Section& section, KarpenterConfig& config);

// Treats the pools as the machine types that it may choose from.
class Karpenter {
 public:
  Karpenter(const KarpenterConfig& config, Cluster& cluster);

  sim::Task<> provision();
  sim::Task<> disrupt();

 private:
  // A node to come, with the pools that could still supply it, cheapest first.
  struct Claim {
    std::vector<size_t> pools;
    Resources requests;
    std::optional<size_t> zone;
  };

  bool join(Claim& claim, const PodSpec& pod) const;
  void launch_for(Specs pods);
  bool may_go(const Node& node) const;
  void consolidate();
  bool replace_with_cheaper(Node& node);
  sim::Task<> drain_when_ready(Instance old, Instance replacement);

  const KarpenterConfig& config_;
  Cluster& cluster_;
  std::vector<size_t> by_price_;
  bool replacing_ = false;
  uint64_t version_seen_ = 0;
  sim::Time changed_;
};

}  // namespace models
