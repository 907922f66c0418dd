#include "analysis/sizing/machines.hpp"

#include <numeric>

#include "analysis/study/edit.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

using models::Machine;
using models::Path;
using Notebook = models::Capacity::Notebook;

// The catalogue says nothing about what a machine like this one costs in other sizes.
bool is_custom(const Study& study, const Path& path, const Machine& machine) {
  return machine.type.empty() || ScenarioEdit(study).overrides_machine(path);
}

std::vector<Machine> listed(const std::vector<size_t>& types, const Machine& own) {
  std::vector<Machine> machines;
  for (const size_t index : types) {
    const Machine& machine = models::machine_catalogue()[index];
    if (std::ranges::count(machines, machine.type, &Machine::type) == 0)
      machines.push_back(machine.type == own.type ? own : machine);
  }
  return machines;
}

// Beside the nodes that the other pools start with.
int allowed_nodes(const Study& study, size_t pool, const Machine& machine) {
  const models::ClusterConfig& cluster = study.scenario.cluster;
  const int in_quota = cluster.quota.room_for(machine, cluster.pools,
                                              [&](size_t i) { return i == pool ? 0 : cluster.pools[i].initial; });
  return std::min(in_quota, cluster.placer.single_node ? 1 : study.sizing.max_nodes.value_or(ScenarioEdit::most_nodes));
}

std::optional<NodeType> node_type_of(const Study& study, size_t pool, const Machine& machine) {
  ScenarioEdit edit(study);
  edit.set_machine(pool, machine);
  if (!study.scenario.cluster.placer.single_node) edit.set(edit.pool_key(pool, "max"), ScenarioEdit::most_nodes);
  models::Resources room;
  try {
    room = edit.applied().scenario.cluster.pools[pool].room();
  } catch (const io::InputError&) {
    return std::nullopt;  // too small for the system's own pods
  }
  const auto demand = models::Capacity(study.scenario).demand(pool, room);
  const int most = allowed_nodes(study, pool, machine);
  return demand && most > 0 ? std::optional(NodeType{machine, *demand, most}) : std::nullopt;
}

}  // namespace

double ranking_price(const Machine& machine) {
  constexpr double per_core = 0.048;  // of m6i, in the catalogue
  return machine.price.value_or(per_core * machine.cpu.value);
}

size_t pool_to_size(const Study& study) {
  const models::Capacity capacity(study.scenario);
  std::vector<double> shares;
  for (const models::PoolConfig& pool : study.scenario.cluster.pools) {
    double share = 0;
    for (const Notebook& notebook : capacity.notebooks_for(shares.size())) share += capacity.share_of_all(notebook);
    if (study.scenario.registered_users() == 0) share = static_cast<double>(capacity.workloads_in(shares.size()));
    shares.push_back(pool.max > 0 ? share : share / 2);
  }
  const size_t pool = study.sizing.pool.value_or(std::ranges::max_element(shares) - shares.begin());
  if (pool < shares.size() && shares[pool] > 0) return pool;
  throw io::InputError(study.name + (study.sizing.pool ? ": sizing.pool: no notebook may run there; name another"
                                                       : ": cluster.pools: notebooks may run in none, so there is "
                                                         "nothing to size; check their taints and labels"));
}

std::vector<Machine> control_plane_choices(const Study& study) {
  const Machine& own = study.scenario.cluster.control_plane.machine;
  if (own.is_managed() || study.scenario.cluster.control_plane.count == 0) return {own};
  std::vector<Machine> machines = listed(study.sizing.control_plane_types, own);
  if (machines.empty() && !is_custom(study, {"cluster", "control_plane"}, own)) {
    // Its memory is not simulated, so the floor is OpenShift's smallest recommendation.
    std::ranges::copy_if(models::machine_catalogue(), std::back_inserter(machines), [&](const Machine& machine) {
      return machine.family == own.family && machine.cpu.value >= 4 && machine.memory >= sim::gibibytes(16);
    });
  } else if (machines.empty() && own.type.empty() && !own.price) {
    for (const double cores : {4, 8, 16, 32, 64}) {
      machines.push_back(cores == own.cpu.value ? own : Machine{.cpu = {cores}, .memory = sim::gibibytes(4 * cores)});
    }
  }
  if (machines.empty()) return {own};
  std::ranges::sort(machines, {}, [](const Machine& machine) {
    return std::tuple(machine.cpu.value, ranking_price(machine), machine.type);
  });
  // Only CPUs matter to the model, so one that costs no less than a larger one is of no use.
  std::vector<Machine> ladder;
  for (const Machine& machine : machines) {
    if (!ladder.empty() && ladder.back().cpu.value == machine.cpu.value) continue;
    std::erase_if(ladder, [&](const Machine& smaller) { return ranking_price(smaller) >= ranking_price(machine); });
    ladder.push_back(machine);
  }
  return ladder;
}

std::vector<NodeType> node_choices(const Study& study, size_t pool) {
  const models::PoolConfig& config = study.scenario.cluster.pools[pool];
  const Machine& own = config.machine;
  std::vector<Machine> machines = listed(study.sizing.node_types, own);
  if (machines.empty()) machines = {own};
  if (study.sizing.node_types.empty() && !is_custom(study, {"cluster", "pools", config.name}, own)) {
    const bool gpus = std::ranges::any_of(
        models::Capacity(study.scenario).notebooks_for(pool),
        [](const Notebook& notebook) { return notebook.profile->spec.requests[models::Resource::gpus] > 0; });
    // A request names no GPU model, so the family stays.
    std::ranges::copy_if(models::machine_catalogue(), std::back_inserter(machines), [&](const Machine& machine) {
      return machine.type != own.type && machine.provider == own.provider &&
             (gpus && own.gpus > 0 ? machine.family == own.family : (machine.gpus > 0) == gpus);
    });
  }
  std::vector<NodeType> types;
  for (const Machine& machine : machines) {
    if (auto type = node_type_of(study, pool, machine)) types.push_back(std::move(*type));
  }
  if (types.empty()) types.push_back({machines.front(), {}, std::min(1, allowed_nodes(study, pool, machines.front()))});
  return types;
}

std::vector<size_t> shortlist(const Study& study, size_t pool, const std::vector<NodeType>& types, double peak_users) {
  constexpr size_t by_pool = 4;
  constexpr size_t by_seat = 2;
  const int spare = study.sizing.wants_headroom() ? 1 : 0;
  const auto too_few = [&](size_t i) { return types[i].demand.nodes_for(peak_users) + spare > types[i].most; };
  const auto pool_price = [&](size_t i) {
    return std::pair(too_few(i), (types[i].demand.nodes_for(peak_users) + spare) * ranking_price(types[i].machine));
  };
  std::vector<size_t> order(types.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, pool_price);
  if (!study.sizing.node_types.empty()) return order;

  // Machines of one shape behave almost alike, so only the cheapest of each competes.
  std::vector<size_t> shapes;
  for (const size_t i : order) {
    const auto alike = [&](size_t j) {
      return types[j].machine.cpu.value == types[i].machine.cpu.value && types[j].per_user == types[i].per_user &&
             types[j].machine.memory.value == types[i].machine.memory.value;
    };
    if (std::ranges::none_of(shapes, alike)) shapes.push_back(i);
  }
  // Without seats to count, only a run shows what a machine carries.
  if (!study.scenario.cluster.placer.reserves) return shapes;
  std::vector<size_t> chosen(shapes.begin(), shapes.begin() + std::min<ptrdiff_t>(by_pool, std::ssize(shapes)));
  // An autoscaled pool seldom runs its spare node, so there the price of a seat matters more.
  std::ranges::stable_sort(shapes, {}, [&](size_t i) { return std::pair(too_few(i), types[i].price_per_user()); });
  const bool crowding = std::ranges::any_of(
      study.scenario.groups, [](const auto& group) { return group.usage.uses_cpu() || group.usage.uses_memory(); });
  std::vector<double> ratios;
  for (size_t rank = 0; rank < shapes.size(); ++rank) {
    const Machine& machine = types[shapes[rank]].machine;
    const double ratio = machine.memory.value / machine.cpu.value;
    const bool new_ratio = std::ranges::count(ratios, ratio) == 0;
    ratios.push_back(ratio);
    if (rank < by_seat || (crowding && new_ratio)) chosen.push_back(shapes[rank]);
  }
  const std::string& own = study.scenario.cluster.pools[pool].machine.type;
  std::erase_if(order, [&](size_t i) { return std::ranges::count(chosen, i) == 0 && types[i].machine.type != own; });
  return order;
}

}  // namespace analysis
