#include "analysis/sizing/machines.hpp"

#include <algorithm>

#include "analysis/sizing/size.hpp"
#include "analysis/study/edit.hpp"
#include "io/embedded.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Machine;
using models::Path;
using Notebook = models::Capacity::Notebook;

// The catalogue says nothing about what a machine like this one costs in other sizes.
bool is_custom(const Study& study, const Path& path, const Machine& machine) {
  return machine.type.empty() || ScenarioEdit(study).overrides_machine(path);
}

std::vector<Machine> priced(std::vector<Machine> machines, const Study& study, const Machine& own) {
  for (Machine& machine : machines) {
    study.scenario.cluster.prices.price(machine);
    if (machine.type == own.type) machine = own;
  }
  return machines;
}

std::vector<Machine> listed(const models::Names& types) {
  std::vector<Machine> machines;
  for (const std::string& type : types) {
    if (std::ranges::count(machines, type, &Machine::type) == 0) machines.push_back(models::machine_named(type));
  }
  return machines;
}

std::vector<Machine> family_of(const Machine& own) {
  std::vector<Machine> machines = models::all_machines();
  std::erase_if(machines, [&](const Machine& machine) {
    return machine.family != own.family || machine.type.find("metal") != std::string::npos;
  });
  return machines;
}

bool is_at_least(const Machine& machine, const Machine& least) {
  return machine.cpu >= least.cpu && machine.memory >= least.memory;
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
  const models::Capacity capacity(study.scenario);
  const auto demand = capacity.demand(pool, room);
  if (!demand) return std::nullopt;
  double share = 0;
  for (const auto& notebook : demand->notebooks) share += notebook.second;
  const double standing =
      demand->standing + static_cast<double>(demand->per_user_pods) * demand->per_user_pod.largest_share_of(room);
  return NodeType{machine, capacity.sessions() * demand->nodes_per_session() + standing,
                  share > 0 ? demand->nodes_per_session() / share : 0};
}

}  // namespace

double ranking_price(const Machine& machine) {
  constexpr double per_core = 0.048;  // of m6i, in the catalogue
  constexpr double per_gpu = 1;       // about an A10's
  return machine.prices.on_demand.value_or(per_core * machine.cpu.value + per_gpu * machine.gpus);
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

std::optional<Machine> advised_machine(const Study& study, const char* role, int workers) {
  const std::string path = "configs/openshift-sizing.yaml";
  static const io::Node tables = io::parse_yaml(std::string(io::embedded_files().at(path)), path);
  const auto table = std::ranges::find_if(tables.children, [&](const io::Node& one) {
    return std::ranges::count(one["presets"].children, study.parameters.resolved["cluster"]["preset"].text,
                              &io::Node::text) > 0;
  });
  if (table == tables.children.end()) return std::nullopt;
  const std::vector<io::Node>& rows = (*table)[role].children;
  const io::Node& row = *std::find_if(rows.begin(), rows.end() - 1,
                                      [&](const io::Node& one) { return io::to_number(one.key) >= workers; });
  return Machine{.cpu = {*io::to_number(row.children[0].text)},
                 .memory = sim::gibibytes(*io::to_number(row.children[1].text))};
}

std::vector<Machine> control_plane_choices(const Study& study, int workers) {
  const Machine& own = study.scenario.cluster.control_plane.machine;
  const Path path{"cluster", "control_plane"};
  if (own.is_managed() || study.scenario.cluster.control_plane.count == 0) return {own};
  const Machine least =
      advised_machine(study, "control_plane", workers).value_or(Machine{.cpu = {4}, .memory = sim::gibibytes(16)});
  std::vector<Machine> machines = listed(study.sizing.control_plane_types);
  if (machines.empty() && !is_custom(study, path, own)) {
    machines = family_of(own);
  } else if (machines.empty() && own.type.empty() && !own.own_price) {
    for (const double cores : {4, 8, 16, 24, 32, 64})
      machines.push_back({.cpu = {cores}, .memory = std::max(sim::gibibytes(4 * cores), least.memory)});
  }
  if (machines.empty()) return {own};
  if (!machines.front().type.empty()) machines = priced(machines, study, own);
  std::ranges::sort(machines, {}, [](const Machine& machine) {
    return std::tuple(machine.cpu.value, ranking_price(machine), machine.type);
  });
  const Machine largest = machines.back();
  if (study.sizing.control_plane_types.empty() || advised_machine(study, "control_plane", workers))
    std::erase_if(machines, [&](const Machine& machine) { return !is_at_least(machine, least); });
  if (machines.empty()) return {largest};

  // One that costs no less than a larger one is of no use.
  std::vector<Machine> ladder;
  for (const Machine& machine : machines) {
    if (!ladder.empty() && is_at_least(ladder.back(), machine)) continue;
    std::erase_if(ladder, [&](const Machine& smaller) { return ranking_price(smaller) >= ranking_price(machine); });
    ladder.push_back(machine);
  }
  if (native_name(study, path / "type").empty()) ladder.resize(1);
  return ladder;
}

// ROSA's service definition asks for two workers, and for three in a cluster that spans zones.
int fewest_workers(const Study& study) {
  if (!study.parameters.resolved["cluster"]["preset"].text.starts_with("rosa")) return 1;
  return study.scenario.cluster.zones.size() > 1 ? 3 : 2;
}

Machine infra_machine(const Study& study, int workers) {
  const Machine& own = study.scenario.cluster.infra;
  const auto least = advised_machine(study, "infra", workers);
  if (!least || own.own_price) return own;
  if (own.type.empty()) return *least;
  const std::vector<Machine> family = family_of(own);
  const auto found = std::ranges::find_if(family, [&](const Machine& machine) { return is_at_least(machine, *least); });
  return found == family.end() ? own : *found;
}

std::vector<NodeType> node_choices(const Study& study, size_t pool, bool is_main) {
  const models::PoolConfig& config = study.scenario.cluster.pools[pool];
  const Machine& own = config.machine;
  std::vector<Machine> machines = is_main ? listed(study.sizing.node_types) : std::vector<Machine>();
  // A commitment is for the machines that there are.
  if (machines.empty() && config.committed == 0 && !is_custom(study, {"cluster", "pools", config.name}, own)) {
    const bool gpus = std::ranges::any_of(
        models::Capacity(study.scenario).notebooks_for(pool),
        [](const Notebook& notebook) { return notebook.profile->spec.requests[models::Resource::gpus] > 0; });
    // A GPU's model stays, and so does the processor's architecture, which the images were built for.
    if (own.gpus > 0 ? gpus : own.arm) {
      machines = family_of(own);
    } else {
      machines = {own};
      std::ranges::copy_if(models::common_machines(), std::back_inserter(machines), [&](const Machine& machine) {
        return machine.type != own.type && machine.provider == own.provider && (machine.gpus > 0) == gpus;
      });
    }
    machines = priced(machines, study, own);
    const auto has_price = [&](const Machine& machine) {
      return machine.prices.on_demand && (config.spot.share == 0 || machine.prices.spot);
    };
    std::erase_if(machines, [&](const Machine& machine) { return machine.type != own.type && !has_price(machine); });
  } else {
    machines = machines.empty() ? std::vector{own} : priced(machines, study, own);
  }
  std::vector<NodeType> types;
  for (const Machine& machine : machines) {
    if (auto type = node_type_of(study, pool, machine)) types.push_back(std::move(*type));
  }
  if (types.empty()) types.push_back({machines.front(), 1});
  return types;
}

}  // namespace analysis
