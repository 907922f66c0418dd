#pragma once

#include <set>

#include "models/cluster/nodes.hpp"

namespace models {

// The fewest and least important pods whose removal makes room; none if that is not enough.
std::vector<PodRef> victims_on(const Node& node, const PodSpec& spec);

// The ready nodes on which one kind of pod could preempt, in the order of the harm that it would do.
class PreemptionCandidates {
 public:
  PreemptionCandidates(const PodSpec& spec, const Nodes& nodes) : spec_(spec), nodes_(nodes) {}

  Node* least_harmed();

 private:
  // The top victim's priority, the sum of priorities, the count, the youngest top victim, and the node's position.
  using Harm = std::tuple<int, double, size_t, double, size_t>;

  void assess(size_t position);

  const PodSpec& spec_;
  const Nodes& nodes_;
  uint64_t seen_ = 0;
  std::vector<std::optional<Harm>> harms_;  // by position
  std::set<Harm> ranked_;
};

}  // namespace models
