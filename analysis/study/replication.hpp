#pragma once

#include <functional>

#include "analysis/metrics/track.hpp"
#include "analysis/study/study.hpp"

namespace analysis {

// One simulated run. The values are in the order of Study::metrics.
struct Replication {
  std::vector<std::optional<double>> values;
  std::vector<std::optional<double>> judged;
  std::vector<double> times_to_ready;
  std::vector<double> spawn_waits;
  std::vector<double> last_nodes;  // of each pool, when the run ended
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
};

struct RunOptions {
  int seed = 1;
  int replications = 10;
  int jobs = 1;
  std::function<void(size_t done, size_t total)> progress;
  size_t most_visits = SIZE_MAX;  // that a detailed run hands over, evenly spaced in order of arrival
};

// Each in a child process. The answers are in the order of the jobs and do not depend on options.jobs.
std::vector<Replication> replicate(const std::vector<Job>& jobs, const RunOptions& options);
// The same, but each answer is handed over as soon as it is there, with the index of its job.
void replicate(const std::vector<Job>& jobs, const RunOptions& options,
               const std::function<void(size_t, Replication)>& take);
// Numbers 0 to options.replications - 1, the first `detailed` of them in detail.
std::vector<Replication> replicate(const Study& study, const RunOptions& options, int detailed = 1);

}  // namespace analysis
