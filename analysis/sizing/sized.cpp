// Describes what the search found.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/deploy/deploy.hpp"
#include "analysis/sizing/facts.hpp"
#include "io/text.hpp"
#include "models/world/month.hpp"

namespace analysis {
namespace {

using models::Unit;

void add_headroom(Sized& sized, Search& search, const Trial& designed) {
  constexpr int runs = 2;
  for (const auto& [name, overlay] : search.judge.space.stresses(designed.study)) {
    Trial trial{designed.study.overlaid(overlay), designed.seed};
    search.judge.runner.extend({{&trial, std::min(runs, search.judge.runner.options().replications)}});
    sized.headroom.push_back(
        {name, "", trial.worst_cases(), estimate(trial.study, trial.runs)["control_plane.idle_cores.min"]});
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
  const Estimate idle = sized.headroom.empty() ? Estimate{} : sized.headroom.front().idle_cores;
  if (scenario.cluster.control_plane.count > 0 && idle.interval &&
      idle.interval->low < 0.03 * control_plane.cpu.value) {
    sized.cautions.emplace_back(
        "With a control-plane node lost, the others can run out of CPU: the objectives hold, but nothing is left for "
        "other work.");
  }

  const auto cores_per_seat = [&](const models::Scenario& of) {
    return of.cluster.pools[space.main_pool].machine.cpu.value /
           static_cast<double>(models::Capacity(of).seats(space.main_pool).value_or(models::Seats{}).count);
  };
  const bool unbounded = std::ranges::any_of(scenario.groups, [](const models::GroupConfig& group) {
    return !group.usage.uses_cpu() && group.largest_pod().requests.cpu().value == 0;
  });
  if (unbounded && sized.design.seats > 0 && cores_per_seat(scenario) < 0.8 * cores_per_seat(space.study.scenario) &&
      models::Capacity(space.study.scenario).seats(space.main_pool)->count > 0) {
    sized.cautions.push_back(
        fmt::format("These nodes have {} for each seat, fewer than the scenario's. Notebooks neither request CPU nor "
                    "give usage.cpu, so crowding is not seen.",
                    show_value(cores_per_seat(scenario), Unit::cores)));
  }
}

void add_notes(Sized& sized, const Space& space, const Study& designed) {
  const models::ClusterConfig& cluster = designed.scenario.cluster;
  const models::Machine& masters = cluster.control_plane.machine;
  if (const auto advised = advised_machine(designed, "control_plane", space.workers())) {
    const bool below = masters.cpu < advised->cpu || masters.memory < advised->memory;
    const double used =
        masters.cpu.value - sized.result.metrics["control_plane.idle_cores.min"].interval.value_or(Interval{}).low;
    (below ? sized.cautions : sized.notes)
        .push_back(fmt::format("For about {}, Red Hat advises at least {} for each control-plane node. These have {}, "
                               "and the busiest uses up to {}.{}",
                               io::counted(space.workers(), "worker"), advised->text(),
                               models::show_machine(masters.cpu.value, masters.memory.value),
                               show_value(used, Unit::cores),
                               below ? " The scenario fixes their size: give larger ones." : ""));
  }
  if (designed.sizing.lose_zone && !cluster.volumes.spans_zones &&
      designed.scenario.platform.pod.home == models::NotebookPodConfig::Home::volume)
    sized.cautions.emplace_back(
        "The other zones have room for everyone, but users whose disks are in a lost zone cannot start until it is "
        "back.");
  if (cluster.prices.provider.empty()) return;
  double cpus = 0;
  int gpus = 0;
  int addresses = 0;
  for (const models::PoolConfig& pool : cluster.pools) {
    cpus += pool.max * pool.machine.cpu.value;
    gpus += pool.max * pool.machine.gpus;
    addresses += pool.max * pool.machine.addresses;
  }
  // The design has passed within any quota that the scenario gives.
  if (cluster.quota.cpu) cpus = std::min(cpus, cluster.quota.cpu->value);
  gpus = std::min(gpus, cluster.quota.gpus.value_or(gpus));
  addresses = std::min(addresses, cluster.quota.addresses.value_or(addresses));
  sized.notes.push_back(fmt::format(
      "For the pools' maximums, ask for a quota of {:.0f} worker vCPUs{}, and have {} addresses free in the subnets.",
      cpus, gpus > 0 ? " and " + io::counted(gpus, "GPU") : "", addresses));
}

void explain_failure(Sized& sized, Search& search) {
  const Space& space = search.judge.space;
  if (!search.closest_missed) {
    sized.reason = "No design that sizing.strategies allows meets the objectives, though a fixed pool would.";
    return;
  }
  const Miss miss = miss_of(search.judge, search.closest, *search.closest_missed, true);
  sized.missed = miss.objective;
  sized.reason = fmt::format("No design meets the objectives. The closest is {}. {}", sized.design.text, miss.text);
  if (search.confirmation.beyond.empty() && !space.study.sizing.strategies.empty() &&
      search.closest.pools[space.main_pool].strategy != Strategy::fixed)
    sized.reason += " A fixed pool may pass, but sizing.strategies does not allow one.";
  for (size_t pool = 0; pool < space.pools.size(); ++pool) {
    const NodeType& type = space.pools[pool].types[search.closest.pools[pool].type];
    if (!space.pools[pool].is_given() && type.most < type.need + 2)
      sized.reason += fmt::format(
          " Pool {} may have only {}, by cluster.quota (CPUs, GPUs, nodes or addresses), sizing.max_nodes or an "
          "objective.",
          sized.design.pools[pool].name, io::counted(type.most, "node"));
  }
  if (const Confirmation& test = search.confirmation; !test.beyond.empty()) {
    sized.reason += fmt::format(
        " Even with far more of everything, {} of {} runs miss, too many for a sizing.confidence of {:g}%. Measuring "
        "the assumed inputs may "
        "settle it.",
        test.beyond.size(), test.runs, 100 * space.study.sizing.confidence);
  }
}

}  // namespace

Sized size_for(const Study& study, Overlay overlay, Runner& runner, bool trade_offs) {
  const int simulations_before = runner.simulations();
  Space space(study.overlaid(overlay));
  Search search(space, runner);
  const std::optional<Design> found = search.run();
  const Design& chosen = found ? *found : search.closest;
  const Overlay design = space.overlay_of(chosen);
  const Confirmation& test = search.confirmation;
  Trial trial = found ? *test.trial : Trial{space.study.overlaid(design), runner.options().seed, {}, 0, true};
  runner.extend({{&trial, runner.options().replications}});

  Sized sized{.feasible = found.has_value(), .design = facts_of(space, chosen), .result = runner.result_of(trial)};
  const Estimates& metrics = sized.result.metrics;
  sized.load = load_of(trial.study.scenario, metrics);
  sized.cost = {metrics.value("run.length"), metrics["cost.total"], std::nullopt,
                models::MonthPlan(trial.study.scenario).runs};
  if (metrics["cost.monthly"].interval) sized.cost.monthly = metrics.value("cost.monthly");
  overlay.add(design);
  sized.overlay = overlay.root();
  sized.settings = settings_between(space.study, trial.study, design);
  sized.helm_values = helm_values_of(trial.study);
  const auto& verdicts = sized.result.objectives;
  const auto overspent =
      std::ranges::find_if(verdicts, [](const Verdict& one) { return one.objective.limits_spending && !one.met; });
  if (!found) {
    explain_failure(sized, search);
  } else if (overspent != verdicts.end()) {
    sized.feasible = false;
    sized.missed = full_text(overspent->objective);
    sized.reason = fmt::format("The cheapest design found to meet the other objectives is {}. There, {} is {}.",
                               sized.design.text, overspent->objective.metric, overspent->judged.text());
  } else {
    sized.runs = test.runs;
    sized.stressed_runs = test.stressed;
    sized.missed_runs = static_cast<int>(test.beyond.size());
    add_headroom(sized, search, trial);
    add_cautions(sized, space, trial.study);
    add_notes(sized, space, trial.study);
  }
  add_alternatives(sized, search, chosen, trade_offs);
  sized.designs_tried = static_cast<int>(search.judge.designs_tried());
  sized.simulations = runner.simulations() - simulations_before;
  return sized;
}

Study study_under(const Study& study, const Sized& sized) {
  Overlay overlay;
  for (const io::Node& section : sized.overlay.children) overlay.set({section.key}, section);
  return study.overlaid(overlay);
}

}  // namespace analysis
