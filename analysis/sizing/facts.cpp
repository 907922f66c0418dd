#include "analysis/sizing/facts.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text.hpp"

namespace analysis {
namespace {

std::string control_plane_text(const models::ControlPlaneConfig& config) {
  if (config.count == 0) return "none";
  return config.machine.is_managed() ? "managed" : fmt::format("{} x {}", config.count, config.machine.text());
}

std::string brief_of(const PoolFacts& pool) {
  const std::string nodes = pool.min_nodes == pool.max_nodes ? std::to_string(pool.max_nodes)
                                                             : fmt::format("{} to {}", pool.min_nodes, pool.max_nodes);
  const std::string warm = pool.strategy == "prewarm" ? fmt::format(", {} pre-warmed", pool.warm_nodes)
                           : pool.strategy == "placeholders"
                               ? ", " + io::counted(pool.warm_nodes, "node-sized placeholder")
                               : "";
  return fmt::format("{} x {}{}", nodes, pool.node_type, warm);
}

PoolFacts pool_facts(const Space& space, const Design& design, const models::Scenario& designed, size_t pool) {
  const models::PoolConfig& config = designed.cluster.pools[pool];
  PoolFacts facts{config.name,
                  config.machine.text(),
                  static_cast<int>(models::Capacity(designed).seats(pool).value_or(models::Seats{}).count),
                  config.min,
                  config.max,
                  "given"};
  if (design.given || space.pools[pool].is_given()) {
    facts.warming = fmt::format("It keeps the scenario's own design, with {}.", brief_of(facts));
    return facts;
  }
  const PoolDesign& own = design.pools[pool];
  facts.strategy = name_of(own.strategy);
  if (own.strategy == Strategy::fixed) {
    facts.warm_nodes = config.min;
    facts.warming = "Its machines stay on.";
    return facts;
  }
  const bool placeholders = own.strategy == Strategy::placeholders;
  int rushes = 0;
  facts.warm_nodes = placeholders ? own.base : 0;
  for (size_t i = 0; i < own.warm.size(); ++i) {
    if (own.warm[i] <= own.base) continue;
    ++rushes;
    facts.warm_nodes = std::max(facts.warm_nodes, own.warm[i]);
    facts.lead_time =
        std::max(facts.lead_time, space.lead_of(pool, own, space.pools[pool].windows[i], own.warm[i]).value);
  }
  if (facts.warm_nodes == 0) {
    facts.strategy = "autoscaled";
    facts.warming = "It needs no warm-up: the autoscaler adds nodes as users come.";
    return facts;
  }
  const std::string when = fmt::format("from {}{:.0f} min before {}", rushes > 1 ? "up to " : "", facts.lead_time / 60,
                                       rushes > 1 ? fmt::format("each of {} rushes", rushes) : "users come");
  const char* up_to = rushes > 1 ? "up to " : "";
  if (!placeholders) {
    facts.warming =
        fmt::format("Raise its minimum to {}{} and resize it, {}.", up_to, io::counted(facts.warm_nodes, "node"), when);
  } else if (rushes == 0) {
    facts.warming = fmt::format("Run {} all the time.", io::counted(own.base, "node-sized placeholder"));
  } else {
    facts.warming = fmt::format("Run {}{} {}{}.", up_to, io::counted(facts.warm_nodes, "node-sized placeholder"), when,
                                own.base > 0 ? fmt::format(", and {} at other times", own.base) : "");
  }
  return facts;
}

}  // namespace

DesignFacts facts_of(const Space& space, const Design& design) {
  const models::Scenario designed = space.study.overlaid(space.overlay_of(design)).scenario;
  const models::ClusterConfig& cluster = designed.cluster;
  std::vector<PoolFacts> pools;
  models::Names briefs;
  std::vector<size_t> shown;
  for (size_t pool = 0; pool < cluster.pools.size(); ++pool) {
    pools.push_back(pool_facts(space, design, designed, pool));
    // Supporting pools that stay as they are would crowd out what is bought. The bill lists them.
    const models::PoolConfig& given = space.study.scenario.cluster.pools[pool];
    const bool stays = space.pools[pool].is_given() && given.max == cluster.pools[pool].max;
    if (pools.back().max_nodes > 0 && !stays) shown.push_back(pool);
  }
  for (const size_t pool : shown) {
    briefs.push_back((shown.size() > 1 ? pools[pool].name + ": " : "") + brief_of(pools[pool]));
  }
  const PoolFacts& main = pools[space.main_pool];
  DesignFacts facts{control_plane_text(cluster.control_plane),
                    main.name,
                    main.node_type,
                    main.seats,
                    main.min_nodes,
                    main.max_nodes,
                    main.strategy,
                    main.warm_nodes,
                    main.lead_time,
                    main.warming,
                    pools};
  facts.text = facts.workers = fmt::to_string(fmt::join(briefs, "; "));
  if (cluster.infra_nodes > 0) facts.text += fmt::format("; infra {} x {}", cluster.infra_nodes, cluster.infra.text());
  if (cluster.control_plane.count > 0) facts.text += "; control plane " + facts.control_plane;
  return facts;
}

Miss miss_of(Judge& judge, const Design& design, const Case& missed, bool with_cause) {
  const std::string stress = missed.stress == 0 ? "" : " with " + judge.stress_name(design, missed.stress);
  const std::optional<Trial> trial = judge.trial_of(design, missed);
  if (!trial) return {"", fmt::format("Its nodes cannot hold the platform's own pods{}.", stress)};
  Miss miss{.verdicts = trial->worst_cases()};
  const auto verdict = std::ranges::find_if(
      miss.verdicts, [](const Verdict& one) { return !one.met && !one.objective.limits_spending; });
  if (verdict == miss.verdicts.end()) {
    const std::vector<Harm> harms = find_harms(trial->study, trial->runs);
    const auto harm =
        std::ranges::find_if(harms, [&](const Harm& one) { return std::ranges::count(judge.harms, one.metric) > 0; });
    if (harm != harms.end())
      miss.text = fmt::format("It does harm that can be avoided{}: {:.0f} {}.", stress, harm->mean, harm->what);
    return miss;
  }
  miss.objective = full_text(verdict->objective);
  const std::vector<Estimate>& who = verdict->misses.all;
  miss.text = fmt::format("Misses {}{}{}.", miss.objective, who.empty() ? "" : " for " + who.front().name, stress);
  if (with_cause) {
    miss.cause = judge.runner.blame(*trial, verdict->objective, true);
    miss.text += ' ' + miss.cause.sentence;
  }
  return miss;
}

}  // namespace analysis
