#pragma once

#include "models/autoscaling/cluster_autoscaler.hpp"
#include "models/autoscaling/karpenter.hpp"
#include "models/autoscaling/standing_pods.hpp"

namespace models {

struct PlaceholderConfig {
  std::string name;
  int count = 0;
  Schedule schedule;
  PodSpec spec;
};

struct AutoscalingConfig {
  enum class Kind { cluster_autoscaler, karpenter };

  Kind kind{};
  ClusterAutoscalerConfig cluster_autoscaler;
  KarpenterConfig karpenter;
  std::vector<PlaceholderConfig> placeholders;
};
// `groups` has each user group's name and its largest pod, for placeholders that copy one.
void declare(Section& section, AutoscalingConfig& config, const ClusterConfig& cluster,
             const std::vector<std::pair<std::string, PodSpec>>& groups);

// Everything that adds and removes nodes: the autoscaler, placeholders and schedules.
class Autoscaling {
 public:
  // `week_time` is the time of the week at which the run starts.
  Autoscaling(const AutoscalingConfig& config, Cluster& cluster, sim::Duration week_time, sim::Seed seed);

 private:
  ClusterAutoscaler cluster_autoscaler_;
  Karpenter karpenter_;
  std::deque<StandingPods> placeholders_;
};

}  // namespace models
