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

  // An unknown one if there is no such metric.
  const Estimate& operator[](std::string_view name) const;
  // Its mean, or 0 if it is unknown.
  double value(std::string_view name) const { return (*this)[name].interval.value_or(Interval{}).value; }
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
