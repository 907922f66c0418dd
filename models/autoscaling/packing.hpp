#pragma once

#include <vector>

#include "models/cluster/pod.hpp"

namespace models {

class Nodes;

// A node as an autoscaler imagines it while it plans.
struct Bin {
  size_t pool;
  size_t zone;
  Resources free;
};
using Specs = std::vector<const PodSpec*>;

// Puts each pod in the first bin with room, and returns those that found none.
Specs first_fit(const Specs& pods, std::vector<Bin>& bins);

struct Estimate {
  int nodes = 0;
  int pods = 0;
  double waste = 0;  // the unused share of CPU plus that of memory
};
// Fills up to `most` empty nodes, largest pod first. Like the Cluster Autoscaler, it does not count volumes.
Estimate estimate_nodes(Specs pods, size_t pool, size_t zone, const Resources& room, int most);

// Those of the pods that neither the ready nodes nor the booting ones have room for. A node's limit on volumes is not
// known until it has started (KEP 5030).
Specs without_room(const Specs& pods, const Nodes& nodes);

// Asks of one node after another whether its pods would fit on the rest. Each yes is kept in mind for the next.
class Relocation {
 public:
  explicit Relocation(const Nodes& nodes) : nodes_(nodes) {}
  bool can_empty(size_t ready_index);

 private:
  const Nodes& nodes_;
  std::vector<Bin> bins_;
};

}  // namespace models
