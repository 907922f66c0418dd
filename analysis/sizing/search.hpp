#pragma once

#include "analysis/sizing/candidate.hpp"

namespace analysis {

// Finds the cheapest design of a space. It takes more nodes, more warmth and a larger control plane to cost more
// and to do no harm, so that each can be bisected. A few runs screen a design; only the cheapest is confirmed.
class Search {
 public:
  Search(const Space& space, Runner& runner) : space_(space), runner_(runner) {}

  // The cheapest that was confirmed; null if none was.
  Candidate* run();

  // These are for after run().
  sim::Duration span() const { return span_; }
  size_t designs_tried() const { return candidates_.size(); }
  // If none was confirmed, the one that shows best why not.
  Candidate& closest();
  // The scenario's own design; null if it cannot lose a worker.
  const Candidate* given() const { return given_; }
  // Of those that failed and cost less than `limit`, the most like the winner.
  const Candidate* nearest_failure(const Design& winner, double limit) const;
  // Screens it in full, whatever it costs. Null if it is no valid scenario.
  Candidate* examine(const Design& design);
  // The mean over its screening runs, or over the first `most_runs` of them.
  double cost(const Candidate& candidate, size_t most_runs = SIZE_MAX) const;

 private:
  struct Outcome {
    bool enough;
    bool too_costly;
  };

  Candidate* find(const Design& design);
  bool find_upper_bound();
  size_t smallest_control_plane();
  void search();
  void search_along(const Design& design, int Design::* amount, const std::vector<int>& amounts, double start);
  void search_workers(size_t control_plane, size_t node_type, Strategy strategy);
  bool larger_control_plane_may_pay(size_t control_plane) const;
  void polish();
  Outcome probe(Design design);
  bool is_outdone(const Design& design) const;
  bool beats_best(const Candidate& candidate, double factor) const;
  int safe_nodes(size_t node_type) const;
  bool allows(Strategy strategy) const { return std::ranges::count(space_.strategies, strategy) > 0; }

  const Space& space_;
  Runner& runner_;
  std::map<std::string, Candidate> candidates_;  // by overlay
  Candidate* upper_bound_ = nullptr;             // with far more of everything than it should need
  Candidate* given_ = nullptr;
  Candidate* best_ = nullptr;
  std::vector<HardCase> hard_cases_;
  sim::Duration span_;
  double peak_users_ = 0;
  double peak_per_minute_ = 0;
  std::vector<size_t> node_types_;
  std::map<Strategy, double> failing_share_;  // of the nodes warm, in the warmest design that last failed
  bool polishing_ = false;
};

}  // namespace analysis
