#pragma once

#include "models/autoscaling/packing.hpp"
#include "models/cluster/cluster.hpp"

namespace models {

struct ClusterAutoscalerConfig {
  enum class Expander { least_waste, random, most_pods, price, priority };

  sim::Duration scan_interval;
  Expander expander{};
  int priority_cutoff = 0;
  bool enforce_min = false;
  bool scale_down = true;
  double utilization_threshold = 0;
  sim::Duration unneeded_time;
  sim::Duration delay_after_add;
};
void declare(Section& section, ClusterAutoscalerConfig& config);

class ClusterAutoscaler {
 public:
  ClusterAutoscaler(const ClusterAutoscalerConfig& config, Cluster& cluster, sim::Seed seed)
      : config_(config), cluster_(cluster), stream_(seed.stream()) {}

  sim::Task<> run();

 private:
  bool scale_up();
  void scale_down();
  double cost_of(size_t pool, const Estimate& estimate);
  bool is_underused(const Node& node) const;

  const ClusterAutoscalerConfig& config_;
  Cluster& cluster_;
  sim::Stream stream_;
  sim::Time may_scale_down_;
  bool any_unneeded_ = false;
  // While the nodes stay as they are, a scan finds nothing new before this.
  sim::Time next_due_;
  uint64_t version_seen_ = 0;
};

}  // namespace models
