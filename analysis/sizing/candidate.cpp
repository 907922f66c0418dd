#include "analysis/sizing/candidate.hpp"

#include <fmt/core.h>

#include "analysis/study/edit.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

std::vector<Variant> variants_of(const Study& study, size_t pool, int seed) {
  std::vector<Variant> variants{{"", Trial{study, seed}}, {"one worker fewer"}, {"one control-plane node fewer"}};
  const models::ControlPlaneConfig& control_plane = study.scenario.cluster.control_plane;
  if (!study.sizing.wants_headroom()) {
    variants[1].skipped_because = variants[2].skipped_because = "sizing.headroom is false";
    return variants;
  }
  if (study.scenario.cluster.placer.single_node) {
    variants[1].skipped_because = "there is only one server";
  } else {
    ScenarioEdit edit(study);
    edit.remove_a_node(pool);
    variants[1].trial = {edit.applied(), seed};
  }
  if (control_plane.count == 0) {
    variants[2].skipped_because = "there is no control plane";
  } else if (control_plane.machine.is_managed()) {
    variants[2].skipped_because = "the provider runs the control plane";
  } else if (std::ranges::any_of(study.scenario.events,
                                 [](const auto& event) { return event.traits.takes_control_plane_nodes; })) {
    variants[2].skipped_because = "the scenario's own events take one away";
  } else if (control_plane.count < 3) {
    variants[2].skipped_because = "with fewer than three nodes, losing one stops etcd whatever their size";
  } else {
    Overlay overlay;
    overlay.set({"cluster", "control_plane", "count"}, control_plane.count - 1);
    variants[2].trial = {study.overlaid(overlay), seed};
  }
  return variants;
}

// Polling makes a percentile jump by a whole interval, so it can look steady while it is about to jump. The share of
// users who are late moves smoothly, and shows how near that is.
bool late_share_in_doubt(const Trial& trial, const Objective& objective, double coverage) {
  const models::Names words = io::split(objective.metric, '.');
  const bool ready = words[0] == "time_to_ready";
  if (!objective.at_most || (!ready && words[0] != "spawn_wait") || !words[1].starts_with('p')) return false;
  std::vector<double> shares;
  for (const Replication& run : trial.runs) {
    const std::vector<double>& times = ready ? run.times_to_ready : run.spawn_waits;
    const double failed = *run.values[trial.study.metric_index("users.failed")];
    const auto late =
        static_cast<double>(std::ranges::count_if(times, [&](double time) { return !objective.allows(time); }));
    shares.push_back((late + failed) / std::max(static_cast<double>(times.size()) + failed, 1.0));
  }
  return predict_next(shares, coverage).high > 1 - *io::to_number(words[1].substr(1)) / 100;
}

}  // namespace

std::string Miss::text() const {
  return fmt::format("{} {}{}. {}", by_margin ? "Comes too close to" : "Misses", full_text(objective),
                     variant.empty() ? "" : " with " + variant, cause.sentence);
}

const Objective* first_in_doubt(const Trial& trial, double confidence) {
  const double coverage = 2 * confidence - 1;
  const std::vector<Verdict> verdicts = judge(trial.study, trial.runs, coverage);
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (!verdicts[i].met || late_share_in_doubt(trial, verdicts[i].objective, coverage))
      return &trial.study.objectives[i];
  }
  return nullptr;
}

int fresh_seed(int seed) { return static_cast<int>((int64_t{seed} + 1'000'000) % INT32_MAX); }

Candidate::Candidate(const Space& space, Design of, int seed)
    : design(std::move(of)), screened(variants_of(space.study.overlaid(space.overlay_of(design)), space.pool, seed)) {}

void Candidate::screen_once(Runner& runner) { extend(runner, {1, 1, 0}); }
void Candidate::screen(Runner& runner) { extend(runner, {2, screened[2].trial ? 1 : 2, 1}); }

void Candidate::extend(Runner& runner, std::array<int, 3> replications) {
  if (too_small) return;
  std::vector<Runner::Request> requests;
  for (size_t i = 0; i < screened.size(); ++i) {
    if (screened[i].trial) requests.push_back({&*screened[i].trial, replications[i]});
  }
  runner.extend(requests);
  for (const Variant& variant : screened) {
    if (!variant.trial || variant.trial->runs.empty()) continue;
    const std::vector<Verdict> verdicts = variant.trial->worst_cases();
    for (const Verdict& verdict : verdicts) {
      if (!verdict.met) note(variant, verdict.objective, verdicts);
    }
  }
}

bool Candidate::confirm(Runner& runner) {
  if (confirmed.empty()) confirmed = screened;
  const double confidence = study().sizing.confidence;
  // The weakened variants first, as they are the likelier to fail.
  for (const size_t index : {1, 2, 0}) {
    Variant& variant = confirmed[index];
    if (!variant.trial) continue;
    Trial& trial = *variant.trial;
    if (trial.seed == screened[index].trial->seed) trial = {trial.study, fresh_seed(trial.seed)};
    const bool complete = runner.complete(trial, runner.options().replications, 1 - confidence);
    const std::vector<Verdict> worst = trial.worst_cases();
    const Verdict* missed = first_missed(worst);
    const Objective* doubted = complete ? first_in_doubt(trial, confidence) : &missed->objective;
    if (doubted == nullptr) continue;
    note(variant, *doubted, complete ? judge(trial.study, trial.runs) : worst);
    (doubted->limits_spending ? overspends : too_small)->by_margin = missed == nullptr;
    return false;
  }
  return true;
}

void Candidate::note(const Variant& variant, const Objective& missed, std::vector<Verdict> verdicts) {
  std::optional<Miss>& miss = missed.limits_spending ? overspends : too_small;
  const Trial& trial = *variant.trial;
  if (!miss) miss = {variant.name, missed, trial.blame(missed), std::move(verdicts), estimate(trial.study, trial.runs)};
}

}  // namespace analysis
