// What the control plane spends CPU on, and how unevenly.
#include <fmt/core.h>

#include "analysis/calibration/stages.hpp"

namespace analysis {
namespace {

using models::Unit;

struct Cause {
  const char* key;
  Unit unit;
  int family;
  double least_prior;
  const char* advice;
};
constexpr size_t base_column = 0;
constexpr size_t write_column = 4;
constexpr std::array causes{
    Cause{"base", Unit::cores, 0, 1e-3, "record some idle minutes before and after the test"},
    Cause{"per_node", Unit::cores, 0, 1e-6, "record the same cluster at two very different node counts"},
    Cause{"per_pod", Unit::cores, 0, 1e-7, "record idle minutes with few pods and with thousands"},
    Cause{"read", Unit::seconds, 1, 1e-6, "record apiserver_request_total by verb, under a load of reads alone"},
    Cause{"write", Unit::seconds, 1, 1e-6, "record apiserver_request_total by verb, under a load of writes alone"},
    Cause{"listed_object", Unit::seconds, 1, 1e-8,
          "record LISTs of collections as large as they will be, or a test with more users"}};

models::Path control_plane_key(const char* key) { return {"cluster", "control_plane", key}; }

double fit_background(Calibration& state, const Runs& runs, const models::Scenario& tried) {
  const double before = tried.cluster.control_plane.background_requests;
  Row extra;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].empty()) continue;
    const Signal& recorded = state.replays[i].recording.api_requests;
    const Signal simulated = simulated_signal(runs[i], "api.requests_per_second", state.replays[i].origin);
    for_each_window(recorded, std::max(recorded.smoothing / 2, sim::seconds(10)),
                    [&](sim::Time from, sim::Time to, double mean) {
                      if (const auto own = smoothed_mean(simulated, recorded.smoothing, from, to))
                        extra.push_back(mean - *own + before);
                    });
  }
  if (extra.size() < 4) return before;
  FittedValue value{control_plane_key("background_requests"), Unit::number,
                    sim::Shape::constant(std::max(mean_of(extra), 0.0)), "recorded requests less simulated ones"};
  value.set_uncertainty(bootstrap_means(extra, state.seed_for(value.path)));
  state.fit.put(value);
  return value.shape.scale;
}

// How far whole recordings stray from the fit, pooled with the lab's figure as if that came from three runs.
double run_deviation(const std::vector<Windows>& recordings, const std::vector<Coefficient>& costs) {
  Row strays;
  for (const Windows& windows : recordings) {
    double predicted = 0;
    for (const Row& row : windows.causes) {
      for (size_t i = 0; i < row.size(); ++i)
        predicted += row[i] * costs[i].value / static_cast<double>(windows.cores.size());
    }
    strays.push_back(std::log(std::max(mean_of(windows.cores), 1e-6) / std::max(predicted, 1e-6)));
  }
  const auto freedom = static_cast<double>(strays.size() - 1);
  return std::min(
      std::sqrt((2 * std::pow(usual_run_deviation, 2) + freedom * std::pow(deviation_of(strays), 2)) / (2 + freedom)),
      1.0);
}

void fit_skew(Calibration& state, const std::vector<Evidence>& evidence, const std::vector<Coefficient>& costs) {
  const models::ControlPlaneConfig& config = state.study.scenario.cluster.control_plane;
  Row gaps;
  Row uneven;
  for (const Evidence& one : evidence) {
    if (config.count < 2 || std::ssize(one.by_node.front()) != config.count) continue;
    Row totals(config.count);
    for (const Row& busy : one.by_node) std::ranges::transform(totals, busy, totals.begin(), std::plus{});
    const auto [coolest, hottest] = std::ranges::minmax_element(totals);
    for (size_t i = 0; i < one.by_node.size(); ++i) {
      const Row& busy = one.by_node[i];
      const double even = costs[base_column].value + one.windows.causes[i][write_column] * costs[write_column].value *
                                                         config.etcd_share / config.count;
      gaps.push_back((busy[hottest - totals.begin()] - busy[coolest - totals.begin()]) / 2);
      uneven.push_back(mean_of(busy) - even);
    }
  }
  if (gaps.empty() || mean_of(uneven) <= 0) return;
  const double load = mean_of(uneven);
  const double skew = std::clamp(mean_of(gaps) / load, 0.0, 1.0);
  for (size_t i = 0; i < gaps.size(); ++i) gaps[i] = skew + (gaps[i] - skew * uneven[i]) / load;
  FittedValue value{control_plane_key("skew"), Unit::share, sim::Shape::constant(skew),
                    "the gap between the hottest and the coolest node"};
  value.set_uncertainty(bootstrap_means(gaps, state.seed_for(value.path)));
  state.fit.put(std::move(value));
}

}  // namespace

void fit_control_plane_cpu(Calibration& state, const Runs& runs, const models::Scenario& tried) {
  const double background = fit_background(state, runs, tried);

  std::vector<Evidence> evidence;
  std::vector<Windows> recordings;
  for (size_t i = 0; i < runs.size(); ++i) {
    Evidence one = aligned_evidence(state, state.replays[i], runs[i], tried, background);
    if (one.windows.cores.size() >= 6 && mean_of(one.windows.cores) > 0) {
      recordings.push_back(one.windows);
      evidence.push_back(std::move(one));
    } else if (!state.replays[i].recording.control_plane.empty()) {
      state.note(state.replays[i].recording.name +
                 "'s control-plane CPU is not used: it needs a few minutes below 90% busy, together with either its "
                 "users' times or API requests by verb.");
    }
  }
  if (recordings.empty()) return;

  const models::ControlPlaneCosts& start = state.study.scenario.cluster.control_plane.costs;
  Row prior{start.base.value, start.per_node.value, start.per_pod.value,
            start.read.value, start.write.value,    start.listed_object.value};
  std::vector<int> family;
  for (size_t i = 0; i < causes.size(); ++i) {
    prior[i] = std::max(prior[i], causes[i].least_prior);
    family.push_back(causes[i].family);
  }
  const std::vector<Coefficient> costs =
      fit_costs(recordings, prior, family, state.seed_for(control_plane_key("costs")));
  const double deviation = run_deviation(recordings, costs);
  for (size_t i = 0; i < causes.size(); ++i) {
    using enum Coefficient::Status;
    const Coefficient::Status status = costs[i].status;
    const std::string method = status == pinned ? "non-negative least squares on control-plane CPU"
                                                : fmt::format("{}: {}",
                                                              status == kept ? "too small a part of the CPU to measure"
                                                                             : "only its sum with other costs is known",
                                                              causes[i].advice);
    put_cost(state,
             {{"cluster", "control_plane", "costs", causes[i].key},
              causes[i].unit,
              sim::Shape::constant(costs[i].value),
              method,
              status == pinned},
             costs[i].resampled, deviation, recordings.size());
  }
  fit_skew(state, evidence, costs);
}

}  // namespace analysis
