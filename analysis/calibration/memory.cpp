// Resident memory of the control plane and of each service: a base, and a part for each pod or server.
#include <numeric>

#include "analysis/calibration/stages.hpp"
#include "analysis/study/edit.hpp"

namespace analysis {
namespace {

// Windows of one recording, in order of time.
struct Footprints {
  std::vector<Row> counts;  // 1, and the pods or servers
  Row bytes;
};

Row line_through(const std::vector<Footprints>& recordings, sim::Stream* resampler = nullptr) {
  Footprints all;
  for (const Footprints& one : recordings) {
    std::vector<size_t> order(one.bytes.size());
    std::iota(order.begin(), order.end(), 0);
    for (const size_t index : resampler != nullptr ? block_resample(order.size(), *resampler) : order) {
      all.counts.push_back(one.counts[index]);
      all.bytes.push_back(one.bytes[index]);
    }
  }
  return non_negative_least_squares(all.counts, all.bytes);
}

// Where the recordings do not show the growth, it keeps `usual_growth` and the base takes up the rest.
void fit_line(Calibration& state, std::vector<Footprints> recordings, const models::Path& section,
              const char* growth_key, sim::Bytes usual_growth) {
  constexpr size_t fewest_windows = 6;
  constexpr double run_deviation = 0.03;  // the lab's repeats agree within 1%, and its runs of other sizes within 5%
  std::erase_if(recordings, [](const Footprints& one) { return one.bytes.size() < fewest_windows; });
  if (recordings.empty()) return;
  const Row line = line_through(recordings);
  sim::Stream stream = state.seed_for(section).stream();
  std::array<Row, 2> resampled;
  while (resampled[0].size() < 200) {
    const Row drawn = line_through(recordings, &stream);
    for (size_t i = 0; i < drawn.size(); ++i) resampled.at(i).push_back(drawn[i]);
  }
  const auto put = [&](const char* key, double value, const Row& values) {
    put_cost(state,
             {section / key, models::Unit::bytes, sim::Shape::constant(value), "least squares on resident memory"},
             values, run_deviation, recordings.size());
  };
  Row growths = resampled[1];
  std::ranges::sort(growths);
  if (line[0] > 0 && percentile(growths, 0.95) - percentile(growths, 0.05) < line[1]) {
    put("base", line[0], resampled[0]);
    put(growth_key, line[1], resampled[1]);
    return;
  }
  Row bases;
  for (const Footprints& one : recordings) {
    for (size_t i = 0; i < one.bytes.size(); ++i) bases.push_back(one.bytes[i] - usual_growth.value * one.counts[i][1]);
  }
  // It is the peak that kills a process, and between garbage collections memory swings widely around its mean.
  Row drawn = bootstrap_means(bases, state.seed_for(section));
  const double mean = mean_of(bases);
  std::ranges::sort(bases);
  const double high = percentile(bases, 0.95);
  for (double& base : drawn) base += high - mean;
  if (high > 0) put("base", high, drawn);
  if (usual_growth.value > 0)
    state.note(models::join_key(section / growth_key) + " keeps its value: record more users, so that memory grows.");
}

std::vector<Footprints> control_plane_footprints(const Calibration& state, const Runs& runs) {
  const sim::Bytes per_node = state.study.scenario.cluster.control_plane.memory_use.per_node;
  std::vector<Footprints> recordings(runs.size());
  for (size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].empty()) continue;
    const Replay& replay = state.replays[i];
    const Signal pods = simulated_signal(runs[i], "pods.total", replay.origin);
    const Signal nodes = simulated_signal(runs[i], "nodes.ready", replay.origin);
    for_each_window(replay.recording.control_plane_memory, sim::seconds(10),
                    [&](sim::Time from, sim::Time to, double bytes) {
                      const auto count = pods.mean(from, to);
                      if (!count || replay.overloaded(from, to)) return;
                      recordings[i].counts.push_back({1, *count});
                      recordings[i].bytes.push_back(bytes - per_node.value * *nodes.mean(from, to));
                    });
  }
  return recordings;
}

std::vector<Footprints> service_footprints(const Calibration& state, const Runs& runs, const std::string& workload) {
  std::vector<Footprints> recordings(runs.size());
  for (size_t i = 0; i < runs.size(); ++i) {
    const Replay& replay = state.replays[i];
    const auto memory = replay.recording.workload_memory.find(workload);
    if (runs[i].empty() || memory == replay.recording.workload_memory.end()) continue;
    const Signal running = simulated_signal(runs[i], "users.running", replay.origin);

    for_each_window(memory->second, sim::seconds(10), [&](sim::Time from, sim::Time to, double bytes) {
      const auto count = running.mean(from, to);
      if (!count || *count < 1) return;  // the first requests load code and templates, once
      recordings[i].counts.push_back({1, *count});
      recordings[i].bytes.push_back(bytes);
    });
  }
  return recordings;
}

}  // namespace

void fit_memory(Calibration& state, const Runs& runs) {
  const models::Scenario& scenario = state.study.scenario;
  fit_line(state, control_plane_footprints(state, runs), {"cluster", "control_plane", "memory_use"}, "per_pod",
           scenario.cluster.control_plane.memory_use.per_pod);
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    fit_line(state, service_footprints(state, runs, service.recorded_as), service.set.path / "memory_use", "per_server",
             service.memory.per_server);
  }
}

}  // namespace analysis
