#pragma once

#include "analysis/sizing/candidate.hpp"

namespace test {

struct BruteForce {
  double cost = INFINITY;
  std::string design;
  int designs = 0;
  int simulations = 0;
};

// Judges every design that the `sizing` section allows, as `size` judges its winner. Like `size`, it stops
// replicating a design once that has failed.
inline BruteForce brute_force(const analysis::Study& study, sim::Duration span, const analysis::RunOptions& options) {
  using analysis::Strategy;
  const analysis::Space space(study);
  analysis::Runner runner(options);
  BruteForce best;
  const auto judge = [&](const analysis::Design& design) {
    ++best.designs;
    analysis::Candidate candidate(space, design, options.seed);
    if (candidate.confirm(runner)) return;
    const double cost = cost_of(*candidate.confirmed.front().trial, space.pool, span).total.interval->value;
    if (cost >= best.cost) return;
    best.cost = cost;
    best.design = space.facts_of(design, candidate.study()).text;
  };
  for (size_t control_plane = 0; control_plane < space.control_planes.size(); ++control_plane) {
    for (size_t type = 0; type < space.node_types.size(); ++type) {
      for (int nodes = 1; nodes <= *study.sizing.max_nodes; ++nodes) {
        bool cold_tried = false;
        for (const Strategy strategy : space.strategies) {
          for (const int warm : strategy == Strategy::fixed ? std::vector{0} : analysis::warm_levels(nodes)) {
            if (strategy == Strategy::fixed || warm > 0 || !std::exchange(cold_tried, true))
              judge({control_plane, type, strategy, nodes, warm});
          }
        }
      }
    }
  }
  best.simulations = runner.simulations();
  return best;
}

}  // namespace test
