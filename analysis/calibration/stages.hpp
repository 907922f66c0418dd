#pragma once

#include "analysis/calibration/fit.hpp"
#include "analysis/calibration/replay.hpp"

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
    RunOptions own{options.seed, 0, options.jobs};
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

}  // namespace analysis
