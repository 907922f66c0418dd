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
  std::vector<size_t> zones;
};

struct AutoscalingConfig {
  enum class Kind { cluster_autoscaler, karpenter };

  Kind kind{};
  ClusterAutoscalerConfig cluster_autoscaler;
  KarpenterConfig karpenter;
  std::vector<PlaceholderConfig> placeholders;

  // Whether nodes start when the pool's schedule raises its minimum.
  bool starts_nodes(const PoolConfig& pool, const ClusterConfig& cluster) const {
    return pool.schedule_resizes || !cluster.placer.kubernetes ||
           (kind == Kind::cluster_autoscaler && cluster_autoscaler.enforce_min);
  }
};
// `groups` has each user group's name and its largest pod, for placeholders that copy one.
void declare(Section& section, AutoscalingConfig& config, const ClusterConfig& cluster,
             const std::vector<std::pair<std::string, PodSpec>>& groups);

// From asking for that many nodes at once until nearly every one has booted and holds the images. Whole minutes.
sim::Duration lead_time(const ClusterConfig& cluster, size_t pool, int nodes,
                        const std::vector<ImageConfig>& all_images, const std::vector<size_t>& images);

// Everything that adds and removes nodes: the autoscaler, placeholders and schedules.
class Autoscaling {
 public:
  // `week_time` is the time of the week at which the run starts.
  Autoscaling(const AutoscalingConfig& config, Cluster& cluster, sim::Duration week_time, sim::Seed seed);

  // For the days that follow the run. Each takes the time of the week at which a day starts.
  // Asks for the nodes and placeholders that the run started with.
  void prepare(sim::Duration week_time);
  // Follows the schedules from now on. On a day `with_load`, their entries that count from its start apply again.
  void follow(sim::Duration week_time, bool with_load);

 private:
  // A count that follows a schedule.
  struct Scheduled {
    const Schedule& schedule;
    int otherwise;
    std::function<void(int)> apply;
    sim::Process process;
  };

  Cluster& cluster_;
  ClusterAutoscaler cluster_autoscaler_;
  Karpenter karpenter_;
  std::deque<StandingPods> placeholders_;
  std::deque<Scheduled> scheduled_;  // the pools' minimums, and then the placeholders
};

}  // namespace models
