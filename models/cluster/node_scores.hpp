#pragma once

#include "models/cluster/nodes.hpp"

namespace models {

// What kube-scheduler would score each ready node for one kind of pod. Only nodes that changed are scored again, and
// a search passes over whole blocks of them, so it finds what a node-by-node search would at a fraction of the cost.
class NodeScores {
 public:
  NodeScores(const PodSpec& spec, const Cluster& cluster) : spec_(spec), cluster_(cluster) {}

  // Among the first `wanted` nodes that fit, from the one after `position` on, any of the best. `position` is left
  // at the last one seen.
  Node* choose(size_t& position, size_t wanted, sim::Stream& ties);

 private:
  static constexpr size_t block_size = 32;
  static constexpr int16_t unfit = -1;

  struct Summary {
    int16_t fitting = 0;
    int16_t best = unfit;
    int16_t tied = 0;
  };
  struct Stretch {
    size_t from;
    int tied;
  };
  using Held = uint64_t;  // a bit for each container whose image the node has

  void update();
  int16_t score(const Node& node);
  int locality(Held held) const;
  Summary summarize(size_t from, size_t count) const;

  const PodSpec& spec_;
  const Cluster& cluster_;
  uint64_t seen_ = 0;
  std::vector<int16_t> scores_;  // by position, up to a whole block
  std::vector<Summary> blocks_;
  std::vector<std::pair<Held, int>> localities_;  // those that the scores rest on
  std::vector<Stretch> best_;
};

}  // namespace models
