#pragma once

#include "analysis/run/result.hpp"

namespace analysis {

// A scenario and the replications that it has had so far. Trials with one seed meet the same users.
struct Trial {
  Study study;
  int seed = 0;
  std::vector<Replication> runs;
  int first = 0;  // the number of the first of them
  bool bills = false;

  bool misses(size_t objective, const Replication& run) const;
  // Met only if every run meets it. A couple of runs give no useful interval, so low and high are their extremes.
  std::vector<Verdict> worst_cases() const;
};

// The first that is not met, or null.
const Verdict* first_missed(const std::vector<Verdict>& verdicts);
// `time_to_ready.p90 <= 150 s`
std::string full_text(const Objective& objective);
// Throws io::InputError if there are none.
void require_objectives(const Study& study, std::string_view command);

// Runs the simulations of one search, counts them, and reports progress over the whole of it.
// What it runs never depends on RunOptions::jobs.
class Runner {
 public:
  struct Request {
    Trial* trial;
    int replications;  // in all
  };

  explicit Runner(RunOptions options) : options_(std::move(options)) {}
  Runner(const Runner&) = delete;
  ~Runner();

  const RunOptions& options() const { return options_; }
  int simulations() const { return simulations_; }
  // Adds to the work that progress is measured against.
  void expect(double simulations, int users) { expected_ += simulations * users; }

  std::vector<Replication> run(const std::vector<Job>& jobs);
  void extend(const std::vector<Request>& requests);
  // Extends it in growing batches. Stops, and returns false, once more than the share `tail` of all those
  // replications have missed one objective.
  bool complete(Trial& trial, int replications, double tail);
  Experiment experiment_on(const Trial& trial);
  // What makes it miss the objective.
  Bottleneck blame(const Trial& trial, const Objective& missed, bool hasty = false);
  // Simulates its first replication again, in detail; and all of them, if they have not billed the month.
  Result result_of(Trial trial);

 private:
  void replicate(const std::vector<Job>& jobs, const std::function<void(size_t, Replication)>& take);

  RunOptions options_;
  int simulations_ = 0;
  double expected_ = 0;  // in users simulated
  double done_ = 0;
};

}  // namespace analysis
