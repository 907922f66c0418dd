#include "analysis/sizing/space.hpp"

#include <fmt/core.h>

#include "analysis/study/edit.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

constexpr const char* placeholders_name = "warm-nodes";

std::string machine_text(const models::Machine& machine) {
  if (!machine.type.empty()) return machine.type;
  return models::show_machine(machine.cpu.value, machine.memory.value);
}

std::string control_plane_text(const models::ControlPlaneConfig& config) {
  if (config.count == 0) return "none";
  return config.machine.is_managed() ? "managed" : fmt::format("{} x {}", config.count, machine_text(config.machine));
}

void set_bounds(ScenarioEdit& edit, const Space& space, const Design& design) {
  const models::Scenario& scenario = space.study.scenario;
  const models::PoolConfig& pool = space.own_pool();
  const auto key = [&](const char* name) { return edit.pool_key(space.pool, name); };
  const int floor = std::min(pool.min, 1);
  edit.set_range(space.pool, design.strategy == Strategy::fixed ? design.nodes : floor, design.nodes);
  for (const models::PlaceholderConfig& own : scenario.autoscaling.placeholders) {
    if (own.spec.allowed_pools[space.pool]) edit.remove({"autoscaling", "placeholders", own.name});
  }
  if (design.strategy == Strategy::fixed || design.warm == 0) return;

  const sim::Duration lead = lead_time(scenario, space.pool, design.warm);
  if (design.strategy == Strategy::prewarm) {
    const int warm = std::max(design.warm, floor);
    const Warming warming = plan_warming(scenario, design.strategy, lead, warm, floor);
    if (warming.schedule.is_null()) return edit.set(key("min"), warm);
    if (warming.at_start) edit.set(key("initial"), warm);
    return edit.set(key("schedule"), warming.schedule);
  }
  // Each fills a node. Small ones leave room on a new node, and users land there before it has the image.
  const Warming warming = plan_warming(scenario, design.strategy, lead, design.warm, 0);
  const auto set = [&](const char* name, auto value) {
    edit.set({"autoscaling", "placeholders", placeholders_name, name}, std::move(value));
  };
  set("fills", pool.name);
  set("count", warming.at_start ? design.warm : 0);
  set("schedule", warming.schedule);
}

void set_pulls(ScenarioEdit& edit, const Space& space, const Design& design) {
  const models::PoolConfig& pool = space.own_pool();
  const bool fixed = design.strategy == Strategy::fixed;
  // Nodes that stay have the image from earlier users. Nodes started for a rush have it only if it is pre-pulled.
  if (fixed ? pool.warm : design.warm == 0) return;
  const bool pre_pulled = space.study.sizing.pre_pull || space.study.scenario.cluster.pulls.pre_puller;
  if (pre_pulled) edit.set({"cluster", "pulls", "pre_puller"}, "true");
  if (pre_pulled != pool.warm) edit.set(edit.pool_key(space.pool, "warm"), pre_pulled ? "true" : "false");
}

}  // namespace

Space::Space(Study of)
    : study(std::move(of)),
      pool(pool_to_size(study)),
      control_planes(control_plane_choices(study)),
      node_types(node_choices(study, pool)),
      strategies(study.sizing.strategies) {
  // Such a pool is someone's own hardware, which no autoscaler can add to.
  const bool owned =
      own_pool().min == own_pool().max && own_pool().machine.type.empty() && study.sizing.node_types.empty();
  // Nodes are warmed ahead of users, so with none there is nothing to time that by.
  const bool kubernetes = study.scenario.cluster.placer.kubernetes;
  if (!study.scenario.cluster.placer.reserves) strategies.clear();  // nothing waits, so nothing brings a node
  if (strategies.empty() && (owned || !kubernetes || study.scenario.registered_users() == 0))
    strategies.assign(1, Strategy::fixed);
  if (strategies.empty()) strategies = {Strategy::fixed, Strategy::placeholders, Strategy::prewarm};
  std::ranges::sort(strategies);
}

Overlay Space::overlay_of(const Design& design) const {
  ScenarioEdit edit(study, design.tuning);
  const bool given = design.strategy == Strategy::given;
  if (!given) {
    const models::Machine& own = study.scenario.cluster.control_plane.machine;
    if (!own.is_managed() && study.scenario.cluster.control_plane.count > 0)
      edit.set_control_plane(control_planes[design.control_plane]);
    edit.set_machine(pool, node_types[design.node_type].machine);
    set_bounds(edit, *this, design);
    set_pulls(edit, *this, design);
  }
  const bool autoscaled = given ? own_pool().min < own_pool().max : design.strategy != Strategy::fixed;
  if (autoscaled && study.sizing.protect_sessions) edit.set({"platform", "pod", "do_not_disrupt"}, "true");
  return edit.overlay;
}

DesignFacts Space::facts_of(const Design& design, const Study& designed) const {
  const models::Scenario& scenario = designed.scenario;
  const models::ControlPlaneConfig& control = scenario.cluster.control_plane;
  const models::PoolConfig& config = scenario.cluster.pools[pool];
  const bool warmed = design.strategy == Strategy::prewarm || design.strategy == Strategy::placeholders;
  const int warm = warmed ? design.warm : nodes_at_start(scenario, pool);
  const sim::Duration lead = lead_time(study.scenario, pool, warm);
  DesignFacts facts{control_plane_text(control),
                    config.name,
                    machine_text(config.machine),
                    static_cast<int>(models::Capacity(scenario).seats(pool).value_or(models::Seats{}).count),
                    config.min,
                    config.max,
                    warmed && warm == 0 ? "autoscaled" : name_of(design.strategy),
                    warm,
                    warm > 0 ? lead.value : 0};
  const std::string when = warming_times(scenario, design.strategy, lead);
  std::string brief;
  if (control.count == 0 && config.min == config.max) {
    facts.warming = "Its machines stay on.";
  } else if (warm == 0) {
    facts.warming = "No pre-warming is needed: the autoscaler adds nodes as users come.";
  } else if (design.strategy == Strategy::placeholders) {
    facts.warming = fmt::format("Run {}, each the size of a node, {}.", io::counted(warm, "placeholder"), when);
    brief = ", " + io::counted(warm, "node-sized placeholder");
  } else if (design.strategy == Strategy::prewarm) {
    facts.warming = fmt::format("Raise the pool's minimum to {} {}.", io::counted(warm, "node"), when);
    brief = fmt::format(", {} pre-warmed", warm);
  } else {
    facts.warming = fmt::format("Have {} running {}.", io::counted(warm, "node"), when);
    if (warm > config.min) brief = fmt::format(", {} at the start", warm);
  }
  const std::string nodes =
      config.min == config.max ? std::to_string(config.max) : fmt::format("{} to {}", config.min, config.max);
  facts.workers = fmt::format("{} x {}{}", nodes, facts.node_type, brief);
  facts.text = facts.workers + (control.count > 0 ? "; control plane " + facts.control_plane : "");
  return facts;
}

std::vector<int> warm_levels(int nodes) {
  std::vector<int> levels;
  for (int level = 0; level < nodes; level += std::clamp(level / 10, 1, std::max(1, nodes / 20)))
    levels.push_back(level);
  levels.push_back(nodes);
  return levels;
}

int nodes_at_start(const models::Scenario& scenario, size_t pool) {
  const models::PoolConfig& config = scenario.cluster.pools[pool];
  double held = 0;
  for (const models::PlaceholderConfig& placeholder : scenario.autoscaling.placeholders) {
    const auto each = static_cast<double>(seats_in(config.room(), placeholder.spec.requests).count);
    if (placeholder.spec.allowed_pools[pool] && each > 0) held += placeholder.count / each;
  }
  return std::clamp(static_cast<int>(std::ceil(held)), config.initial, config.max);
}

}  // namespace analysis
