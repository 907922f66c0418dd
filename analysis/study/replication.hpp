#pragma once

#include <functional>

#include "analysis/metrics/track.hpp"
#include "analysis/study/study.hpp"

namespace analysis {

// One simulated run. The values are in the order of Study::metrics.
struct Replication {
  using Values = std::vector<std::optional<double>>;
  struct Pool {
    double peak_filled = 0;   // nodes
    double filled_hours = 0;  // by notebooks, over the run
    // Of the month, if it was billed.
    double priced = 0;
    double node_hours = 0;
  };

  Values values;
  Values judged;
  Values objectives;              // what each of the study's is judged by: the worst of the cohorts that it covers
  std::vector<Values> by_cohort;  // for each objective, in the order of its cohorts
  std::vector<Values> cohorts;    // for each of the study's, its cohort_columns
  std::vector<double> times_to_ready;
  std::vector<double> spawn_waits;
  std::vector<Pool> pools;
  // When those came who failed, who waited too long in a cohort that missed, or whose timeouts restarted the spawner.
  std::vector<double> late;
  // Only if asked for.
  std::vector<models::Visit> visits;
  Timeline timeline;
};

// Two jobs with the same seed and number meet the same users, whatever else differs.
struct Job {
  const Study* study;
  int seed;
  int number;
  bool detailed = false;
  bool draws_ranges = true;
  std::map<std::string, double> factors;  // on inputs with a range, in place of those that it would draw
  bool bills = false;                     // it goes on after the run, to find the month's cost
};

struct RunOptions {
  int seed = 1;
  int replications = fewest_for_a_range + 1;  // the first is at the best estimates
  int jobs = 1;
  std::function<void(size_t done, size_t total)> progress;
  size_t most_visits = SIZE_MAX;  // that a detailed run hands over, evenly spaced in order of arrival
  bool until_decided = false;     // more replications are added while the verdict is in doubt
  bool finds_deciders = false;
  bool bills = false;
  bool draws_ranges = true;  // or else values that have one stay at their best estimates
};

// The factor on an input with a range, in a replication. It depends only on the key, so two designs get the same.
double factor_in(const models::Parameter& row, int seed, int number);

// Each in a child process. The answers are in the order of the jobs and do not depend on options.jobs.
std::vector<Replication> replicate(const std::vector<Job>& jobs, const RunOptions& options);
// The same, but each answer is handed over as soon as it is there, with the index of its job.
void replicate(const std::vector<Job>& jobs, const RunOptions& options,
               const std::function<void(size_t, Replication)>& take);
// Numbers 0 to options.replications - 1, the first `detailed` of them in detail.
std::vector<Replication> replicate(const Study& study, const RunOptions& options, int detailed = 1);

}  // namespace analysis
