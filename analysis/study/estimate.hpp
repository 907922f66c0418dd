#pragma once

#include "analysis/study/replication.hpp"

namespace analysis {

// A metric over replications: their mean, and the range that holds 90% of runs.
struct Estimate {
  std::string name;
  models::Unit unit{};
  std::optional<Interval> interval;
  std::string unknown_because;
  int runs = 0;  // in which it had a value

  std::string text() const;        // `98.9 s`, or `unknown`
  std::string range_text() const;  // `97.5 s to 101 s`, or the reason; empty if it never varies
};

struct Estimates {
  std::vector<Estimate> all;

  // Saved by a release that may not have had every metric, so a missing one is unknown.
  bool from_file = false;

  // Throws std::logic_error if the scenario has no such metric.
  const Estimate& operator[](std::string_view name) const;
  // For a metric that only some scenarios have.
  const Estimate& or_unknown(std::string_view name) const;
  // Its mean, or 0 if no run gave it a value.
  double value(std::string_view name) const { return (*this)[name].interval.value_or(Interval{}).value; }

  // The metrics of one pool, service, event or workload, by the rest of their names.
  struct Part {
    const Estimate& operator[](const std::string& name) const { return of[key + '.' + name]; }
    double value(const std::string& name) const { return of.value(key + '.' + name); }

    const Estimates& of;
    std::string key;
  };
  Part pool(const std::string& name) const { return {*this, "pools." + name}; }
  Part service(const std::string& name) const { return {*this, "services." + name}; }
  Part event(const std::string& name) const { return {*this, "events." + name}; }
};
Estimates estimate(const Study& study, const std::vector<Replication>& runs);

// Over the runs in which it had a value.
Estimate estimate(const Metric& metric, const std::vector<Replication>& runs,
                  const std::function<std::optional<double>(const Replication&)>& value_in);

// An assumed input that decides whether an objective is met.
struct Decider {
  std::string key;
  models::Unit unit{};
  double low = 0;  // its range, its best estimate, and where the verdict flips
  double best = 0;
  double high = 0;
  double flips_at = 0;
  bool met_below = true;
  bool alone = true;  // with every other input at its best estimate; or else as in a run that missed
  std::string measure;
};

struct Verdict {
  Objective objective;
  Estimate judged;  // of the worst cohort in each run. Users who never got in count as infinitely late
  bool met = false;
  int runs_met = -1;  // of judged.runs; negative in a result that did not count them
  Estimates misses;   // of the groups and classes that miss it, under their names, worst first
  std::optional<Decider> decider;

  // That one more run meets it, by Laplace's rule of succession, so never quite 0 or 1.
  std::optional<double> chance() const {
    return judged.runs > 1 && runs_met >= 0 ? std::optional((runs_met + 1.0) / (judged.runs + 2)) : std::nullopt;
  }
};
// One on the whole of a metric, such as an event's.
Verdict judge(const Study& study, const Objective& objective, const std::vector<Replication>& runs);
// The study's own objectives.
std::vector<Verdict> judge(const Study& study, const std::vector<Replication>& runs);

}  // namespace analysis
