#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/cost/bill.hpp"
#include "models/observations/observations.hpp"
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
  std::optional<double> value;
  std::optional<double> judged;  // for objectives: the same, but users who never got in count as infinitely late
  std::string failures;          // the metric that counts those who make `judged` infinite
  const char* harm = nullptr;    // for a count that should be zero: the words after it, with {} for a plural s
  bool left_undone = false;      // it counts work that the run ended without, which fails any verdict
  bool symptom = false;          // a slowness whose cause is worth finding, even with no objective on it
  bool spending = false;         // a larger cluster raises it
  bool crowding = false;         // it comes of what sessions use, not of what they request
  bool monthly = false;          // it needs the month to be simulated
  std::string in_cohort;         // its name among the metrics of a group, a course or a class, if they have it
  std::optional<size_t> group;   // if it is one group's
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
  void add_times(const std::string& name, const char* help, std::vector<double> times, const char* unknown_because,
                 const std::string& failures = "");
  // One that has been added.
  Metric& operator[](const std::string& name) {
    return *std::ranges::find(metrics.rbegin(), metrics.rend(), name, &Metric::name);
  }

  std::vector<Metric> metrics;
};

// Users whose results are shown, and judged, on their own: a group, a course of its timetable, or one weekly class.
struct Cohort {
  enum class Kind { group, course, meeting };
  static constexpr std::array kind_names{"group", "course", "class"};

  Kind kind{};
  size_t group = 0;
  std::string name;           // `ml`, `ml, course 2` or `ml, course 2, Mon 16:00`
  std::vector<int> meetings;  // none for a whole group
};
// The groups in their order, and then courses and classes.
std::vector<Cohort> cohorts_of(const models::Scenario& scenario);
// For each of them, the same metrics in the same order.
std::vector<MetricList> measure(const Recorder& run, std::span<const Cohort> cohorts);
// Those that a result keeps for every cohort.
inline constexpr std::array cohort_columns{
    "succeeded",         "failed",     "interrupted", "out_of_memory", "time_to_ready.p50", "time_to_ready.p90",
    "time_to_ready.max", "node_hours", "cost.monthly"};
void measure_cost(const Recorder& run, MetricList& list);
void add_amount(MetricList& list, std::string name, std::string help, const Bill::Amount& amount,
                bool simulated = true);

// From visits in which an infinite time is a failure.
void add_waits(MetricList& list, const std::vector<const models::Visit*>& visits, const std::string& failures);

}  // namespace analysis
