#pragma once

#include "analysis/sizing/dimension.hpp"

namespace analysis {

// What a test on fresh seeds found.
struct Confirmation {
  int runs = 0;
  int stressed = 0;          // of them, with a node or a zone lost
  std::vector<Case> beyond;  // missed, but the upper bound misses them too
  std::vector<Case> missed;
  std::optional<Trial> trial;  // the design as it is, with its bill

  bool passed() const { return trial && missed.empty(); }
};

// Finds the cheapest design of a space. From an upper bound, it lowers each dimension as far as the hard cases allow.
// The result is tested on fresh seeds; each run that it misses becomes a hard case, and its counts become lower bounds.
class Search {
 public:
  Search(Space& space, Runner& runner) : judge(space, runner), space_(space) {}

  // Nothing if no design was confirmed.
  std::optional<Design> run();

  Judge judge;
  Confirmation confirmation;  // of the design that was found
  // Otherwise, the design that came closest, and a run that it missed.
  Design closest;
  std::optional<Case> closest_missed;

 private:
  // One way to have a pool, with the least that it can cost as far as is known.
  struct Option {
    PoolDesign design;
    double price = 0;
    std::optional<size_t> cases;  // how many hard cases its counts were found for
    bool estimated = false;
  };

  void survey();
  bool find_upper_bound(const std::vector<Case>& on);
  bool find_turns(const std::vector<Case>& on);
  Confirmation confirm(const Design& design);
  std::optional<Design> solve();
  std::optional<Design> solve_pools(Design design);
  std::vector<Option> options_for(size_t pool, const Design& design);
  bool solve_pool(size_t pool, Design& design);
  void settle(size_t pool, Option& option, const Option* sibling, Design design);
  Design lower_knobs(Design design);

  Space& space_;
  Design upper_bound_;
  std::optional<Design> previous_;
  size_t previous_cases_ = 0;
  std::map<std::pair<int, size_t>, std::vector<Option>> options_;  // by control plane and pool
  int attempts_ = 0;
};

// The seed of a confirmation, which no search with `seed` screens with.
int fresh_seed(int seed, int attempt);
// With no miss. Where the number of replications is given, it is that.
int runs_to_confirm(const Study& study, const RunOptions& options, int misses = 0);

}  // namespace analysis
