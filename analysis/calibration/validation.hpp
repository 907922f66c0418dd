#pragma once

#include "analysis/calibration/replay.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

struct Comparison {
  std::string metric;
  models::Unit unit{};
  double observed = 0;
  std::optional<Interval> predicted;  // none if no simulated user got in
  std::optional<double> allowed;      // the largest error that passes; none for a metric that is only shown

  std::optional<double> relative_error() const;
  bool in_interval() const { return predicted && observed >= predicted->low && observed <= predicted->high; }
  bool passes() const { return !allowed || (predicted && std::abs(predicted->value - observed) <= *allowed); }
};

// A scenario's prediction of a recorded test, beside what happened.
struct Validation {
  std::string recording;
  bool in_sample = false;  // values in use were fitted on it
  std::vector<Comparison> comparisons;
  // The mean gap between the two distributions at equal quantiles (the Wasserstein distance).
  std::string distance_of;
  std::optional<double> distance;
  std::vector<double> observed_quantiles;  // at every 2%, of the same time
  std::vector<double> predicted_quantiles;
  std::vector<std::string> notes;
  Result result;

  bool passes() const { return std::ranges::all_of(comparisons, &Comparison::passes); }
  const Comparison* find(std::string_view metric) const;
};

// Times may be off by `tolerance`, request counts by 1.5 times that and CPU by twice that.
inline constexpr double usual_tolerance = 0.1;
// Throws io::InputError if the recording has nothing that can be compared.
Validation validate(const Study& study, const Recording& recording, const RunOptions& options,
                    double tolerance = usual_tolerance);
bool can_validate(const Recording& recording);

// Gives each recorded autoscaler the values that it read, on the study's cluster and with no other load. It passes if
// every replication makes the recorded changes, each within one sync period. Throws io::InputError if a part is
// missing.
Validation validate_scaling(const Study& study, const Recording& recording, const RunOptions& options);

}  // namespace analysis
