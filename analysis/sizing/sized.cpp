#include <fmt/format.h>

#include "analysis/sizing/candidate.hpp"
#include "analysis/sizing/search.hpp"
#include "analysis/sizing/size.hpp"

namespace analysis {
namespace {

using models::Unit;

Alternative alternative_of(Alternative::Role role, const Candidate& candidate, const Space& space, sim::Duration span) {
  const Trial& trial = *candidate.screened.front().trial;
  const std::optional<Miss>& miss = candidate.too_small ? candidate.too_small : candidate.overspends;
  Alternative alternative{role,
                          space.facts_of(candidate.design, trial.study),
                          cost_of(trial, space.pool, span).total,
                          !miss,
                          miss ? miss->text() : "",
                          miss ? miss->verdicts : trial.worst_cases(),
                          static_cast<int>(trial.runs.size())};
  // So few runs give no interval worth showing.
  if (auto& cost = alternative.cost.interval) cost->low = cost->high = cost->value;
  return alternative;
}

// The next control plane up, and a tenth more nodes, all of them always there.
Design safer_than(Design design, const Space& space) {
  design.control_plane = std::min(design.control_plane + 1, space.control_planes.size() - 1);
  design.nodes = std::min(design.nodes + std::max(1, design.nodes / 10), space.node_types[design.node_type].most);
  design.strategy = Strategy::fixed;
  return design;
}

void add_alternatives(Sized& sized, Search& search, const Space& space, const Candidate& winner) {
  const auto add = [&](Alternative::Role role, const Candidate* other) {
    if (other != nullptr && other != &winner)
      sized.alternatives.push_back(alternative_of(role, *other, space, search.span()));
  };
  if (search.given() != nullptr) add(Alternative::Role::given, search.examine(search.given()->design));
  if (!sized.feasible) return;
  const double confirmed = sized.cost.total.interval ? sized.cost.total.interval->value : INFINITY;
  add(Alternative::Role::cheaper, search.nearest_failure(winner.design, std::min(search.cost(winner), confirmed)));
  Design design = winner.design;
  if (design.strategy == Strategy::given) {
    const models::ClusterConfig& own = space.study.scenario.cluster;
    const auto smaller = [&](const models::Machine& machine) { return machine.cpu < own.control_plane.machine.cpu; };
    design = {static_cast<size_t>(std::ranges::count_if(space.control_planes, smaller)), 0, Strategy::fixed,
              space.own_pool().max};
  }
  const Candidate* safer = search.examine(safer_than(design, space));
  if (safer != nullptr && !safer->too_small) add(Alternative::Role::safer, safer);
}

void add_headroom(Sized& sized, const Candidate& winner) {
  for (const size_t index : {2, 1}) {
    const Variant& variant = winner.confirmed[index];
    Headroom& headroom = sized.headroom.emplace_back(Headroom{variant.name, variant.skipped_because});
    if (!variant.trial) continue;
    headroom.objectives = judge(variant.trial->study, variant.trial->runs);
    headroom.idle_cores = estimate(variant.trial->study, variant.trial->runs)["control_plane.idle_cores.min"];
  }
}

void add_cautions(Sized& sized, const Space& space, const Study& designed) {
  constexpr double advised_use = 0.6;  // OpenShift's recommended control plane practices
  const Estimates& metrics = sized.result.metrics;
  const models::Scenario& scenario = designed.scenario;
  const models::Machine& control_plane = scenario.cluster.control_plane.machine;
  if (metrics.value("users.interrupted") > 0) {
    sized.cautions.push_back(
        fmt::format("{} {} notebooks in mid-session.",
                    scenario.events.empty() ? "Scale-down or preemption evicts" : "Events and evictions interrupt",
                    metrics["users.interrupted"].text()));
  }
  const double use = 1 - metrics.value("control_plane.idle_cores.min") / control_plane.cpu.value;
  if (scenario.cluster.control_plane.count > 0 && !control_plane.is_managed() && use > advised_use) {
    sized.cautions.push_back(
        fmt::format("The hottest control-plane node reaches {:.0f}% of its CPU; OpenShift advises staying under 60%. "
                    "An objective on control_plane.idle_cores.min makes that a requirement.",
                    100 * use));
  }
  const Estimate& idle = sized.headroom.front().idle_cores;
  if (idle.interval && idle.interval->low < 0.03 * control_plane.cpu.value) {
    sized.cautions.emplace_back(
        "With a control-plane node lost, the others can run out of CPU: the objectives hold, but nothing is left for "
        "other work.");
  }
  if (scenario.run.hold) {
    sized.cautions.emplace_back(
        "run.hold ends the run while sessions go on, so these costs leave out the rest of them. Remove it to cost "
        "whole sessions.");
  }
  const auto cores_per_seat = [&](const models::Scenario& of) {
    return of.cluster.pools[space.pool].machine.cpu.value /
           static_cast<double>(models::Capacity(of).seats(space.pool).value_or(models::Seats{}).count);
  };
  const bool unbounded = std::ranges::any_of(scenario.groups, [](const models::GroupConfig& group) {
    return !group.usage.uses_cpu() && group.largest_pod().requests.cpu().value == 0;
  });
  if (unbounded && sized.design.seats > 0 && cores_per_seat(scenario) < 0.8 * cores_per_seat(space.study.scenario) &&
      models::Capacity(space.study.scenario).seats(space.pool)->count > 0) {
    sized.cautions.push_back(
        fmt::format("These nodes have {} for each seat, fewer than the scenario's. Notebooks neither request CPU nor "
                    "give usage.cpu, so crowding is not seen.",
                    show_value(cores_per_seat(scenario), Unit::cores)));
  }
}

std::string why_infeasible(const Candidate& closest, const Sized& sized, const Space& space) {
  if (!closest.too_small) {
    return fmt::format("The cheapest design found to meet the other objectives is {}. {}", sized.design.text,
                       closest.overspends ? closest.overspends->text() : "sizing.strategies does not allow it.");
  }
  const bool capped = closest.design.nodes == space.node_types[closest.design.node_type].most &&
                      closest.too_small->cause.kind == Cause::seats;
  return fmt::format("No design meets the objectives. The largest tried is {}{}. {}", sized.design.text,
                     capped ? ", and the quota or sizing.max_nodes allows no more nodes" : "",
                     closest.too_small->text());
}

}  // namespace

Sized size_for(const Study& study, Overlay overlay, Runner& runner) {
  const int simulations_before = runner.simulations();
  const Space space(study.overlaid(overlay));
  Search search(space, runner);
  const Candidate* winner = search.run();
  const Candidate& chosen = winner != nullptr ? *winner : search.closest();
  Trial trial = winner != nullptr ? *winner->confirmed.front().trial : *chosen.screened.front().trial;
  runner.extend({{&trial, runner.options().replications}});

  Sized sized{.feasible = winner != nullptr,
              .design = space.facts_of(chosen.design, trial.study),
              .cost = cost_of(trial, space.pool, search.span()),
              .result = runner.result_of(trial)};
  sized.load = load_of(trial.study.scenario, sized.result.metrics);
  const Overlay design = space.overlay_of(chosen.design);
  overlay.add(design);
  sized.overlay = overlay.root();
  sized.settings = settings_between(space.study, trial.study, design);
  sized.helm_values = helm_values_of(space.study, design);
  if (winner != nullptr) {
    add_headroom(sized, *winner);
    add_cautions(sized, space, trial.study);
  } else {
    const std::optional<Miss>& miss = chosen.too_small ? chosen.too_small : chosen.overspends;
    if (miss) sized.missed = full_text(miss->objective);
    sized.reason = why_infeasible(chosen, sized, space);
  }
  add_alternatives(sized, search, space, chosen);
  sized.designs_tried = static_cast<int>(search.designs_tried());
  sized.simulations = runner.simulations() - simulations_before;
  return sized;
}

Study study_under(const Study& study, const Sized& sized) {
  Overlay overlay;
  for (const io::Node& section : sized.overlay.children) overlay.set({section.key}, section);
  return study.overlaid(overlay);
}

}  // namespace analysis
