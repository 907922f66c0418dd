// Times that do not depend on load: what was recorded, less what the simulated mechanisms already account for.
#include <complex>
#include <numbers>

#include <fmt/core.h>

#include "analysis/calibration/stages.hpp"

namespace analysis {
namespace {

using models::Failure;
using models::Visit;
using Values = std::vector<double>;

constexpr size_t fewest_values = 8;

// Of the users who got in and met no overload.
template <class Measure>
Values of_succeeded(const Replay& replay, const std::vector<Visit>& visits, Measure measure) {
  Values values;
  for (const Visit& visit : visits) {
    if (visit.outcome == Failure::none && !replay.overloaded(visit)) values.push_back(measure(visit));
  }
  return values;
}

template <class Measure>
Values of_succeeded(const Replay& replay, const std::vector<Replication>& runs, Measure measure) {
  Values values;
  for (const Replication& run : runs) {
    const Values own = of_succeeded(replay, run.visits, measure);
    values.insert(values.end(), own.begin(), own.end());
  }
  return values;
}

void put_leaf(Calibration& state, const models::Path& path, Values values, const char* what) {
  if (values.empty()) return;
  if (values.size() < fewest_values) {
    return state.note(fmt::format("{} keeps its value: record at least {} {}, not {}.", models::join_key(path),
                                  fewest_values, what, values.size()));
  }
  for (double& value : values) value = std::max(value, 0.0);
  FittedValue leaf{path, models::Unit::seconds, fit_shape(values),
                   fmt::format("the times of {} {}", values.size(), what)};
  leaf.set_uncertainty(bootstrap_means(values, state.seed_for(path)));
  state.fit.put(std::move(leaf));
}

// Polled waits are whole intervals plus a remainder, which this returns; nothing if they keep no such beat.
Values beyond_polls(Values waits, double interval) {
  std::complex<double> sum;
  for (const double wait : waits) sum += std::polar(1.0, 2 * std::numbers::pi * wait / interval);
  if (std::abs(sum) <= 0.5 * static_cast<double>(waits.size())) return {};
  double centre = std::arg(sum) / (2 * std::numbers::pi) * interval;
  if (centre < -0.05 * interval) centre += interval;
  for (double& wait : waits) wait = centre + std::remainder(wait - centre, interval);
  return waits;
}

// Rounding both ends to whole seconds adds a variance of a sixth. This takes it out and smooths the steps.
void undo_rounding(Values& values, double resolution, sim::Seed seed) {
  if (values.size() < 2 || resolution < 0.1) return;
  const double mean = mean_of(values);
  const double variance = std::pow(deviation_of(values), 2);
  const double shrink =
      std::sqrt(std::max(variance - resolution * resolution / 6, 0.0) / (variance + resolution * resolution / 12));
  sim::Stream stream = seed.stream();
  for (double& value : values) value = mean + shrink * (value + resolution * stream.uniform(-0.5, 0.5) - mean);
}

// A pod's way from scheduled to Ready, as the scenario has it.
struct PodPath {
  explicit PodPath(const models::Scenario& scenario) {
    const models::ClusterConfig& cluster = scenario.cluster;
    const models::PodSpec& spec = scenario.groups.front().largest_pod();
    has_volume = spec.requests[models::Resource::volumes] > 0;
    if (has_volume)
      volume = cluster.volumes.attach_time.mean() +
               cluster.volumes.provision_time.mean() * scenario.groups.front().first_time;
    sandbox = cluster.kubelet.sandbox_time.mean();
    after_start = cluster.kubelet.relist / 2;
    bool started = false;
    for (const models::Container& container : spec.containers) {
      sim::Duration& part = started ? after_start : before_start;
      part += cluster.kubelet.container_time.mean();
      if (container.image && container.always_pull) part += cluster.pulls.round_trip.mean();
      if (container.init) part += container.startup.mean() + cluster.kubelet.relist / 2;
      started |= !container.init;
      if (container.readiness.period && (!probe.period || container.readiness.delay > probe.delay))
        probe = container.readiness;
    }
  }

  bool has_volume;
  sim::Duration volume;        // apart from mounting
  sim::Duration sandbox;       // its prior
  sim::Duration before_start;  // from the sandbox to the first container
  sim::Duration after_start;   // from there to Ready, without probes
  models::Probe probe;         // the slowest
};

struct PodTimes {
  Values mount;
  Values sandbox;
  Values whole;

  void add(const RecordedPod& pod, const PodPath& path) {
    const sim::Time scheduled = *pod.scheduled;
    whole.push_back((*pod.ready - scheduled).value);
    sim::Time started = *pod.ready - path.after_start;
    if (path.probe.period) started = *pod.ready - path.probe.delay - *path.probe.period / 2;
    started = pod.started.value_or(started);
    if (!path.has_volume) {
      sandbox.push_back((started - scheduled - path.before_start).value);
    } else if (path.probe.period && pod.started) {
      // Probes tick from when the volume is mounted, so Ready shows when that was: whole periods earlier.
      const sim::Time mounted =
          *pod.ready - *path.probe.period * std::ceil((*pod.ready - started) / *path.probe.period);
      mount.push_back((mounted - scheduled - path.volume).value);
      sandbox.push_back((started - mounted - path.before_start).value);
    } else {
      mount.push_back((started - scheduled - path.before_start - path.sandbox - path.volume).value);
    }
  }
};

// Without those that must have waited for an image, which the pull model accounts for.
std::vector<RecordedPod> warm_pods(const Replay& replay) {
  std::vector<RecordedPod> pods;
  Values times;
  for (const RecordedPod& pod : replay.recording.pods) {
    if (!pod.scheduled || !pod.ready || *pod.ready < *pod.scheduled || replay.overloaded(pod.created, *pod.ready))
      continue;
    pods.push_back(pod);
    times.push_back((*pod.ready - *pod.scheduled).value);
  }
  if (pods.empty()) return pods;
  std::ranges::sort(times);
  const double quick = percentile(times, 0.25);
  std::erase_if(pods, [&](const RecordedPod& pod) {
    return (*pod.ready - *pod.scheduled).value > std::max(4 * quick, quick + 30);
  });
  return pods;
}

}  // namespace

void fit_steps(Calibration& state, const Runs& runs) {
  const auto& steps = state.study.scenario.platform.journey.steps;
  for (size_t step = 0; step < steps.size(); ++step) {
    Values thinks;
    for (size_t i = 0; i < state.replays.size(); ++i) {
      const Replay& replay = state.replays[i];
      if (!replay.has_users() || !replay.has_step[step]) continue;
      const models::SpawnerConfig spawner = replay.applied_to(state.study).scenario.platform.spawner;
      const sim::Duration fixed = steps[step].starts_server ? spawner.redirect_delay : sim::Duration{};
      const auto unexplained = [&](const Visit& visit) {
        return (visit.steps[step].total - visit.steps[step].think - fixed).value;
      };
      Values recorded = of_succeeded(replay, replay.visits, unexplained);
      Values simulated = of_succeeded(replay, runs[i], unexplained);
      if (steps[step].starts_server) {
        if (!spawner.poll_interval) continue;
        recorded = beyond_polls(recorded, spawner.poll_interval->value);
        simulated = beyond_polls(simulated, spawner.poll_interval->value);
      }
      const double system = simulated.empty() ? 0 : mean_of(simulated);
      for (const double time : recorded) thinks.push_back(time - system);
    }
    put_leaf(state, {"platform", "journey", steps[step].name, "think"}, thinks, "users");
  }
}

void fit_pods(Calibration& state, const Runs& runs) {
  const PodPath path(state.study.scenario);
  const models::Path mount_key{"cluster", "volumes", "mount_time"};
  const models::Path sandbox_key{"cluster", "kubelet", "sandbox_time"};
  const FittedValue* tried = state.fit.find(path.has_volume ? mount_key : sandbox_key);
  PodTimes all;
  for (size_t i = 0; i < state.replays.size(); ++i) {
    const Recording& recording = state.replays[i].recording;
    const std::vector<RecordedPod> pods = warm_pods(state.replays[i]);
    if (pods.empty()) continue;
    PodTimes own;
    for (const RecordedPod& pod : pods) own.add(pod, path);
    undo_rounding(own.mount, pods.front().resolution.value, state.seed_for(mount_key));
    undo_rounding(own.sandbox, pods.front().resolution.value, state.seed_for(sandbox_key));

    // API calls and queues along the way are in the recorded times too. A run shows how long they take.
    Values simulated = of_succeeded(state.replays[i], runs[i], [](const Visit& visit) {
      return (visit.pod_start - visit.waits[static_cast<size_t>(models::Wait::node)]).value;
    });
    Values& leaf = path.has_volume ? own.mount : own.sandbox;
    if (tried != nullptr && !simulated.empty() && (path.has_volume || !path.probe.period)) {
      std::ranges::sort(simulated);
      const double rest = percentile(simulated, 0.5) - tried->shape.mean();
      const double shift = mean_of(own.whole) - rest - mean_of(leaf);
      for (double& time : leaf) time += shift;
    }
    all.mount.insert(all.mount.end(), own.mount.begin(), own.mount.end());
    all.sandbox.insert(all.sandbox.end(), own.sandbox.begin(), own.sandbox.end());
    const auto ready = static_cast<size_t>(std::ranges::count_if(recording.pods, [&](const RecordedPod& pod) {
      return pod.ready && !state.replays[i].overloaded(pod.created, *pod.ready);
    }));
    if (pods.size() < ready) {
      state.note(
          fmt::format("{} of {}'s pods took far longer than the rest, as if waiting for an image, and are left out.",
                      ready - pods.size(), recording.name));
    }
  }
  put_leaf(state, mount_key, all.mount, "pods");
  put_leaf(state, sandbox_key, all.sandbox, "pods");
}

}  // namespace analysis
