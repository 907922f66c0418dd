#pragma once

#include <map>

#include "analysis/run/runner.hpp"
#include "analysis/sizing/space.hpp"

namespace analysis {

// One run that a design can be put to.
struct Case {
  int seed;
  int number;
  size_t stress;  // 0 as it is, and then each of Space::stresses

  auto operator<=>(const Case&) const = default;
};

struct Outcome {
  bool passes = true;
  std::vector<double> late;  // see Replication::late
  double control_plane_use = 0;
};

// A month at the best estimates, at ranking prices.
struct Price {
  double total = 0;
  std::vector<double> pools;
  double shown = 0;    // the part that has real prices
  int overspends = 0;  // objectives on spending that it misses
};

// Runs designs and remembers what came of it.
class Judge {
 public:
  Judge(const Space& of, Runner& by) : space(of), runner(by) {}

  // On the hard cases from `first` on, newest first, until one fails.
  Outcome screen(const Design& design, size_t first = 0);
  // On all of these.
  std::vector<Outcome> try_on(const Design& design, const std::vector<Case>& on);
  // The runs of one case, for what they say of the cause. Nothing if the stress leaves no valid scenario.
  std::optional<Trial> trial_of(const Design& design, const Case& one);
  std::string stress_name(const Design& design, size_t stress) const;
  size_t stresses() const;
  std::vector<Price> prices(const std::vector<Design>& designs);
  Price price(const Design& design) { return prices({design}).front(); }
  Price price_of(const Study& designed, const Replication& run) const;

  // Whether it meets every objective but those on spending, with none of the `harms`.
  bool passes(const Study& designed, const Replication& run) const;
  void forget() { known_.clear(); }
  size_t designs_tried() const { return known_.size(); }

  const Space& space;
  Runner& runner;
  std::vector<Case> cases;                // the hard ones
  models::Names harms;                    // metrics that must be zero, though no objective says so
  std::map<std::string, double> factors;  // on inputs that are taken as measured

 private:
  struct Known {
    std::map<Case, Outcome> outcomes;
    std::optional<Price> price;
  };

  Known& known(const Design& design);
  // Null if it is no valid scenario, as when the platform's own pods do not fit.
  const Study* study_of(const Design& design, size_t stress);

  std::map<std::string, Known> known_;  // by overlay
  std::string loaded_key_;
  std::map<size_t, std::optional<Study>> loaded_;  // by stress, for that one design
};

// The runs that show, with 90% confidence, that at least this share of all runs pass, when `misses` of them miss.
int runs_to_show(double share, int misses);
// The share that so many runs show.
double share_shown(int runs, int misses);

}  // namespace analysis
