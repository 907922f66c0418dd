// The head count at which each resource runs out, whatever the objectives say.
#include <numeric>

#include "analysis/experiments/edge.hpp"
#include "analysis/experiments/limit.hpp"
#include "analysis/run/runner.hpp"

namespace analysis {
namespace {

struct Exhaustible {
  std::string name;
  std::string pressure;  // a metric that ranks runs by how soon they run out
  std::string metric;    // it has run out once this is above `level`
  double level = 0;
  bool needs_seats = true;  // enough of them are given, so that the load reaches it
};

std::vector<Bottleneck> before_seats(const models::Scenario& scenario) {
  std::vector<Bottleneck> all{{Cause::node_boot}, {Cause::spawn_limit}, {Cause::server_limit}};
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    if (service.single_process) all.push_back({Cause::service, service.name});
  }
  return all;
}

std::vector<Exhaustible> exhaustibles_of(const models::Scenario& scenario) {
  constexpr double full = 0.95;
  std::vector<Exhaustible> all;
  if (scenario.cluster.control_plane.count > 0)
    all.push_back(
        {"idle CPU of the control plane", "control_plane.busy_cores.peak", "control_plane.nodes.1.ran_out_at", -1});
  if (scenario.cluster.control_plane.count > 0 && scenario.cluster.control_plane.memory_room().is_finite())
    all.push_back({"memory of the control plane", "control_plane.memory.peak", "control_plane.out_of_memory", 0});
  if (scenario.registered_users() == 0) return all;
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    const std::string cores = "services." + service.name + ".cores.peak";
    if (!service.on_control_plane)
      all.push_back({"CPU of the " + service.name, cores, cores, full * service.capacity().value});
    const std::string key = "services." + service.name;
    if (service.resources.memory_limit && service.memory.is_known())
      all.push_back({"memory of the " + service.name, key + ".memory.peak", key + ".out_of_memory", 0});
  }
  if (scenario.cluster.placer.reserves)
    all.push_back({"seats", "users.peak_concurrent", "wait.node.pool_full", 0, false});
  all.push_back({"spawn slots or the server limit", "platform.pending_spawns.peak", "users.throttled", 0});
  return all;
}

}  // namespace

std::vector<RunOut> find_run_outs(const Study& study, const Trial& known, int most_users, Runner& runner) {
  constexpr double precision = 0.03;
  const int start = heads_of(known.study.scenario);
  std::map<std::tuple<int, int, bool>, Trial> trials;  // by head count, run and whether seats were added
  const auto runs_out = [&](const Exhaustible& resource, int users, int number) {
    const std::tuple key(users, number, resource.needs_seats);
    if (!trials.contains(key)) {
      Study loaded = study.overlaid(head_count(study.scenario, users));
      if (resource.needs_seats && users > start && loaded.scenario.cluster.placer.reserves)
        loaded = loaded.overlaid(relieve(loaded, {Cause::seats}, 1.0 * users / start).overlay);
      // Seats are reached only if slow starts do not stop the users first.
      for (const Bottleneck& other : resource.needs_seats ? std::vector<Bottleneck>() : before_seats(study.scenario))
        loaded = loaded.overlaid(relieve(loaded, other, 100).overlay);
      runner.extend({{&trials.emplace(key, Trial{loaded, known.seed, {}, number}).first->second, 1}});
    }
    const Trial& trial = trials.at(key);
    return trial.runs.front().values[trial.study.metric_index(resource.metric)] > resource.level;
  };
  std::vector<RunOut> found;
  for (const Exhaustible& resource : exhaustibles_of(study.scenario)) {
    std::vector<int> order(known.runs.size());
    std::iota(order.begin(), order.end(), 0);
    const size_t pressure = known.study.metric_index(resource.pressure);
    std::ranges::stable_sort(order, std::greater(), [&](int number) { return known.runs[number].values[pressure]; });
    // The most pressed of the runs, the middle one and the least pressed.
    std::vector<int> counts;
    for (const int number : {order.front(), order[order.size() / 2], order.back()}) {
      const int from = counts.empty() ? start : counts.back();
      const Edge edge = find_edge({from, std::max(counts.empty() ? from : from / 4, 1), most_users, precision},
                                  [&](int users) { return !runs_out(resource, users, number); });
      if (edge.fails == 0) break;
      counts.push_back(edge.fails);
    }
    std::ranges::sort(counts);
    counts.resize(3);
    found.push_back({resource.name, counts[0], counts[1], counts[2]});
  }
  return found;
}

}  // namespace analysis
