#pragma once

#include "analysis/metrics/metrics.hpp"
#include "analysis/metrics/statistics.hpp"
#include "parameters/section.hpp"

namespace analysis {

// A line of `objectives`, such as time_to_ready.p90: "<= 150s".
struct Objective {
  std::string metric;
  models::Unit unit{};
  bool at_most = true;
  bool strict = false;
  double limit = 0;
  bool limits_spending = false;  // a larger cluster makes it harder to meet
  // The cohorts that it must hold for, each on its own, and their metric. A group with its own objective is not among
  // them.
  std::vector<size_t> cohorts;
  std::string in_cohort;
  bool for_all_groups = true;

  // Throws models::ValueError.
  static Objective parse(const Metric& metric, std::string_view text);
  std::string text() const;  // `<= 150 s`
  bool allows(double value) const;
  double unfavourable(const Interval& interval) const { return at_most ? interval.high : interval.low; }
};

// Where there are any, work that is left undone misses one too, unless the scenario bounds it itself.
void declare_objectives(models::Section& root, std::vector<Objective>& objectives, const std::vector<Metric>& metrics,
                        const std::vector<Cohort>& cohorts);

}  // namespace analysis
