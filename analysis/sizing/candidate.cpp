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

}  // namespace

std::string Miss::text() const {
  return fmt::format("Misses {}{}. {}", full_text(objective), variant.empty() ? "" : " with " + variant,
                     cause.sentence);
}

int runs_to_confirm(const Study& study, const RunOptions& options) {
  const double confidence = study.sizing.confidence;
  return std::max(options.replications,
                  options.until_decided ? static_cast<int>(std::ceil(confidence / (1 - confidence) - 1e-9)) + 1 : 0);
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
    if (variant.trial && !variant.trial->runs.empty()) note_misses(runner, variant);
  }
}

void Candidate::screen_on(Runner& runner, const std::vector<HardCase>& cases) {
  for (; hard_cases_passed_ < cases.size() && !too_small && !overspends; ++hard_cases_passed_) {
    const HardCase& hard = cases[hard_cases_passed_];
    Variant variant = screened[screened[hard.variant].trial ? hard.variant : 0];
    variant.trial = {variant.trial->study, fresh_seed(variant.trial->seed), {}, hard.number};
    runner.extend({{&*variant.trial, 1}});
    note_misses(runner, variant);
  }
}

std::optional<HardCase> Candidate::confirm(Runner& runner) {
  confirmed = screened;
  const int runs = runs_to_confirm(study(), runner.options());
  const auto weakened = static_cast<int>(std::ranges::count_if(
                            screened, [](const Variant& variant) { return variant.trial.has_value(); })) -
                        1;
  // The weakened variants come first, as they are the likelier to fail. They share the runs, each with draws of its
  // own.
  int first = 0;
  for (const size_t index : {1, 2, 0}) {
    Variant& variant = confirmed[index];
    if (!variant.trial) continue;
    const int share = index > 0 ? (runs + weakened - 1) / weakened : weakened == 0 ? runs : 0;
    Trial& trial = *variant.trial;
    trial = {trial.study, fresh_seed(trial.seed), {}, index > 0 ? first : 0};
    first += share;
    runner.complete(trial, std::max(share, runner.options().replications), 0);
    if (!note_misses(runner, variant)) continue;
    const auto fails = [&](const Replication& run) {
      for (size_t i = 0; i < run.objectives.size(); ++i) {
        if (trial.misses(i, run)) return true;
      }
      return false;
    };
    return HardCase{index,
                    trial.first + static_cast<int>(std::ranges::find_if(trial.runs, fails) - trial.runs.begin())};
  }
  return std::nullopt;
}

bool Candidate::note_misses(Runner& runner, const Variant& variant) {
  const Trial& trial = *variant.trial;
  const std::vector<Verdict> verdicts = trial.worst_cases();
  for (const Verdict& verdict : verdicts) {
    const Objective& missed = verdict.objective;
    std::optional<Miss>& miss = missed.limits_spending ? overspends : too_small;
    if (!verdict.met && !miss)
      miss = {variant.name, missed, runner.blame(trial, missed, true), verdicts, estimate(trial.study, trial.runs)};
  }
  return first_missed(verdicts) != nullptr;
}

}  // namespace analysis
