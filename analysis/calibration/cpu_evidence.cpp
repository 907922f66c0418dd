
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "analysis/calibration/stages.hpp"

namespace analysis {
namespace {

bool has_verbs(const Recording& recording) { return !recording.api_gets.empty() && !recording.api_writes.empty(); }

Evidence gather(const Calibration& state, const Replay& replay, const std::vector<Replication>& runs,
                const models::Scenario& tried, double background, sim::Duration lag) {
  Evidence evidence;
  const Recording& recording = replay.recording;
  const bool measured = has_verbs(recording);
  if (recording.control_plane.empty() || (!measured && runs.empty())) return evidence;
  std::map<std::string, Signal> signals;
  const auto simulated = [&](const std::string& series, sim::Time from, sim::Time to) -> std::optional<double> {
    if (runs.empty()) return std::nullopt;
    if (!signals.contains(series)) signals[series] = simulated_signal(runs, series, replay.origin + lag);
    return signals[series].mean(from, to);
  };
  const models::ControlPlaneConfig& config = tried.cluster.control_plane;
  double initial_nodes = 0;
  for (const models::PoolConfig& pool : tried.cluster.pools) initial_nodes += pool.initial;
  for_each_window(
      recording.control_plane.front().busy_cores, sim::seconds(measured ? 5 : 30),
      [&](sim::Time from, sim::Time to, double /*mean*/) {
        if (replay.overloaded(from, to)) return;
        Row busy;
        for (const ControlPlaneNode& node : recording.control_plane) {
          const auto mean = node.busy_cores.mean(from, to);
          if (!mean) return;
          busy.push_back(*mean);
        }
        const auto gets = measured ? recording.api_gets.mean(from, to) : simulated("api.reads_per_second", from, to);
        const auto writes =
            measured ? recording.api_writes.mean(from, to) : simulated("api.writes_per_second", from, to);
        const auto listed = measured && !recording.listed_objects.empty()
                                ? recording.listed_objects.mean(from, to)
                                : simulated("api.listed_objects_per_second", from, to);
        if (!gets || !writes || !listed) return;
        const double reads =
            measured ? std::max(*gets + recording.api_lists.mean(from, to).value_or(0) - background, 0.0) : *gets;
        const auto created = std::ranges::count_if(
            recording.pods, [&](const RecordedPod& pod) { return pod.created < (from + to) / 2; });
        double cores = 0;
        for (const double node : busy) cores += node;
        if (tried.cluster.controller_manager.scan_cost.value > 0)
          cores -= simulated("control_plane.scan_cores", from, to).value_or(0);
        for (const models::ServiceConfig& service : tried.platform.services.services) {
          if (!service.on_control_plane || service.request_cpu.value == 0) continue;
          const FittedValue* fitted = state.fit.find({"platform", "services", service.name, "request_cpu"});
          const double factor = fitted != nullptr ? fitted->shape.scale / service.request_cpu.value : 1;
          cores -= simulated(fmt::format("services.{}.cores", service.name), from, to).value_or(0) *
                   service.set.replicas * factor;
        }
        evidence.windows.causes.push_back(
            {1.0 * config.count, simulated("nodes.ready", from, to).value_or(initial_nodes),
             simulated("pods.total", from, to).value_or(static_cast<double>(created)), reads, *writes, *listed});
        evidence.windows.cores.push_back(cores);
        evidence.by_node.push_back(std::move(busy));
      });
  return evidence;
}

double misfit(const Windows& windows) {
  if (windows.cores.empty()) return INFINITY;
  const Row costs = non_negative_least_squares(windows.causes, windows.cores);
  double sum = 0;
  for (size_t i = 0; i < windows.cores.size(); ++i) {
    sum += std::pow(std::inner_product(costs.begin(), costs.end(), windows.causes[i].begin(), -windows.cores[i]), 2);
  }
  return sum / static_cast<double>(windows.cores.size());
}

}  // namespace

// Recorded CPU trails simulated causes by a scrape or two and by any offset between the clocks. Left in, that lag
// would be charged to whichever cause grows over the run.
Evidence aligned_evidence(const Calibration& state, const Replay& replay, const std::vector<Replication>& runs,
                          const models::Scenario& tried, double background) {
  Evidence best = gather(state, replay, runs, tried, background, {});
  for (int lag = 5; lag <= 45 && !has_verbs(replay.recording); lag += 5) {
    Evidence later = gather(state, replay, runs, tried, background, sim::seconds(lag));
    if (misfit(later.windows) < misfit(best.windows)) best = std::move(later);
  }
  return best;
}

}  // namespace analysis
