#pragma once

#include "analysis/run/runner.hpp"
#include "analysis/sizing/size.hpp"
#include "analysis/sizing/space.hpp"

namespace analysis {

// A design as it is, or with something taken away.
struct Variant {
  std::string name;            // empty for the design as it is
  std::optional<Trial> trial;  // none if it does not apply
  std::string skipped_because;
};

// Why a design fails.
struct Miss {
  std::string variant;
  Objective objective;
  Bottleneck cause;
  std::vector<Verdict> verdicts;
  Estimates metrics;

  std::string text() const;
};

// A replication on the fresh seed in which a design failed its confirmation. Later designs are screened on it.
struct HardCase {
  size_t variant;
  int number;
};

// If a design passes n runs out of n, one more passes with a chance of about n / (n + 1). The first is not counted,
// since it is at the best estimates. Where the number of replications is given, it is that.
int runs_to_confirm(const Study& study, const RunOptions& options);

// The seed that a design is confirmed on, which no search with `seed` screens with.
int fresh_seed(int seed);

// A design and the evidence about it.
class Candidate {
 public:
  // Throws io::InputError if the design is no valid scenario, as when the platform's own pods do not fit.
  Candidate(const Space& space, Design of, int seed);

  // One run as it is and one with a worker fewer.
  void screen_once(Runner& runner);
  // A second run as it is, and one with a control-plane node fewer.
  void screen(Runner& runner);
  void screen_on(Runner& runner, const std::vector<HardCase>& cases);
  // Every variant on the fresh seed. Returns the first run that fails, if one does.
  std::optional<HardCase> confirm(Runner& runner);

  const Study& study() const { return screened.front().trial->study; }

  Design design;
  std::vector<Variant> screened;   // as it is, then with a worker fewer, then with a control-plane node fewer
  std::vector<Variant> confirmed;  // the same
  std::optional<Miss> too_small;
  std::optional<Miss> overspends;  // it misses an objective on cost or on the number of nodes

 private:
  void extend(Runner& runner, std::array<int, 3> replications);
  bool note_misses(Runner& runner, const Variant& variant);  // whether there were any

  size_t hard_cases_passed_ = 0;
};

// Settings that cost little or nothing, which are changed only when a run points at them.
// For one that is too small: the same design with more of what held it back. Nothing if no allowed setting did.
std::optional<Design> remedy(const Space& space, const Candidate& candidate);
// The same for one whose own pool is large enough, so that any wait for a node is in another pool.
std::optional<Design> remedy_in_other_pools(const Space& space, const Candidate& candidate);
// And for one that should have had seats to spare: small notebooks can leave no node with room for a large one.
std::optional<Design> with_twice_the_nodes(const Space& space, const Candidate& candidate);

// For one that passes: a spawn limit that was raised, brought down to half as much again as it used.
std::optional<Design> with_tighter_spawn_limit(const Space& space, const Candidate& candidate);
// And fewer replicas of the services that keep nodes running, where they are mostly idle.
std::optional<Design> with_fewer_replicas(const Space& space, const Candidate& candidate);

// Runs of different designs end at different times, and get their first nodes for nothing. These costs mend both.
// One run's, as if it lasted `span`, with the lead time of the pool's first nodes. At ranking prices.
double ranking_cost(const Study& study, size_t pool, const Replication& run, sim::Duration span);
// What no run of the scenario can cost less than.
double least_cost(const models::Scenario& scenario, size_t pool, sim::Duration span);

// Unknown if any machine has no price.
DesignCost cost_of(const Trial& trial, size_t pool, sim::Duration span);

}  // namespace analysis
