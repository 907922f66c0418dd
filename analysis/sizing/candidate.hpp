#pragma once

#include "analysis/run/runner.hpp"
#include "analysis/sizing/space.hpp"

namespace analysis {

// A design as it is, or with something taken away.
struct Variant {
  std::string name;            // empty for the design as it is
  std::optional<Trial> trial;  // none if it does not apply
  std::string skipped_because;
};

// Why a design does not do.
struct Miss {
  std::string variant;
  Objective objective;
  Bottleneck cause;
  std::vector<Verdict> verdicts;
  Estimates metrics;
  bool by_margin = false;  // no run missed the objective, but they came too close for the confidence asked for

  std::string text() const;
};

// The first objective that one more run would not meet with that confidence; null if there is none.
const Objective* first_in_doubt(const Trial& trial, double confidence);

// The seed that a design is confirmed on, which no search with `seed` screens with.
int fresh_seed(int seed);

// A design and the evidence about it.
class Candidate {
 public:
  // Throws io::InputError if the design is no valid scenario, as when the platform's own pods do not fit.
  Candidate(const Space& space, Design of, int seed);

  // One run as it is and one with a worker fewer.
  void glance(Runner& runner);
  // A second run as it is, and one with a control-plane node fewer.
  void screen(Runner& runner);
  // Every replication of every variant on the fresh seed, until one is seen to fail.
  bool confirm(Runner& runner);

  const Study& study() const { return screened.front().trial->study; }

  Design design;
  std::vector<Variant> screened;   // as it is, then with a worker fewer, then with a control-plane node fewer
  std::vector<Variant> confirmed;  // the same
  std::optional<Miss> too_small;
  std::optional<Miss> overspends;  // it misses an objective on cost or on the number of nodes

 private:
  void extend(Runner& runner, std::array<int, 3> replications);
  void note(const Variant& variant, const Objective& missed, std::vector<Verdict> verdicts);
};

}  // namespace analysis
