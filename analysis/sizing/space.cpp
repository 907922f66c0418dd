// What there is to choose among, and how much of it could be needed.
#include "analysis/sizing/space.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/sizing/size.hpp"
#include "models/world/month.hpp"

namespace analysis {
namespace {

int rounded_up(double nodes) {
  return static_cast<int>(std::min(std::ceil(nodes - 1e-9), 1.0 * ScenarioEdit::most_nodes));
}

std::vector<Strategy> strategies_for(const Study& study, const models::PoolConfig& pool, bool listed_types) {
  const models::PlacerRules& placer = study.scenario.cluster.placer;
  std::vector<Strategy> strategies = study.sizing.strategies;
  // No autoscaler adds to someone's own hardware, and on plain servers nothing waits, so nothing brings a node.
  const bool own_hardware = pool.min == pool.max && pool.machine.type.empty() && !listed_types;
  if (!placer.reserves || (strategies.empty() && (own_hardware || !placer.kubernetes))) return {Strategy::fixed};
  if (strategies.empty()) {
    strategies = {Strategy::fixed, Strategy::placeholders};
    if (!native_name(study, {"cluster", "pools", pool.name, "schedule"}).empty())
      strategies.push_back(Strategy::prewarm);
  }
  if (!placer.kubernetes) std::ranges::replace(strategies, Strategy::placeholders, Strategy::prewarm);
  // Karpenter has no minimum to raise.
  if (study.scenario.autoscaling.kind == models::AutoscalingConfig::Kind::karpenter)
    std::ranges::replace(strategies, Strategy::prewarm, Strategy::placeholders);
  std::ranges::sort(strategies);
  strategies.erase(std::ranges::unique(strategies).begin(), strategies.end());
  return strategies;
}

bool share_pods(const models::Scenario& scenario, size_t a, size_t b) {
  const models::ClusterConfig& cluster = scenario.cluster;
  const auto fits_both = [&](const models::PodSpec& spec) { return cluster.holds(a, spec) && cluster.holds(b, spec); };
  return std::ranges::any_of(models::Capacity(scenario).notebooks_for(a),
                             [&](const auto& notebook) { return fits_both(notebook.profile->spec); }) ||
         std::ranges::any_of(scenario.workloads.replica_sets(), [&](const auto* set) { return fits_both(set->pod); });
}

// No number of nodes mends a disk that a notebook's image fills.
void check_disk(const models::Scenario& scenario, size_t pool) {
  const models::PoolConfig& config = scenario.cluster.pools[pool];
  const sim::Bytes room = config.disk * models::pods_evicted_from - scenario.cluster.nodes.system_disk;
  for (const models::Capacity::Notebook& notebook : models::Capacity(scenario).notebooks_for(pool)) {
    for (const models::Container& container : notebook.profile->spec.containers) {
      if (!scenario.cluster.placer.kubernetes || !container.image || scenario.images[*container.image].size <= room)
        continue;
      throw io::InputError(
          fmt::format("cluster.pools.{}.disk: image {} does not fit, so its notebooks would be evicted; give the pool "
                      "a larger disk",
                      config.name, scenario.images[*container.image].name));
    }
  }
}

models::Scenario slow_scenario(const Study& study) {
  models::Draw draw;
  for (const models::Parameter& row : study.parameters.rows) {
    if (row.range && row.spec.rules.doubt.basis != nullptr)
      draw.factors[row.key] = row.range->factor_at(more_is_slower(row) ? 0.9 : 0.1);
  }
  return Study::load(study.name, study.layers, &draw).scenario;
}

}  // namespace

bool more_is_slower(const models::Parameter& row) { return row.unit != models::Unit::bandwidth; }

Space::Space(Study of)
    : study(std::move(of)), main_pool(pool_to_size(study)), knobs(knobs_of(study)), slow_(slow_scenario(study)) {
  const models::Scenario& scenario = study.scenario;
  const models::Capacity capacity(scenario);
  bool has_floor = false;
  for (const models::PoolConfig& config : scenario.cluster.pools) {
    const size_t index = pools.size();
    const bool is_main = index == main_pool;
    const auto notebooks = capacity.notebooks_for(index);
    const bool switched_off = config.most == 0 && std::ranges::all_of(notebooks, [&](const auto& one) {
                                return capacity.home_of(one.profile->spec).has_value();
                              });
    const bool has_load = !notebooks.empty() || capacity.workloads_in(index) > 0;
    const auto demand = capacity.demand(index, config.room());
    PoolSpace& pool = pools.emplace_back(PoolSpace{
        .strategies = {Strategy::given}, .types = {{config.machine, demand ? demand->standing : 0}}, .family = index});
    pool.has_pods = !switched_off && (has_load || pool.types.front().nodes_for_all > 0);
    if (is_main || (has_load && !switched_off && !study.sizing.pool)) {
      pool.has_pods = true;
      pool.strategies = strategies_for(study, config, is_main && !study.sizing.node_types.empty());
      pool.types = node_choices(study, index, is_main);
      pool.windows = windows_of(scenario, index);
      pool.fewest = is_main ? study.sizing.min_nodes : 0;
    }
    for (const models::Capacity::Notebook& notebook : notebooks) {
      for (const models::Container& container : notebook.profile->spec.containers) {
        if (container.image && std::ranges::count(pool.images, *container.image) == 0)
          pool.images.push_back(*container.image);
      }
    }
    if (!pool.is_given()) check_disk(scenario, index);
    for (size_t other = index; other-- > 0;) {
      if (share_pods(scenario, index, other)) pool.family = pools[other].family;
    }
    has_floor |= pool.is_given() && config.taints.empty() && config.min > 0;
  }
  // The cluster's own pods, such as DNS, need a node that is always there.
  if (!has_floor && !pools[main_pool].is_given()) {
    const auto is_open = [&](const PoolSpace& pool) {
      const models::PoolConfig& config = scenario.cluster.pools[&pool - pools.data()];
      return !pool.is_given() && config.taints.empty() && config.machine.gpus == 0;
    };
    const auto open = is_open(pools[main_pool]) ? pools.begin() + static_cast<ptrdiff_t>(main_pool)
                                                : std::ranges::find_if(pools, is_open);
    const bool any_stays = std::ranges::any_of(pools, [&](const PoolSpace& pool) {
      return pool.is_given() && scenario.cluster.pools[&pool - pools.data()].min > 0;
    });
    if (open != pools.end() && !any_stays) open->floor = fewest_workers(study);
  }
  control_planes = control_plane_choices(study, 0);
  // The survey uses the cheapest machine, or the largest where nothing keeps sessions apart.
  for (PoolSpace& pool : pools) {
    const auto price = [](const NodeType& type) { return ranking_price(type.machine) * (type.nodes_for_all + 1); };
    std::ranges::stable_sort(pool.types, {}, [&](const NodeType& type) {
      return scenario.cluster.placer.reserves ? price(type) : type.nodes_for_all;
    });
  }
}

Overlay Space::survey() const {
  ScenarioEdit edit(study);
  for (size_t index = 0; index < pools.size(); ++index) {
    const NodeType& type = pools[index].types.front();
    if (pools[index].is_given()) continue;
    edit.set_machine(index, type.machine);
    edit.fix_pool(index, study.scenario.cluster.placer.single_node ? 1 : rounded_up(1.25 * type.nodes_for_all + 2));
  }
  if (control_planes.size() > 1) edit.set_control_plane(control_planes.back());
  for (const Knob& knob : knobs) knob.apply(edit, knob.takes_nodes ? knob.given : knob.most);
  edit.remove({"cluster", "quota"});
  edit.remove({"autoscaling", "placeholders"});
  return edit.overlay;
}

void Space::learn(const std::vector<Replication>& surveyed) {
  const models::MonthPlan plan(study.scenario);
  std::vector<double> filled(pools.size());  // the share of nodes_for_all, by family
  std::vector<double> hours(pools.size());
  for (const Replication& run : surveyed) {
    std::vector<double> shares(pools.size());
    for (size_t index = 0; index < pools.size(); ++index) {
      const double all = std::max(pools[index].types.front().nodes_for_all, 1e-9);
      shares[pools[index].family] += run.pools[index].peak_filled / all;
      hours[pools[index].family] +=
          run.pools[index].filled_hours / all * plan.runs / static_cast<double>(surveyed.size());
    }
    std::ranges::transform(filled, shares, filled.begin(), std::ranges::max);
  }
  std::vector<int> needs;
  for (PoolSpace& pool : pools) {
    // Where the survey's users never got in, it shows no need.
    const double share = filled[pool.family] > 0 ? filled[pool.family] : 1;
    for (NodeType& type : pool.types) type.need = type.nodes_for_all * (pool.is_given() ? 1 : share);
    needs.push_back(pool.is_given()               ? study.scenario.cluster.pools[needs.size()].initial
                    : pool.family == needs.size() ? rounded_up(pool.types.front().need)
                                                  : 0);
  }
  for (size_t index = 0; index < pools.size(); ++index) set_bounds(index, needs);
  for (size_t index = 0; index < pools.size(); ++index) shortlist(index, hours[pools[index].family]);
  control_planes = control_plane_choices(study, workers());
}

int Space::workers() const {
  int nodes = 0;
  for (size_t index = 0; index < pools.size(); ++index) {
    const PoolSpace& pool = pools[index];
    nodes += pool.is_given() ? study.scenario.cluster.pools[index].min
                             : std::max(pool.fewest, pool.family == index ? rounded_up(pool.types.front().need) : 0);
  }
  return nodes;
}

// Under a quota, what the pools do not need is shared among them evenly.
void Space::set_bounds(size_t pool, const std::vector<int>& others) {
  const models::ClusterConfig& cluster = study.scenario.cluster;
  std::vector<models::PoolConfig> configs = cluster.pools;
  for (size_t index = 0; index < pools.size(); ++index) {
    if (!pools[index].is_given()) configs[index].machine = pools[index].types.front().machine;
    configs[index].machine.addresses = cluster.pools[index].machine.addresses;
  }
  models::CloudQuota quota = cluster.quota;
  int most = cluster.placer.single_node ? 1
             : pool == main_pool        ? study.sizing.max_nodes.value_or(ScenarioEdit::most_nodes)
                                        : ScenarioEdit::most_nodes;
  for (const Objective& objective : study.objectives) {
    const auto limit =
        static_cast<int>(std::min(objective.strict ? std::ceil(objective.limit) - 1 : objective.limit, 1e6));
    if (objective.at_most && objective.metric == "nodes.peak")
      quota.nodes = std::min(quota.nodes.value_or(limit), limit);
    if (objective.at_most && objective.metric == "pools." + configs[pool].name + ".nodes.peak")
      most = std::min(most, limit);
  }
  const auto sharers = std::ranges::count_if(
      pools, [&](const PoolSpace& other) { return !other.is_given() && &other == &pools[other.family]; });
  for (NodeType& type : pools[pool].types) {
    models::Machine machine = type.machine;
    machine.addresses =
        cluster.nodes.pods_by_eni && machine.eni_pods ? *machine.eni_pods + 2 : configs[pool].machine.addresses;
    const int room = quota.room_for(machine, configs, [&](size_t i) {
      return i == pool || (!pools[i].is_given() && pools[i].family == pools[pool].family) ? 0 : others[i];
    });
    const int need = std::min(rounded_up(type.need), room);
    type.most = std::max(
        std::min(most, need + static_cast<int>((room - need + sharers - 1) / std::max<ptrdiff_t>(sharers, 1))), 0);
    type.most_alone = std::min(most, quota.room_for(machine, configs, [&](size_t i) {
      return i == pool ? 0 : pools[i].is_given() ? configs[i].min : pools[i].floor;
    }));
  }
}

// Keeps the machines that are likeliest to be cheapest, by arithmetic: as a fixed pool, and as one that scales.
void Space::shortlist(size_t pool, double filled_hours) {
  constexpr size_t kept_of_each = 3;
  PoolSpace& space = pools[pool];
  std::vector<NodeType>& types = space.types;
  const double month = models::one_month / sim::hours(1);
  const int spare = study.sizing.wants_headroom() && !study.scenario.cluster.placer.single_node ? 1 : 0;
  const auto too_few = [&](const NodeType& type) {
    return std::max(type.need + spare - type.most, 0.0) / std::max(type.need, 1e-9);
  };
  const auto fixed = [&](const NodeType& type) {
    return std::pair(too_few(type),
                     ranking_price(type.machine) * std::max(rounded_up(type.need) + spare, space.fewest));
  };
  const auto scaling = [&](const NodeType& type) {
    // While it is in use, about one node is spare or part full.
    const double busy = std::min(type.need > 0 ? 2 * filled_hours * type.nodes_for_all / type.need : 0, month);
    return std::pair(too_few(type), ranking_price(type.machine) * (space.floor * (month - busy) + busy +
                                                                   1.3 * filled_hours * type.nodes_for_all));
  };
  const bool scales = space.strategies.back() != Strategy::fixed;
  std::ranges::stable_sort(types, {}, fixed);
  if (space.is_given() || (pool == main_pool && !study.sizing.node_types.empty())) return;

  // Machines of one shape behave almost alike, so only the cheapest of each competes.
  std::vector<NodeType> shapes;
  const std::string& own = study.scenario.cluster.pools[pool].machine.type;
  for (const NodeType& type : types) {
    const auto alike = [&](const NodeType& other) {
      return other.machine.cpu.value == type.machine.cpu.value &&
             other.machine.memory.value == type.machine.memory.value && other.nodes_for_all == type.nodes_for_all;
    };
    if (std::ranges::none_of(shapes, alike)) shapes.push_back(type);
  }
  // Without seats to count, only a run shows what a machine carries.
  const bool crowds = std::ranges::any_of(
      study.scenario.groups, [](const auto& group) { return group.usage.uses_cpu() || group.usage.uses_memory(); });
  types.clear();
  const auto keep = [&](size_t count) {
    for (size_t rank = 0; rank < shapes.size(); ++rank) {
      const models::Machine& machine = shapes[rank].machine;
      const auto same_ratio = [&](const NodeType& other) {
        return other.machine.memory.value / other.machine.cpu.value == machine.memory.value / machine.cpu.value;
      };
      const bool wanted = rank < count || machine.type == own || !study.scenario.cluster.placer.reserves ||
                          (crowds && std::ranges::none_of(types, same_ratio));
      if (wanted &&
          std::ranges::none_of(types, [&](const NodeType& kept) { return kept.machine.type == machine.type; }))
        types.push_back(shapes[rank]);
    }
  };
  keep(scales ? 2 : 2 * kept_of_each);
  std::ranges::stable_sort(shapes, {}, scaling);
  if (scales) keep(kept_of_each);
}

int Space::most_of(const NodeType& type, Strategy strategy) const {
  return take_turns && (strategy == Strategy::prewarm || strategy == Strategy::placeholders) ? type.most_alone
                                                                                             : type.most;
}

int Space::zones_tied(size_t pool) const {
  const models::ClusterConfig& cluster = study.scenario.cluster;
  const bool tied = cluster.volumes.ties_users && !pools[pool].is_given() &&
                    study.scenario.platform.pod.home == models::NotebookPodConfig::Home::volume;
  return tied ? static_cast<int>(cluster.pools[pool].zones.size()) : 1;
}

PoolDesign Space::upper_bound(size_t pool, size_t type, Strategy strategy) const {
  const PoolSpace& space = pools[pool];
  const NodeType& node = space.types[type];
  // Without reservations a node's load is only known on average, and a lost zone takes up to half of the nodes.
  const bool swings =
      !study.scenario.cluster.placer.reserves || study.sizing.lose_zone || !study.scenario.events.empty();
  const auto ample = [&](double nodes) {
    return std::min(rounded_up((swings ? 2.25 : 1.25) * growth * nodes + 2 * zones_tied(pool)),
                    most_of(node, strategy));
  };
  PoolDesign design{type,
                    strategy,
                    std::max(ample(node.need), std::min(space.fewest, node.most)),
                    {},
                    PoolDesign::lead_factors.size() - 1,
                    PoolDesign::quarters};
  if (strategy == Strategy::given) {
    const int own = study.scenario.cluster.pools[pool].max;
    design.base = space.has_pods ? std::max(std::min(rounded_up(2 * growth * node.need + 1), node.most) - own, 0) : 0;
  }
  if (strategy != Strategy::prewarm && strategy != Strategy::placeholders) return design;
  if (take_turns) design.base = strategy == Strategy::prewarm ? space.floor : 0;
  for (const Window& window : space.windows) {
    const bool for_users = node.per_session > 0 && study.scenario.workloads.submissions().empty();
    design.warm.push_back(ample(strategy == Strategy::placeholders && for_users
                                    ? std::min(window.sessions * node.per_session, node.need)
                                    : node.need));
  }
  return design;
}

Design Space::upper_bound() const {
  Design design{.control_plane = static_cast<int>(control_planes.size()) - 1};
  for (size_t pool = 0; pool < pools.size(); ++pool)
    design.pools.push_back(upper_bound(pool, 0, pools[pool].is_given() ? Strategy::given : Strategy::fixed));
  for (const Knob& knob : knobs) design.knobs.push_back(knob.given > 0 ? knob.most * growth : knob.most);
  return design;
}

// An autoscaler's maximum costs nothing while it is unused, so it leaves room for half as many again.
int Space::max_of(size_t pool, const PoolDesign& design) const {
  if (design.strategy == Strategy::fixed) return design.base;
  const NodeType& type = pools[pool].types[design.type];
  const int warm = std::max(design.base, design.warm.empty() ? 0 : std::ranges::max(design.warm));
  const int nodes = rounded_up(1.5 * growth * type.need + 2 * zones_tied(pool)) +
                    (design.strategy == Strategy::placeholders ? warm : 0);
  return std::min(std::max({nodes, warm, pools[pool].fewest}), most_of(type, design.strategy));
}

// Nodes that are there when the run starts are never late in it, so their lead is not lowered.
sim::Duration Space::lead_of(size_t pool, const PoolDesign& design, const Window& window, int nodes) const {
  const std::vector<size_t>& pulled = slow_.cluster.pools[pool].pre_pulled;
  const sim::Duration usual =
      models::lead_time(slow_.cluster, pool, nodes, slow_.images,
                        pulled.size() > pools[pool].images.size() ? pulled : pools[pool].images);
  const sim::Duration chosen = sim::minutes(std::ceil(usual / sim::minutes(1) * PoolDesign::lead_factors[design.lead]));
  return chosen >= sim::minutes(window.from) ? std::max(usual, sim::minutes(window.from)) : chosen;
}

}  // namespace analysis
