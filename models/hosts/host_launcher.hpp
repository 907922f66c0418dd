#pragma once

#include "models/cluster/cluster.hpp"

namespace models {

// What a balancer and a batch scheduler both do with the pods that they are given.
class HostLauncher : public Launcher {
 public:
  const std::vector<PodRef>& waiting() override {
    std::erase_if(waiting_, [](const PodRef& pod) { return !is_waiting(*pod); });
    return waiting_;
  }

 protected:
  explicit HostLauncher(Cluster& cluster) : cluster_(cluster) {}

  static bool is_waiting(const Pod& pod) { return pod.phase == PodPhase::pending && pod.node == nullptr; }

  void start_on(Node& node, const PodRef& pod) {
    cluster_.place(pod, node);
    pod->startup.start(cluster_.kubelet.start(*pod));
  }

  void passed_over(const PodRef& pod) {
    if (pod->failed_attempts++ > 0) return;
    waiting_.push_back(pod);
    cluster_.scheduler.became_unschedulable().notify_all();
  }

  Cluster& cluster() const { return cluster_; }

 private:
  Cluster& cluster_;
  std::vector<PodRef> waiting_;
};

}  // namespace models
