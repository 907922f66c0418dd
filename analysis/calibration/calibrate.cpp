#include "analysis/calibration/calibrate.hpp"

#include <fmt/core.h>

#include "analysis/calibration/stages.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

Runs run_all(const Calibration& state, bool steady) {
  Runs runs;
  for (const Replay& replay : state.replays) {
    const bool repeatable = replay.has_users() && replay.origin.value > 0;
    runs.push_back(repeatable ? state.simulate(replay, state.fit.layer(steady), steady ? 1 : 1200)
                              : std::vector<Replication>{});
  }
  return runs;
}

void fit_cpu(Calibration& state, const Runs& runs) {
  models::Layers layers = state.study.layers;
  layers.add(state.fit.layer());
  const models::Scenario tried = Study::load(state.study.name, layers).scenario;
  fit_service_cpu(state, runs, tried);
  fit_control_plane_cpu(state, runs, tried);
}

// The first runs only have to show what users ask for, which starting values that overload the cluster would hide.
// So they make everything that is about to be fitted nearly free.
void set_provisional_costs(Calibration& state) {
  const auto put = [&](models::Path path, models::Unit unit, double value) {
    state.fit.put({.path = std::move(path), .unit = unit, .shape = sim::Shape::constant(value)});
  };
  for (const char* key : {"base", "per_node", "per_pod"})
    put({"cluster", "control_plane", "costs", key}, models::Unit::cores, 0);
  for (const char* key : {"read", "write", "listed_object"})
    put({"cluster", "control_plane", "costs", key}, models::Unit::seconds, 0);
  for (const models::ServiceConfig& service : state.study.scenario.platform.services.services) {
    const auto recorded = [&](const Replay& replay) {
      return replay.recording.workload_cores.contains(service.recorded_as);
    };
    if (std::ranges::any_of(state.replays, recorded))
      put({"platform", "services", service.name, "request_cpu"}, models::Unit::seconds, 1e-3);
  }
}

void drop_provisional(Fit& fit) {
  std::erase_if(fit.values, [](const FittedValue& value) { return value.method.empty(); });
}

void find_range(Calibration& state, const Runs& runs) {
  const auto raise = [&](const std::string& metric, double value) {
    auto& load = state.fit.range.load;
    const auto known = std::ranges::find(load, metric, &std::pair<std::string, double>::first);
    double& most = known == load.end() ? load.emplace_back(metric, 0).second : known->second;
    most = std::max(most, std::round(value));
  };
  for (size_t i = 0; i < runs.size(); ++i) {
    const Recording& recording = state.replays[i].recording;
    auto& named = state.fit.range.recordings;
    const bool taken = std::ranges::count(named, recording.name, &std::pair<std::string, std::string>::first) > 0;
    named.emplace_back(taken ? fmt::format("{} ({})", recording.name, i + 1) : recording.name, recording.fingerprint);
    for (const char* metric :
         {"users.peak_concurrent", "users.peak_arrivals_per_minute", "nodes.peak", "api.requests_per_second.peak"}) {
      if (!runs[i].empty()) raise(metric, *runs[i].front().values[state.study.metric_index(metric)]);
    }
    for (const Signal::Span& span : runs[i].empty() ? recording.api_requests.spans : std::vector<Signal::Span>{}) {
      if (const auto mean = recording.api_requests.mean(span.from, span.from + sim::seconds(30)))
        raise("api.requests_per_second.peak", *mean);
    }
  }
}

void note_mismatches(Calibration& state) {
  const models::ControlPlaneConfig& config = state.study.scenario.cluster.control_plane;
  for (const Replay& replay : state.replays) {
    for (const std::string& note : replay.notes) state.note(note);
    if (!replay.overloads.empty()) {
      state.note(replay.recording.name +
                 " ran out of CPU for a time. Users' and pods' times and the control plane's CPU and memory are fitted "
                 "without that part; use `validate` on it.");
    }
    const auto& nodes = replay.recording.control_plane;
    const auto differs = [&](const ControlPlaneNode& node) {
      return node.cores && (*node.cores != config.machine.cpu || std::ssize(nodes) != config.count);
    };
    if (std::ranges::none_of(nodes, differs)) continue;
    state.note(
        fmt::format("{} had {} control-plane nodes of {:g} cores, and the scenario has {} of {:g}. Calibrate on a "
                    "scenario that describes the recorded cluster.",
                    replay.recording.name, nodes.size(), nodes.front().cores.value_or(sim::Cores{}).value, config.count,
                    config.machine.cpu.value));
  }
}

}  // namespace

const FitRow* Calibrated::find(std::string_view key) const {
  const auto found = std::ranges::find(values, key, &FitRow::key);
  return found == values.end() ? nullptr : &*found;
}

Study Calibrated::applied_to(const Study& study) const {
  models::Layers layers = study.layers;
  layers.add({.name = "the fit", .root = io::parse_yaml(overlay, "the fit")});
  return Study::load(study.name, layers);
}

Calibrated calibrate(const Study& study, const std::vector<Recording>& recordings, const RunOptions& options) {
  if (study.scenario.groups.empty())
    throw io::InputError(study.name + ": has no users, and only their path is calibrated; add a group");
  Calibration state{study, options};
  for (const Recording& recording : recordings) {
    const auto same = [&](const Replay& other) { return other.recording.fingerprint == recording.fingerprint; };
    if (std::ranges::any_of(state.replays, same))
      throw io::InputError(recording.name + ": holds the same measurements as an earlier recording; give each once");
    state.replays.emplace_back(recording, study);
  }
  note_mismatches(state);

  // Each stage needs the others' values to be roughly right, so they go round twice.
  Runs runs(recordings.size());
  fit_steps(state, runs);
  fit_pods(state, runs);
  set_provisional_costs(state);
  fit_remainder(state, Effort::rough);
  fit_cpu(state, run_all(state, false));
  drop_provisional(state.fit);
  runs = run_all(state, true);
  fit_steps(state, runs);
  fit_pods(state, runs);
  fit_remainder(state, Effort::full);
  runs = run_all(state, false);
  fit_cpu(state, runs);
  fit_memory(state, runs);
  if (state.fit.values.empty()) {
    throw io::InputError(
        "the recordings hold nothing to fit. It takes users' step times, pods, a spawn histogram, or control-plane CPU "
        "with API requests by verb; "
        "`spawncast inspect` shows what one holds");
  }
  find_range(state, runs);

  Calibrated result{
      .name = study.name, .overlay = state.fit.overlay(), .load = state.fit.range.load, .notes = state.notes};
  for (const FittedValue& value : state.fit.values) {
    const std::string key = models::join_key(value.path);
    const models::Parameter* row = study.parameters.find(key);
    const double before = row != nullptr ? parse_shape(row->value, value.unit).mean() : 0;
    result.values.push_back(
        {key, value.unit, before, {value.shape.mean(), value.low, value.high}, value.pinned, value.method});
  }
  const Study fitted = result.applied_to(study);
  for (const Recording& recording : recordings) {
    result.recordings.push_back({recording.name, recording.used, recording.ignored, recording.warnings});
    if (can_validate(recording)) result.checks.push_back(validate(fitted, recording, options));
  }
  return result;
}

}  // namespace analysis
