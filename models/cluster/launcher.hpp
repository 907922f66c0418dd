#pragma once

#include "models/cluster/pod.hpp"

namespace models {

// What places sessions and workloads where kube-scheduler does not. Having chosen a node, it calls Cluster::place()
// and runs Kubelet::start() as the pod's `startup`.
class Launcher {
 public:
  virtual ~Launcher() = default;

  virtual void add(const PodRef& pod) = 0;
  // A node came or a pod went.
  virtual void room_appeared() = 0;
  // The pods that have found no node, oldest first.
  virtual const std::vector<PodRef>& waiting() = 0;
};

}  // namespace models
