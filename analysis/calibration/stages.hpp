#pragma once

#include "analysis/calibration/fit.hpp"
#include "analysis/calibration/regression.hpp"
#include "analysis/calibration/replay.hpp"
#include "analysis/recording/recording.hpp"
#include "analysis/study/replication.hpp"

namespace analysis {

// What the stages of a calibration share: the recordings, the values found so far, and a way to try them.
struct Calibration {
  const Study& study;
  RunOptions options;
  std::vector<Replay> replays;
  Fit fit;
  std::vector<std::string> notes;

  // Detailed runs of one recording under `top`, with enough users in all for a steady mean. The seed never changes,
  // so that two tries differ only by their values.
  std::vector<Replication> simulate(const Replay& replay, const models::Layer& top, double users_wanted) const {
    const Study replayed = replay.applied_to(study, top);
    RunOptions own{.seed = options.seed, .jobs = options.jobs, .draws_ranges = false};
    own.replications =
        static_cast<int>(std::clamp(std::ceil(users_wanted / replayed.scenario.registered_users()), 1.0, 16.0));
    return replicate(replayed, own, own.replications);
  }
  sim::Seed seed_for(const models::Path& path) const { return sim::Seed(options.seed) / models::join_key(path); }
  void note(std::string text) {
    if (std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
  }
};

// The stages. Each puts values into the fit; `runs` holds steady runs of each recording that has users, or none yet.
using Runs = std::vector<std::vector<Replication>>;
void fit_steps(Calibration& state, const Runs& runs);
void fit_pods(Calibration& state, const Runs& runs);
enum class Effort { rough, full };
void fit_remainder(Calibration& state, Effort effort);
// `tried` is the scenario as `runs` had it.
void fit_service_cpu(Calibration& state, const Runs& runs, const models::Scenario& tried);
void fit_control_plane_cpu(Calibration& state, const Runs& runs, const models::Scenario& tried);
void fit_memory(Calibration& state, const Runs& runs);

// A timeline series, averaged over runs, as a recording would hold it.
Signal simulated_signal(const std::vector<Replication>& runs, const std::string& series, sim::Time origin);
// What a signal smoothed over `smoothing` would show on average in the window.
std::optional<double> smoothed_mean(const Signal& signal, sim::Duration smoothing, sim::Time from, sim::Time to);

// Calls visit(from, to, mean) for consecutive windows that span two samples or more, where the mean is known.
template <class Visitor>
void for_each_window(const Signal& signal, sim::Duration shortest, Visitor visit) {
  if (signal.empty()) return;
  const Signal::Span& middle = signal.spans[signal.spans.size() / 2];
  const sim::Duration width = std::max(shortest, std::min((middle.to - middle.from) * 2, sim::minutes(10)));
  for (sim::Time from = signal.spans.front().from; from + width <= signal.spans.back().to; from += width) {
    if (const auto mean = signal.mean(from, from + width)) visit(from, from + width, *mean);
  }
}

// Two runs of one test in the lab differed by 13% in CPU: a deviation of about 10% for each.
inline constexpr double usual_run_deviation = 0.1;
// The hub's CPU for each user varied by a quarter between runs. With this deviation, 90% of runs span as much.
inline constexpr double hub_run_deviation = 0.068;

// Puts a cost in CPU into the fit.
// The interval is that of the cost itself. The draws also allow for the next run differing as runs do.
void put_cost(Calibration& state, FittedValue value, const Row& resampled, double deviation, size_t recordings);

// One recording's control-plane CPU against its causes: measured where it has them by verb, and otherwise simulated.
// The causes are control-plane nodes, nodes, pods, and reads, writes and listed objects a second.
struct Evidence {
  Windows windows;
  std::vector<Row> by_node;  // busy cores in each window
};

// `runs` are of the scenario `tried`, which makes `background` requests a second that cost nothing.
Evidence aligned_evidence(const Calibration& state, const Replay& replay, const std::vector<Replication>& runs,
                          const models::Scenario& tried, double background);

}  // namespace analysis
