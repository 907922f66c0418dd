#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/vector.hpp>
#include <fmt/core.h>

#include "analysis/calibration/validation.hpp"
#include "io/error.hpp"
#include "models/observations/workload_observations.hpp"
#include "models/replicas/hpa_manifest.hpp"
#include "models/world/scenario.hpp"
#include "sim/isolation.hpp"

namespace analysis {
namespace {

using Changes = std::vector<RecordedAutoscaler::Entry>;  // since the start of the run

std::string seconds_text(sim::Time time) { return fmt::format("{:.3f}s", time.value); }

std::string metric_of(const std::string& name, const RecordedAutoscaler& recorded, const Recording& recording) {
  try {
    if (recorded.reads.empty() || recorded.replicas.empty()) {
      throw models::ValueError(
          "has no logs; add one CSV file with time, hpa and value, and one with time, deployment and spec_replicas");
    }
    const auto metrics = models::read_hpas({io::parse_yaml(recorded.manifest, name)}).front().metrics;
    if (metrics.size() > 1 || metrics.front().per_pod())
      throw models::ValueError(
          "only one Object or External metric can be replayed; give the others a trace in a scenario");
    return metrics.front().name;
  } catch (const models::ValueError& error) {
    throw io::InputError(fmt::format("{}: the autoscaler of {}: {}", recording.name, name, error.what()));
  }
}

// Each value holds from midway between two reads, so that a slightly early or late sync still reads it.
io::Node curve_of(const Changes& reads, sim::Time origin) {
  io::Node curve = io::Node::map();
  for (size_t i = 0; i < reads.size(); ++i) {
    if (i > 0 && reads[i].value == reads[i - 1].value) continue;
    const sim::Time from = i == 0 ? sim::Time{} : (reads[i - 1].at + reads[i].at) / 2 - origin;
    curve.set(seconds_text(from), io::Node::scalar(fmt::format("{}", reads[i].value)));
  }
  return curve;
}

struct ScalingReplay {
  Study study;
  sim::Time origin;
};

ScalingReplay replay_of(const Study& study, const Recording& recording) {
  Overlay removals;
  for (const char* key : {"users", "deployments", "batch", "pipelines", "objectives", "run"}) removals.remove({key});
  removals.remove({"autoscaling", "placeholders"});
  Study emptied = study;
  emptied.layers.add({.name = study.name, .root = removals.root()});
  Overlay overlay;
  for (const auto& [key, value] : recording.settings) {
    const models::Parameter* row = study.parameters.find(key);
    if (row == nullptr || row->place != "--set") overlay.set(models::split_key(key), io::parse_yaml(value, key));
  }
  for (const char* key : {"hold", "cutoff"}) overlay.remove({"run", key});
  overlay.set({"run", "duration"}, "1s");
  sim::Time first = sim::Time::infinite();
  sim::Time last;
  for (const auto& [name, recorded] : recording.autoscalers) {
    metric_of(name, recorded, recording);  // refuses an autoscaler that cannot be replayed
    first = std::min(first, recorded.reads.front().at);
    last = std::max(last, recorded.reads.back().at);
    overlay.set({"deployments", name}, io::Node::map());
  }
  // The sync period is only known once the recording's settings are laid over the scenario's.
  const Study bare = emptied.overlaid(overlay);
  const sim::Duration period = bare.scenario.pod_autoscaling.controller.sync_period;
  const sim::Time origin = first - period;
  Overlay rules;
  rules.set({"run", "duration"}, seconds_text(last + period / 2 - origin));
  for (const auto& [name, recorded] : recording.autoscalers) {
    rules.set({"deployments", name, "replicas"}, fmt::format("{}", recorded.replicas.front().value));
    io::Node autoscaler = io::Node::map();
    autoscaler.set("inline", io::parse_yaml(recorded.manifest, name));
    autoscaler.set("created", io::Node::scalar(seconds_text(recorded.reads.front().at - first)));
    autoscaler.entry("metrics")
        .entry(metric_of(name, recorded, recording))
        .set("curve", curve_of(recorded.reads, origin));
    rules.set({"deployments", name, "autoscaler"}, std::move(autoscaler));
  }
  return {bare.overlaid(rules), origin};
}

class ChangeLog final : public models::Observer, models::WorkloadObserver {
 public:
  std::vector<std::tuple<size_t, double, double>> rows;  // Deployment, seconds, replicas

 private:
  using models::Observer::on;
  using models::WorkloadObserver::on;
  models::WorkloadObserver& workloads() override { return *this; }
  void on(models::Rescaled change) override { rows.emplace_back(change.set, sim::now().value, change.to); }
};

// By Deployment and replication.
std::vector<std::vector<Changes>> simulate_changes(const models::Scenario& scenario, const RunOptions& options) {
  std::vector changes(scenario.workloads.deployments.size(), std::vector<Changes>(options.replications));
  sim::run_isolated(
      options.replications, options.jobs,
      [&](size_t number) {
        ChangeLog log;
        models::simulate(scenario, sim::Seed(options.seed) / number, log);
        std::ostringstream bytes;
        cereal::BinaryOutputArchive{bytes}(log.rows);
        return std::move(bytes).str();
      },
      [&](size_t number, std::string reply) {
        std::istringstream bytes(std::move(reply));
        ChangeLog log;
        cereal::BinaryInputArchive{bytes}(log.rows);
        const size_t services = scenario.replica_sets().size() - changes.size();  // autoscaled ones, which come first
        for (const auto& [set, at, replicas] : log.rows) {
          if (set >= services) changes[set - services][number].push_back({{at}, replicas});
        }
      });
  return changes;
}

std::string sequence_text(const Changes& changes) {
  std::string text;
  for (const auto& change : changes) text += fmt::format(" {:.0f}:{}", change.at.value, change.value);
  return changes.empty() ? " no change" : text;
}

void compare(const std::string& key, const Changes& observed, const std::vector<Changes>& runs, sim::Duration period,
             Validation& validation) {
  std::vector<double> counts;
  std::vector<double> wrong;
  std::vector<double> gaps;
  for (const Changes& run : runs) {
    counts.push_back(static_cast<double>(run.size()));
    wrong.push_back(std::abs(counts.back() - static_cast<double>(observed.size())));
    gaps.push_back(0);
    for (size_t i = 0; i < std::min(run.size(), observed.size()); ++i) {
      wrong.back() += run[i].value != observed[i].value ? 1 : 0;
      gaps.back() = std::max(gaps.back(), std::abs((run[i].at - observed[i].at).value));
    }
  }
  const auto worst = [](const std::vector<double>& errors) {
    return Interval{std::ranges::max(errors), std::ranges::min(errors), std::ranges::max(errors)};
  };
  using enum models::Unit;
  validation.comparisons.push_back(
      {key + ".changes", count, static_cast<double>(observed.size()), predict_next(counts), 0});
  validation.comparisons.push_back({key + ".changes.wrong", count, 0, worst(wrong), 0});
  validation.comparisons.push_back({key + ".changes.time_error", seconds, 0, worst(gaps), period.value});
  validation.notes.push_back(fmt::format("{}, as seconds:replicas. Observed:{}. Simulated:{}.", key,
                                         sequence_text(observed), sequence_text(runs.front())));
}

}  // namespace

Validation validate_scaling(const Study& study, const Recording& recording, const RunOptions& options) {
  const ScalingReplay replay = replay_of(study, recording);
  const models::WorkloadsConfig& workloads = replay.study.scenario.workloads;
  const auto simulated = simulate_changes(replay.study.scenario, options);
  Validation validation{.recording = recording.name, .result = run(replay.study, options)};
  for (size_t i = 0; i < simulated.size(); ++i) {
    const Changes& recorded = recording.autoscalers.at(workloads.deployments[i].name).replicas;
    Changes observed(recorded.begin() + 1, recorded.end());
    for (auto& change : observed) change.at -= replay.origin;
    compare(workloads.deployments[i].replicas.key, observed, simulated[i],
            replay.study.scenario.pod_autoscaling.controller.sync_period, validation);
  }
  return validation;
}

}  // namespace analysis
