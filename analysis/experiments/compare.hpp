#pragma once

#include <variant>

#include "analysis/run/result.hpp"

namespace analysis {

// How a metric changes from A to B.
struct Difference {
  std::string metric;
  models::Unit unit{};
  std::optional<double> value;  // B less A; none if either is unknown
  std::optional<double> low;    // of its 95% confidence interval, which takes two replications
  std::optional<double> high;
  bool significant = false;  // more than noise: the interval leaves out zero

  std::string text() const;        // `+12 s`
  std::string range_text() const;  // `+9 s to +15 s`
};
// `paired` if replications with the same number met the same users.
Difference difference(const Estimate& metric, const Sample& a, const Sample& b, bool paired);

struct CompareResult {
  Result a;
  Result b;
  bool paired = true;
  std::vector<Difference> differences;  // of every metric that both have
  std::vector<std::string> shown;       // the metrics that a summary lists
};
// A scenario still to be run, or a saved result.
using Side = std::variant<Study, Result>;
CompareResult compare(Side a, Side b, const RunOptions& options, const std::vector<std::string>& shown = {});

// The metrics that a table lists: those asked for, or else those with an objective and the headline ones.
// Throws io::InputError if one that was asked for is not among `known`.
std::vector<std::string> metrics_to_show(const std::vector<std::string>& asked, const models::Names& known,
                                         const std::vector<Objective>& objectives);

}  // namespace analysis
