#pragma once

#include "analysis/run/result.hpp"
#include "analysis/study/load.hpp"

namespace analysis {

class Runner;
struct Trial;

// What stops the head count from growing, once the ceilings before it are lifted.
struct Ceiling {
  Load load;         // the largest found to pass
  int fails_at = 0;  // the smallest head count found to fail
  Bottleneck cause;
  std::string missed;  // the objective that goes first, as in `users.failed <= 0`
  std::string lifted;  // what was changed to see past it; empty if nothing can be
};

struct Ceilings {
  std::vector<Ceiling> found;  // at most three, lowest first
  int clear_up_to = 0;         // if not 0, the search ended at this head count without meeting another
};

struct CeilingSearch {
  int most_users = 0;       // where to stop looking
  double precision = 0.01;  // of the head count; one that turns users away is found to the user
  double first_step = 1;    // away from the starting head count, as a share of it
  int replications = 10;    // behind the verdict at the first ceiling. With 0, and at later ones, two runs decide
};
// Starts from the study's own head count.
Ceilings find_ceilings(const Study& study, const CeilingSearch& search, Runner& runner);

// The head count at which a resource runs out, in the most pressed, the middle and the least pressed of the runs.
// 0 if it lasts as far as the search went.
struct RunOut {
  std::string resource;
  int low = 0;
  int middle = 0;
  int high = 0;
};
// `known` has the runs at the limit, which are ranked.
std::vector<RunOut> find_run_outs(const Study& study, const Trial& known, int most_users, Runner& runner);

struct FastestArrival {
  Load load;             // the scenario's head count in the shortest window that passes
  bool at_once = false;  // they may all come within a second
  Bottleneck cause;      // of failing when they come faster
};

struct LimitResult {
  Load given;  // the scenario's own
  Load most;   // 0 users if not even one meets the objectives
  Ceilings ceilings;
  std::optional<FastestArrival> fastest;
  std::string no_fastest_because;
  Result result;  // at `most`, or with one user if none passes
  int simulations = 0;
  std::vector<RunOut> run_outs;  // the control plane first
  int searched_up_to = 0;
};
// `most_users` of 0 looks as far as ten times the scenario's head count, and at least 5,000.
LimitResult find_limit(const Study& study, const RunOptions& options, int most_users = 0);

}  // namespace analysis
