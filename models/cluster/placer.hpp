#pragma once

#include "models/cluster/pod.hpp"

namespace models {

// Chooses a node for each pod: kube-scheduler, a balancer over plain servers, or Slurm. If it finds none, it calls
// Cluster::report_unschedulable().
class Placer {
 public:
  virtual ~Placer() = default;
  virtual void add(const PodRef& pod) = 0;
  // A node came or a pod went, so pods that did not fit are worth another try.
  virtual void room_appeared() = 0;
};

// What the placer of users' sessions means for capacity.
struct PlacerRules {
  bool kubernetes = true;  // only then are there placeholders, pre-pulled images and Karpenter
  bool reserves = true;    // sessions queue for room; otherwise they start at once and crowd each other
  bool whole_cpus = false;
  bool single_node = false;

  Resources rounded(Resources requests) const {
    if (whole_cpus) requests[Resource::cpu] = 1000 * std::max<int64_t>((requests[Resource::cpu] + 999) / 1000, 1);
    return requests;
  }
  // What a session with these requests takes from its node.
  Resources set_aside(Resources requests) const {
    if (!reserves)
      requests = Resources::of({}, {}, 0, static_cast<int>(requests[Resource::pods]),
                               static_cast<int>(requests[Resource::volumes]));
    return rounded(requests);
  }
};

}  // namespace models
