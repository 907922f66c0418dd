#include "analysis/calibration/validation.hpp"

#include <fmt/core.h>

#include "analysis/calibration/replay.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

struct Checked {
  std::string metric;
  double tolerances;  // 0: only shown
};
std::vector<Checked> checked_in(const models::Scenario& scenario) {
  std::vector<Checked> all{{"time_to_ready.mean", 0},
                           {"time_to_ready.p50", 1},
                           {"time_to_ready.p90", 1},
                           {"spawn_wait.mean", 0},
                           {"spawn_wait.p50", 1},
                           {"spawn_wait.p90", 1},
                           {"spawn_wait.p99", 0},
                           {"pod_start.p50", 1},
                           {"pod_start.p90", 0},
                           {"users.failed", 0.2},
                           {"users.throttled", 0},
                           {"platform.restarts", 0},
                           {"control_plane.busy_cores.mean", 2},
                           {"control_plane.busy_cores.peak", 2},
                           {"control_plane.idle_cores.min", 0},
                           {"control_plane.memory.peak", 2},
                           {"api.requests", 1.5}};
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    for (const char* metric : {".cores.peak", ".memory.peak"}) all.push_back({"services." + service.name + metric, 2});
  }
  return all;
}

// A histogram tells only the bucket that a percentile is in: any value there is right.
void compare_buckets(const std::vector<HistogramBucket>& buckets, double tolerance, Validation& validation) {
  for (const int percent : {50, 90}) {
    const auto bucket =
        std::ranges::lower_bound(buckets, buckets.back().count * percent / 100, {}, &HistogramBucket::count);
    const double lower = bucket == buckets.begin() ? 0 : bucket[-1].upper.value;
    const Estimate& predicted = validation.result.metrics[fmt::format("spawn_wait.p{}", percent)];
    const bool open = !bucket->upper.is_finite();
    const double middle = open ? lower : (lower + bucket->upper.value) / 2;
    validation.comparisons.push_back({predicted.name, predicted.unit, middle, predicted.interval,
                                      open ? std::nullopt : std::optional(middle - lower + tolerance * middle)});
  }
  validation.notes.emplace_back(
      "Spawn waits are known only by histogram bucket: observed is a bucket's middle, and all of the bucket passes.");
}

void compare_distributions(const Replay& replay, const std::vector<Replication>& runs, Validation& validation) {
  const bool whole = replay.has_all_steps();
  const auto add_times = [&](const std::vector<models::Visit>& visits, std::vector<double>& times) {
    for (const models::Visit& visit : visits) {
      if (visit.outcome == models::Failure::none)
        times.push_back((whole ? visit.ended - visit.arrived : visit.spawn_wait).value);
    }
  };
  std::vector<double> observed;
  std::vector<double> predicted;
  add_times(replay.visits, observed);
  for (const Replication& run : runs) add_times(run.visits, predicted);
  if (observed.empty() || predicted.empty()) return;
  std::ranges::sort(observed);
  std::ranges::sort(predicted);
  constexpr int points = 1000;
  double sum = 0;
  for (int i = 0; i < points; ++i)
    sum += std::abs(percentile(observed, (i + 0.5) / points) - percentile(predicted, (i + 0.5) / points));
  validation.distance_of = whole ? "time_to_ready" : "spawn_wait";
  validation.distance = sum / points;
  for (int percent = 0; percent <= 100; percent += 2) {
    validation.observed_quantiles.push_back(percentile(observed, percent / 100.0));
    validation.predicted_quantiles.push_back(percentile(predicted, percent / 100.0));
  }
}

}  // namespace

std::optional<double> Comparison::relative_error() const {
  if (!predicted || observed == 0) return std::nullopt;
  return predicted->value / observed - 1;
}

const Comparison* Validation::find(std::string_view metric) const {
  const auto found = std::ranges::find(comparisons, metric, &Comparison::metric);
  return found == comparisons.end() ? nullptr : &*found;
}

bool can_validate(const Recording& recording) {
  return !recording.users.empty() ||
         std::ranges::any_of(recording.pods, [](const RecordedPod& pod) { return pod.ready.has_value(); }) ||
         (!recording.spawn_histogram.empty() && recording.spawn_histogram.back().count > 0);
}

Validation validate(const Study& study, const Recording& recording, const RunOptions& options, double tolerance) {
  if (!recording.autoscalers.empty() && recording.users.empty()) return validate_scaling(study, recording, options);
  if (!can_validate(recording)) {
    throw io::InputError(recording.name +
                         ": has no users, pods or spawn histogram, so there is no load to repeat; add its users' times "
                         "or `kubectl get pods`");
  }
  const Replay replay(recording, study);
  const Study replayed = replay.applied_to(study);
  Validation validation{.recording = recording.name, .notes = replay.notes};
  for (const models::Parameter& row : study.parameters.rows) {
    if (!row.provenance.fit) continue;
    for (const auto& [name, fingerprint] : row.provenance.fit->recordings)
      validation.in_sample |= overlap(fingerprint, recording.fingerprint);
  }
  std::vector<Replication> runs = replicate(replayed, options, options.replications);
  compare_distributions(replay, runs, validation);
  validation.result = summarize(replayed, options, std::move(runs));

  const std::vector<Metric> observed = replay.observed(replayed);
  for (const Checked& row : checked_in(replayed.scenario)) {
    const Metric& metric = observed[replayed.metric_index(row.metric)];
    if (!metric.value) continue;
    const bool of_users = metric.name == "users.failed";
    const double allowed =
        row.tolerances * tolerance * (of_users ? static_cast<double>(replay.visits.size()) : *metric.value);
    // Timestamps in whole seconds cannot show a smaller error.
    const double finest = metric.name.starts_with("pod_start") ? recording.pods.front().resolution.value : 0;
    validation.comparisons.push_back({metric.name, metric.unit, *metric.value,
                                      validation.result.metrics.or_unknown(metric.name).interval,
                                      row.tolerances > 0 ? std::optional(std::max(allowed, finest)) : std::nullopt});
  }
  if (replay.has_users()) return validation;
  if (!recording.spawn_histogram.empty()) compare_buckets(recording.spawn_histogram, tolerance, validation);
  validation.notes.emplace_back(
      "The recording has no users' times, so the scenario's own load is assumed to be what it saw.");
  return validation;
}

}  // namespace analysis
