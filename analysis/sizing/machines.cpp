#include "analysis/sizing/machines.hpp"

#include <numeric>

#include "analysis/study/load.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

using models::Machine;
using models::Path;
using models::Scenario;
constexpr int most_nodes = 20000;

// A kind of notebook, and its share of all that users start.
struct Notebook {
  const models::PodSpec* spec;
  double share;
  const models::UsageConfig* usage;
};

bool holds(const Scenario& scenario, size_t pool, const models::PodSpec& spec) {
  return spec.allowed_pools[pool] && spec.requests.fits_in(scenario.cluster.pools[pool].room());
}

// Those that it holds now, and those that may run there and that no pool holds.
std::vector<Notebook> notebooks_for(const Scenario& scenario, size_t pool) {
  std::vector<Notebook> notebooks;
  const double sessions = sessions_of(scenario);
  for (const models::GroupConfig& group : scenario.groups) {
    double weights = 0;
    for (const models::ProfileConfig& profile : group.profiles) weights += profile.weight;
    for (const models::ProfileConfig& profile : group.profiles) {
      bool housed = false;
      for (size_t i = 0; i < scenario.cluster.pools.size(); ++i)
        housed |= scenario.cluster.pools[i].max > 0 && holds(scenario, i, profile.spec);
      if (group.count > 0 && (holds(scenario, pool, profile.spec) || (!housed && profile.spec.allowed_pools[pool])))
        notebooks.push_back(
            {&profile.spec, profile.weight / weights * group.count * group.sessions / sessions, &group.usage});
    }
  }
  return notebooks;
}

// Where nothing is reserved: the nodes that a session takes on average, by the resource that runs out first.
double nodes_used_by_each(const std::vector<Notebook>& notebooks, const models::Resources& room) {
  sim::Cores cpu;
  sim::Bytes memory;
  for (const Notebook& notebook : notebooks) {
    cpu += mean_cpu_of(*notebook.usage) * notebook.share;
    memory += notebook.usage->memory.mean() * notebook.share;
  }
  return models::Resources::of(cpu, memory, 0, 1).largest_share_of(room);
}

struct WorkloadPods {
  models::Resources each;
  int count;
};

// For each workload that may run in the pool, the sets of pods that it can have at one time. These only say where
// the search starts: every replica up to the maximum, or every run in the same step.
std::vector<std::vector<WorkloadPods>> workload_pods(const models::WorkloadsConfig& workloads, size_t pool) {
  std::vector<std::vector<WorkloadPods>> all;
  for (const models::ReplicaConfig* set : workloads.replica_sets()) {
    if (set->pod.allowed_pools[pool])
      all.push_back({{set->pod.requests, set->autoscaler ? set->autoscaler->spec.max : set->replicas}});
  }
  for (const models::PipelineConfig& pipeline : workloads.pipelines) {
    std::vector<WorkloadPods> steps;
    for (const models::PipelineStep& step : pipeline.steps) {
      if (!step.pod.allowed_pools[pool]) continue;
      const models::Resources& asked = step.pod.requests;
      steps.push_back({models::Resources::of(std::max(asked.cpu(), std::min(step.work.cpu, sim::Cores{1})),
                                             std::max(asked.memory(), step.work.memory.mean()),
                                             static_cast<int>(asked[models::Resource::gpus]), 1),
                       pipeline.submissions.count});
    }
    if (!steps.empty()) all.push_back(std::move(steps));
  }
  return all;
}

std::vector<Path> overrides_at(const Study& study, const Path& machine) {
  std::vector<Path> found;
  for (const Path& key :
       {Path{"cpu"}, {"memory"}, {"gpus"}, {"price"}, {"allocatable", "cpu"}, {"allocatable", "memory"}}) {
    Path path = machine;
    path.insert(path.end(), key.begin(), key.end());
    const models::Parameter* row = study.parameters.find(models::join_key(path));
    if (row != nullptr && !row->value.is_null()) found.push_back(path);
  }
  return found;
}

// The catalogue says nothing about what a machine like this one costs in other sizes.
bool is_custom(const Study& study, const Path& path, const Machine& machine) {
  return machine.type.empty() || !overrides_at(study, path).empty();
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

// Nodes that exist at the start are not held to the quota by the model, so a design must be.
int allowed_nodes(const Study& study, size_t pool, const Machine& machine) {
  const models::ClusterConfig& cluster = study.scenario.cluster;
  double most = cluster.hosts.is_single_server() ? 1 : study.sizing.max_nodes.value_or(most_nodes);
  const auto limit = [&](double quota, double (*need)(const Machine&)) {
    for (size_t i = 0; i < cluster.pools.size(); ++i)
      quota -= i == pool ? 0 : cluster.pools[i].initial * need(cluster.pools[i].machine);
    if (need(machine) > 0) most = std::min(most, std::floor(quota / need(machine)));
  };
  if (cluster.quota.cpu) limit(cluster.quota.cpu->value, [](const Machine& each) { return each.cpu.value; });
  if (cluster.quota.gpus) limit(*cluster.quota.gpus, [](const Machine& each) { return 1.0 * each.gpus; });
  if (cluster.quota.nodes) limit(*cluster.quota.nodes, [](const Machine& /*each*/) { return 1.0; });
  return static_cast<int>(std::max(most, 0.0));
}

std::optional<NodeType> node_type_of(const Study& study, size_t pool, const Machine& machine) {
  const Scenario& scenario = study.scenario;
  const Path path{"cluster", "pools", scenario.cluster.pools[pool].name};
  Overlay overlay;
  set_machine(overlay, study, path, scenario.cluster.pools[pool].machine, machine);
  if (!scenario.cluster.hosts.is_single_server()) overlay.set({"cluster", "pools", path.back(), "max"}, most_nodes);
  models::Resources room;
  try {
    room = study.overlaid(overlay).scenario.cluster.pools[pool].room();
  } catch (const io::InputError&) {
    return std::nullopt;  // too small for the system's own pods
  }
  NodeType type{machine, 0, 0, allowed_nodes(study, pool, machine)};
  for (const Notebook& notebook : notebooks_for(scenario, pool)) {
    const auto seats = static_cast<double>(seats_in(room, notebook.spec->requests).count);
    if (seats == 0) return std::nullopt;
    type.per_user += notebook.share / seats;
  }
  if (!scenario.cluster.hosts.reserves()) type.per_user = nodes_used_by_each(notebooks_for(scenario, pool), room);
  const auto stand = [&](const models::PodSpec& spec, int count) {
    if (count > 0 && spec.allowed_pools[pool]) type.standing += count * spec.requests.largest_share_of(room);
  };
  stand(scenario.platform.per_user_pod, scenario.platform.pods_per_user * scenario.registered_users());
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    if (service.pod) stand(*service.pod, service.replicas);
  }
  for (const std::vector<WorkloadPods>& choices : workload_pods(scenario.workloads, pool)) {
    double most = 0;
    for (const WorkloadPods& pods : choices) {
      if (!pods.each.fits_in(room)) return std::nullopt;
      most = std::max(most, pods.count * pods.each.largest_share_of(room));
    }
    type.standing += most;
  }
  return type.most > 0 ? std::optional(type) : std::nullopt;
}

}  // namespace

double ranking_price(const Machine& machine) {
  constexpr double per_core = 0.048;  // of m6i, in the catalogue
  return machine.price.value_or(per_core * machine.cpu.value);
}

size_t pool_to_size(const Study& study) {
  std::vector<double> shares;
  for (const models::PoolConfig& pool : study.scenario.cluster.pools) {
    double share = 0;
    for (const Notebook& notebook : notebooks_for(study.scenario, shares.size())) share += notebook.share;
    if (study.scenario.registered_users() == 0)
      share = static_cast<double>(workload_pods(study.scenario.workloads, shares.size()).size());
    shares.push_back(pool.max > 0 ? share : share / 2);
  }
  const size_t pool = study.sizing.pool.value_or(std::ranges::max_element(shares) - shares.begin());
  if (pool < shares.size() && shares[pool] > 0) return pool;
  throw io::InputError(study.name + (study.sizing.pool ? ": sizing.pool: no notebook may run there; name another"
                                                       : ": cluster.pools: notebooks may run in none, so there is "
                                                         "nothing to size; check their taints and labels"));
}

bool is_managed(const Machine& control_plane) { return control_plane.provider == "managed"; }

std::vector<Machine> control_plane_choices(const Study& study) {
  const Machine& own = study.scenario.cluster.control_plane.machine;
  if (is_managed(own) || study.scenario.cluster.control_plane.count == 0) return {own};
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
    const bool gpus = std::ranges::any_of(notebooks_for(study.scenario, pool), [](const Notebook& notebook) {
      return notebook.spec->requests[models::Resource::gpus] > 0;
    });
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
  if (types.empty())
    types.push_back({machines.front(), 0, 0, std::min(1, allowed_nodes(study, pool, machines.front()))});
  return types;
}

std::vector<size_t> shortlist(const Study& study, size_t pool, const std::vector<NodeType>& types, double peak_users) {
  constexpr size_t by_pool = 4;
  constexpr size_t by_seat = 2;
  const int spare = study.sizing.headroom ? 1 : 0;
  const auto too_few = [&](size_t i) { return types[i].nodes_for(peak_users) + spare > types[i].most; };
  const auto pool_price = [&](size_t i) {
    return std::pair(too_few(i), (types[i].nodes_for(peak_users) + spare) * ranking_price(types[i].machine));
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
  if (!study.scenario.cluster.hosts.reserves()) return shapes;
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

void set_machine(Overlay& overlay, const Study& study, const Path& path, const Machine& from, const Machine& to) {
  const auto set = [&](const char* key, const std::string& text) {
    Path at = path;
    at.emplace_back(key);
    overlay.set(at, text);
  };
  if (!to.type.empty()) set("type", to.type);
  if (to.type == from.type && to.cpu.value == from.cpu.value) return;
  for (const Path& key : overrides_at(study, path)) overlay.remove(key);
  if (!to.type.empty()) return;
  set("cpu", write_value(to.cpu.value, models::Unit::cores));
  set("memory", write_value(to.memory.value, models::Unit::bytes));
}

}  // namespace analysis
