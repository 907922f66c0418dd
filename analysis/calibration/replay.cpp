#include "analysis/calibration/replay.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "analysis/metrics/recorder.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "models/world/scenario.hpp"

namespace analysis {
namespace {

using models::Failure;
using models::Visit;

// Some formats spell step names with underscores.
std::string plain_name(const std::string& name) {
  std::string text = io::lower(io::trim(name));
  std::ranges::replace(text, '_', ' ');
  return text;
}

struct StepTime {
  sim::Duration total;  // retries included
  bool passed = false;  // its last part, in the end
};

StepTime time_in(const RecordedUser& user, const models::StepConfig& step) {
  StepTime time;
  for (const std::string& part : step.recorded_as) {
    time.passed = false;
    for (const RecordedStep& recorded : user.steps) {
      if (plain_name(recorded.name) == plain_name(part)) time = {time.total + recorded.duration, recorded.passed};
    }
  }
  return time;
}

// The integral of a signal from the run's start, at each sample time. A gap takes the nearest known value.
std::vector<double> totals_of(const Signal& signal, sim::Time origin, const std::vector<sim::Time>& times) {
  std::vector<double> totals{0};
  const sim::Time shift = origin + signal.smoothing / 2;
  for (size_t i = 1; i < times.size(); ++i) {
    const auto next = std::ranges::upper_bound(signal.spans, shift + times[i - 1], {}, &Signal::Span::to);
    const double nearest = signal.empty() ? 0 : next == signal.spans.end() ? signal.spans.back().mean : next->mean;
    totals.push_back(totals.back() + signal.mean(shift + times[i - 1], shift + times[i]).value_or(nearest) *
                                         (times[i] - times[i - 1]).value);
  }
  return totals;
}

bool covers(const Signal& signal, sim::Time from, sim::Time to) {
  sim::Duration known;
  for (const Signal::Span& span : signal.spans)
    known += std::max(std::min(span.to, to) - std::max(span.from, from), sim::Duration{});
  return to > from && known / (to - from) > 0.7;
}

// Each reaches a window further both ways: a late scrape moves CPU there, and a backlog takes time to clear.
std::vector<std::pair<sim::Time, sim::Time>> overloads_in(const Recording& recording,
                                                          const models::Scenario& scenario) {
  constexpr sim::Duration width = sim::seconds(10);
  std::vector<std::pair<sim::Time, sim::Time>> found;
  const auto search = [&](const Signal& busy, sim::Cores capacity) {
    for (const Signal::Span& span : busy.spans) {
      const sim::Time to = std::max(span.to, span.from + width);
      if (busy.mean(span.from, to).value_or(0) <= 0.9 * capacity.value) continue;
      if (found.empty() || span.from < found.back().first || span.from - width > found.back().second)
        found.emplace_back(span.from - width, to);
      found.back().second = std::max(found.back().second, to + width);
    }
  };
  for (const ControlPlaneNode& node : recording.control_plane)
    search(node.busy_cores, node.cores.value_or(scenario.cluster.control_plane.machine.cpu));
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    const auto cores = recording.workload_cores.find(service.recorded_as);
    if (cores != recording.workload_cores.end() && !service.on_control_plane)
      search(cores->second, service.capacity() * service.set.most());
  }
  return found;
}

// The busiest 30 s of the mean replica.
std::optional<double> peak_cores(const Signal& cores, int replicas) {
  std::optional<double> peak;
  for (const Signal::Span& span : cores.spans)
    peak = std::max(peak, cores.mean(span.from, span.from + sim::seconds(30)));
  return peak ? std::optional(*peak / replicas) : std::nullopt;
}

}  // namespace

bool Replay::overloaded(sim::Time from, sim::Time to) const {
  return std::ranges::any_of(overloads, [&](const auto& period) { return period.first < to && from < period.second; });
}

Replay::Replay(Recording from, const Study& study)
    : recording(std::move(from)), overloads(overloads_in(recording, study.scenario)) {
  const models::JourneyConfig& journey = study.scenario.platform.journey;
  const bool timed = !recording.users.empty() && std::ranges::all_of(recording.users, [](const RecordedUser& user) {
    return user.arrived.has_value();
  });
  std::set<std::string> names;
  for (const RecordedUser& user : recording.users) {
    for (const RecordedStep& step : user.steps) names.insert(plain_name(step.name));
  }
  for (const models::StepConfig& step : journey.steps) {
    has_step.push_back(std::ranges::all_of(step.recorded_as,
                                           [&](const std::string& part) { return names.contains(plain_name(part)); }));
  }
  if (!recording.users.empty() && !has_step[journey.spawn_step()]) {
    throw io::InputError(fmt::format(
        "{}: no step is named {}. Set platform.journey.{}.recorded_as to the steps that start a server; it has: {}",
        recording.name, fmt::join(journey.steps[journey.spawn_step()].recorded_as, " and "),
        journey.steps[journey.spawn_step()].name, fmt::join(names, ", ")));
  }

  if (timed) origin = *recording.users.front().arrived;
  auto arrivals = std::make_shared<std::vector<models::Arrival>>();
  sim::Time latest = origin;
  for (const RecordedUser& user : recording.users) {
    Visit visit{
        .arrived = timed ? *user.arrived - origin : sim::Time{}, .outcome = Failure::none, .throttled = user.throttled};
    visit.ended = visit.arrived;
    for (size_t i = 0; i < journey.steps.size(); ++i) {
      const StepTime time = time_in(user, journey.steps[i]);
      // Some tests carry on after an error, so only the start and what follows it decide who got in.
      if (has_step[i] && i >= journey.spawn_step() && !time.passed) visit.outcome = Failure::still_waiting;
      visit.steps.push_back({time.total, {}});
      visit.ended += visit.steps.back().total;
    }
    visit.spawn_wait = visit.steps[journey.spawn_step()].total;
    latest = std::max(latest, origin + visit.ended);
    arrivals->push_back({visit.arrived});
    visits.push_back(std::move(visit));
  }
  for (const ControlPlaneNode& node : recording.control_plane) {
    if (timed && !node.busy_cores.empty()) latest = std::max(latest, node.busy_cores.spans.back().to);
  }
  end = recording.end.value_or(latest) - origin;

  load = {.name = recording.name, .origin = models::Origin::imported};
  if (!has_users()) return;
  const auto set = [&](const models::Path& path, const std::string& text) { load.set(path, io::Node::scalar(text)); };

  const auto& groups = study.scenario.groups;
  if (groups.empty())
    throw io::InputError(
        fmt::format("{}: has no users to stand for those of {}; add a group", study.name, recording.name));
  for (const auto& [stated, value] : recording.settings) {
    models::Path path = models::split_key(stated);
    if (path.front() == "users") path.insert(path.begin() + 1, groups.front().name);
    const models::Parameter* row = study.parameters.find(models::join_key(path));
    if (row != nullptr && row->place != "--set") load.set(path, io::parse_yaml(value, recording.name));
  }
  set({"users", groups.front().name, "count"}, std::to_string(visits.size()));
  for (size_t i = 1; i < groups.size(); ++i) {
    set({"users", groups[i].name, "count"}, "0");
    set({"users", groups[i].name, "arrival", "every"}, "1s");
  }
  if (groups.size() > 1)
    notes.push_back(fmt::format("The recorded users are all taken to be of the first group, {}.", groups.front().name));
  if (!timed) {
    notes.push_back(recording.name + " does not say when its users came, so the scenario's arrivals are used.");
    return;
  }
  const std::string trace = fmt::format("recording {}, {} users", recording.fingerprint, visits.size());
  study.layers.cached(trace, typeid(std::vector<models::Arrival>)) = arrivals;
  set({"users", groups.front().name, "arrival", "trace"}, trace);
  set({"users", groups.front().name, "start"}, "0s");
  load.set({"users", groups.front().name, "resample"}, {});
  if (recording.settings.contains("run.hold")) return;
  load.set({"run", "hold"}, {});
  load.set({"run", "cutoff"}, {});
  set({"run", "duration"}, fmt::format("{:.3f}s", std::max(end.value, 1.0)));
}

Study Replay::applied_to(const Study& study, const models::Layer& top) const {
  models::Layers layers = study.layers;
  layers.add(load);
  layers.add(top);
  return Study::load(study.name, layers);
}

std::vector<Metric> Replay::observed(const Study& replayed) const {
  Recorder recorder(replayed.scenario);
  for (const Visit& visit : visits) recorder.on(visit);
  std::vector<sim::Time> times;
  for (sim::Time time; origin.value > 0 && time < end; time += models::sample_period) times.push_back(time);
  times.push_back(origin.value > 0 ? end : sim::Time{});
  // Nodes that the scenario does not have count towards its first, so that the sum stays right.
  const size_t nodes = recorder.control_plane.size();
  std::vector<std::vector<double>> cpu;
  cpu.reserve(recording.control_plane.size());
  for (const ControlPlaneNode& node : recording.control_plane) cpu.push_back(totals_of(node.busy_cores, origin, times));
  const std::vector<double> requests = totals_of(recording.api_requests, origin, times);
  for (size_t i = 0; i < times.size(); ++i) {
    models::Sample sample{
        .time = times[i], .api = {.gets = requests[i]}, .control_plane_cpu = std::vector<sim::Duration>(nodes)};
    for (size_t node = 0; node < cpu.size(); ++node) sample.control_plane_cpu[node % nodes] += {cpu[node][i]};
    recorder.on(sample);
  }
  std::vector<Metric> metrics = measure(recorder);

  // Pods count whether or not they can be tied to a user.
  Recorder pods(replayed.scenario);
  for (const RecordedPod& pod : recording.pods) {
    if (pod.ready) pods.on(Visit{.outcome = Failure::none, .pod_start = *pod.ready - pod.created});
  }
  const std::vector<Metric> of_pods = measure(pods);
  const auto spans_run = [&](const Signal& signal) { return origin.value > 0 && covers(signal, origin, origin + end); };
  const bool has_cpu =
      !cpu.empty() && std::ranges::all_of(recording.control_plane, spans_run, &ControlPlaneNode::busy_cores);
  std::map<std::string, std::optional<double>> direct{{"platform.restarts", recording.hub_restarts}};
  const auto add_memory = [&](const std::string& name, const Signal& memory) {
    if (!memory.empty()) direct[name] = memory.peak();
  };
  add_memory("control_plane.memory.peak", recording.control_plane_memory);
  for (const models::ServiceConfig& service : replayed.scenario.platform.services.services) {
    if (const auto found = recording.workload_memory.find(service.recorded_as);
        found != recording.workload_memory.end())
      add_memory("services." + service.name + ".memory.peak", found->second);
    // A moving average over minutes does not show the busiest 30 s.
    const auto found = recording.workload_cores.find(service.recorded_as);
    if (found != recording.workload_cores.end() && found->second.smoothing.value == 0)
      direct["services." + service.name + ".cores.peak"] = peak_cores(found->second, service.set.replicas);
  }
  for (size_t i = 0; i < metrics.size(); ++i) {
    const auto is = [&](const char* prefix) { return metrics[i].name.starts_with(prefix); };
    const bool held = (is("time_to_ready") && has_all_steps()) ||
                      ((is("spawn_wait") || is("users.failed") || is("users.succeeded")) && has_users()) ||
                      ((is("control_plane.busy_cores") || is("control_plane.cpu_seconds")) && has_cpu) ||
                      (is("control_plane.idle_cores") && has_cpu && cpu.size() == nodes) ||
                      (is("users.throttled") && recording.counts_throttled) ||
                      (is("api.requests") && spans_run(recording.api_requests));
    if (!held) metrics[i].value = is("pod_start") ? of_pods[i].value : direct[metrics[i].name];
  }
  return metrics;
}

}  // namespace analysis
