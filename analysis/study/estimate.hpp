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

struct Verdict {
  Objective objective;
  Estimate judged;  // users who never got in count as infinitely late
  bool met = false;
};
// `coverage` is the share of runs that each interval holds.
Verdict judge(const Study& study, const Objective& objective, const std::vector<Replication>& runs,
              double coverage = 0.9);
std::vector<Verdict> judge(const Study& study, const std::vector<Replication>& runs, double coverage = 0.9);

}  // namespace analysis
