#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "analysis/metrics/cause.hpp"
#include "parameters/values.hpp"

namespace models {
struct Scenario;
}

namespace analysis {

class Recorder;

struct Metric {
  std::string name;
  models::Unit unit{};
  std::string help;
  std::string unknown_because;  // when it has no value
  double ceiling = INFINITY;    // that no run of this scenario can pass
  std::optional<double> value;
  std::optional<double> judged;  // for objectives: the same, but users who never got in count as infinitely late
  // What misses an objective on it, whether or not anyone waits. A larger cluster makes `spending` worse.
  Cause blames = Cause::none;
  std::string subject;
};

// Every metric of one run, in a fixed order that depends only on the scenario.
std::vector<Metric> measure(const Recorder& run);
// The same for a run in which nothing has happened: the names, units and reasons.
std::vector<Metric> metric_catalogue(const models::Scenario& scenario);

// The metrics of one run, as each subject adds its own.
struct MetricList {
  using Value = std::optional<double>;
  static Value when(bool known, double value) { return known ? Value(value) : std::nullopt; }

  Metric& add(std::string name, models::Unit unit, std::string help, Value value, std::string unknown_because = "");
  // The mean, percentiles and maximum of those that are finite. An infinite time is a failure, which objectives count.
  void add_times(const std::string& name, const char* help, std::vector<double> times, const char* unknown_because);

  std::vector<Metric> metrics;
};

}  // namespace analysis
