// What a design, and a loss that it must survive, mean as changes to the scenario.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analysis/sizing/space.hpp"
#include "models/world/month.hpp"

namespace analysis {
namespace {

constexpr int minutes_in_week = 7 * 24 * 60;

bool takes_control_plane_nodes(const models::Scenario& scenario) {
  return std::ranges::any_of(scenario.events, [](const auto& event) { return event.traits.takes_control_plane_nodes; });
}

}  // namespace

void Space::set_warm_up(ScenarioEdit& edit, size_t pool, const PoolDesign& design) const {
  const models::Scenario& scenario = study.scenario;
  const models::MonthPlan plan(scenario);
  const bool by_clock = plan.weekly || plan.cycle.value == sim::days(7).value;
  struct Spell {
    int from;
    int until;
    int count;
  };
  std::vector<Spell> spells;
  for (size_t i = 0; i < design.warm.size(); ++i) {
    const Window& window = pools[pool].windows[i];
    if (design.warm[i] <= design.base) continue;
    const auto lead = static_cast<int>(lead_of(pool, design, window, design.warm[i]) / sim::minutes(1));
    // An evicted placeholder brings a node without the image, which the next user then lands on. So before a short rush
    // they all go, and the autoscaler's delay keeps their nodes. Karpenter has none unless it is given one.
    const models::AutoscalingConfig& autoscaling = scenario.autoscaling;
    const bool karpenter = autoscaling.kind == models::AutoscalingConfig::Kind::karpenter;
    const sim::Duration delay = karpenter ? std::max(autoscaling.karpenter.consolidate_after, sim::minutes(10))
                                          : autoscaling.cluster_autoscaler.unneeded_time;
    const bool outlasts =
        design.strategy == Strategy::placeholders && sim::minutes(window.until - 1 - window.from) <= delay;
    if (outlasts && karpenter && autoscaling.karpenter.consolidate_after < delay)
      edit.set({"autoscaling", "karpenter", "consolidate_after"}, "10m");
    spells.push_back({window.from - lead, outlasts ? window.from + 1 : window.until, design.warm[i]});
  }
  const auto within = [&](int minute) {
    return by_clock ? (minute % minutes_in_week + minutes_in_week) % minutes_in_week : std::max(minute, 0);
  };
  const auto count_at = [&](int minute) {
    int count = design.base;
    for (const Spell& spell : spells) {
      if (by_clock ? within(minute - spell.from) < spell.until - spell.from
                   : minute >= spell.from && minute < spell.until)
        count = std::max(count, spell.count);
    }
    return count;
  };
  std::map<int, int> changes;
  int earliest = 0;
  for (const Spell& spell : spells) {
    earliest = std::min(earliest, spell.from);
    for (const int minute : {within(spell.from), within(spell.until)}) {
      if (count_at(minute) != count_at(minute - 1) || (minute == 0 && !by_clock)) changes[minute] = count_at(minute);
    }
  }
  io::Node schedule;
  for (const auto& [minute, count] : changes) {
    schedule.set(by_clock ? models::Moment::clock_text(scenario.run.week_time + sim::minutes(minute))
                          : fmt::format("{}m", minute),
                 io::Node::scalar(std::to_string(count)));
  }
  const int at_start = by_clock && !changes.empty() ? design.base : count_at(0);
  if (!by_clock && at_start > design.base) edit.set(edit.pool_key(pool, "lead"), fmt::format("{}m", -earliest));

  if (design.strategy == Strategy::prewarm) {
    if (at_start > design.base) edit.set(edit.pool_key(pool, changes.empty() ? "min" : "initial"), at_start);
    if (changes.empty()) return;
    edit.set(edit.pool_key(pool, "schedule"), schedule);
    return edit.set(edit.pool_key(pool, "schedule_resizes"), "true");
  }
  if (at_start == 0 && changes.empty()) return;
  // Each fills a node. Small ones leave room on a new node, and users land there before it has the image.
  const std::string& name = scenario.cluster.pools[pool].name;
  const models::Path path{"autoscaling", "placeholders", "warm-" + name};
  edit.set(path / "fills", name);
  edit.set(path / "count", at_start);
  io::Node zones = io::Node::list();
  for (const size_t zone : scenario.cluster.pools[pool].zones)
    zones.children.push_back(io::Node::scalar(scenario.cluster.zones[zone]));
  if (zones_tied(pool) > 1) edit.set(path / "zones", zones);
  if (!changes.empty() || !study.parameters.value_at(path / "schedule").is_null())
    edit.set(path / "schedule", schedule);
}

void Space::set_pool(ScenarioEdit& edit, size_t pool, const PoolDesign& design) const {
  const models::PoolConfig& config = study.scenario.cluster.pools[pool];
  const PoolSpace& space = pools[pool];
  if (design.strategy == Strategy::given) return edit.raise_max(pool, config.max + design.base);
  const int max = max_of(pool, design);
  edit.set_machine(pool, space.types[design.type].machine);
  edit.set_range(pool, std::min(design.strategy == Strategy::placeholders ? space.floor : design.base, max), max);
  edit.remove(edit.pool_key(pool, "lead"));
  if (config.spot.share > 0 && design.on_demand > 0)
    edit.set(edit.pool_key(pool, "spot"),
             fmt::format("{:g}%", 100 * config.spot.share * (1 - 1.0 * design.on_demand / PoolDesign::quarters)));
  if (design.strategy != Strategy::fixed) set_warm_up(edit, pool, design);

  // Nodes that stay have the images from earlier users. Those started for a rush have them only if they are pre-pulled.
  const bool warms = design.strategy != Strategy::fixed &&
                     (design.base > space.floor || (design.strategy == Strategy::placeholders && design.base > 0) ||
                      std::ranges::any_of(design.warm, [&](int count) { return count > design.base; }));
  if (!warms && config.warm) return;
  const auto is_pulled = [&](size_t image) { return std::ranges::count(config.pre_pulled, image) > 0; };
  const bool pulled = std::ranges::all_of(space.images, is_pulled);
  const bool will_be = pulled || (study.sizing.pre_pull && study.scenario.cluster.placer.kubernetes);
  if (will_be != config.warm) edit.set(edit.pool_key(pool, "warm"), will_be ? "true" : "false");
  if (pulled || !will_be) return;
  io::Node images = io::Node::list();
  for (const size_t image : space.images)
    images.children.push_back(io::Node::scalar(study.scenario.images[image].name));
  edit.set(edit.pool_key(pool, "pre_pull"), images);
}

Overlay Space::overlay_of(const Design& design) const {
  const models::Scenario& scenario = study.scenario;
  ScenarioEdit edit(study);
  bool autoscaled = false;
  for (const models::PlaceholderConfig& own : scenario.autoscaling.placeholders) {
    bool replaced = false;
    for (size_t pool = 0; pool < pools.size(); ++pool)
      replaced |= own.spec.allowed_pools[pool] && !pools[pool].is_given();
    if (replaced && !design.given) edit.remove({"autoscaling", "placeholders", own.name});
  }
  for (size_t pool = 0; pool < pools.size(); ++pool) {
    const models::PoolConfig& config = scenario.cluster.pools[pool];
    const bool own = design.given || pools[pool].is_given();
    autoscaled |= !pools[pool].windows.empty() &&
                  (own ? config.min < config.max : design.pools[pool].strategy != Strategy::fixed);
    if (!design.given) set_pool(edit, pool, design.pools[pool]);
  }
  if (autoscaled && study.sizing.protect_sessions && scenario.registered_users() > 0)
    edit.set({"platform", "pod", "do_not_disrupt"}, "true");
  if (design.given) return edit.overlay;
  edit.set_control_plane(control_planes[design.control_plane]);
  if (scenario.cluster.infra_nodes > 0) edit.set_infra(infra_machine(study, workers()));
  for (size_t knob = 0; knob < knobs.size(); ++knob) {
    if (design.knobs[knob] != knobs[knob].given) knobs[knob].apply(edit, design.knobs[knob]);
  }
  return edit.overlay;
}

// Pools that share no pods do not help each other, so each of them can lose its node in the same run.
std::vector<std::pair<std::string, Overlay>> Space::stresses(const Study& designed) const {
  const models::ClusterConfig& cluster = designed.scenario.cluster;
  const bool spare_master = cluster.control_plane.count >= 3 && !cluster.control_plane.machine.is_managed() &&
                            !takes_control_plane_nodes(designed.scenario);
  std::vector<std::pair<std::string, Overlay>> all;
  const auto add = [&](std::string name, ScenarioEdit& edit) {
    if (spare_master) edit.set({"cluster", "control_plane", "count"}, cluster.control_plane.count - 1);
    all.emplace_back(std::move(name), edit.overlay);
  };
  for (size_t turn = 0; study.sizing.wants_headroom() && !cluster.placer.single_node; ++turn) {
    ScenarioEdit edit(designed);
    std::vector<size_t> seen(pools.size());
    models::Names names;
    for (size_t pool = 0; pool < pools.size(); ++pool) {
      if (!pools[pool].has_pods || seen[pools[pool].family]++ != turn) continue;
      // Disks stay where they are, so each zone that users are tied to needs a spare of its own.
      edit.remove_nodes(pool, [&](int /*nodes*/) { return zones_tied(pool); });
      names.push_back(cluster.pools[pool].name);
    }
    if (names.empty()) break;
    if (spare_master) names.emplace_back("the control plane");
    add(fmt::format("a node lost in {}", fmt::join(names, " and in ")), edit);
  }
  // The first zone has the most nodes, so it stands for any other that the same pools are in.
  const bool alike =
      std::ranges::all_of(cluster.pools, [&](const auto& pool) { return pool.zones.size() == cluster.zones.size(); });
  for (size_t zone = 0; study.sizing.lose_zone && zone < (alike ? 1 : cluster.zones.size()); ++zone) {
    ScenarioEdit edit(designed);
    for (size_t pool = 0; pool < pools.size(); ++pool) {
      const auto zones = static_cast<int>(cluster.pools[pool].zones.size());
      if (cluster.pools[pool].is_in(zone))
        edit.remove_nodes(pool, [&](int nodes) { return (nodes + zones - 1) / zones; });
    }
    add(fmt::format("zone {} lost", cluster.zones[zone]), edit);
  }
  return all;
}

}  // namespace analysis
