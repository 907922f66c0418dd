#include "analysis/run/facts.hpp"

#include "analysis/study/edit.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

MachineFacts facts_of(const Study& study, std::string name, const models::Path& key, const models::Machine& machine,
                      int min, int max) {
  const bool own_price = !study.parameters.at(key / "price").value.is_null();
  return {std::move(name),
          machine.type,
          machine.cpu.value,
          machine.memory.value,
          machine.price,
          own_price ? "As the scenario gives them." : machine.source,
          min,
          max,
          "",
          machine.gpus,
          min};
}

}  // namespace

void add_facts(const Study& study, Result& result) {
  const models::Scenario& scenario = study.scenario;
  result.registered_users = scenario.registered_users();
  result.week_time = scenario.run.week_time.value;
  result.fee = scenario.cluster.fee;
  const models::ControlPlaneConfig& control_plane = scenario.cluster.control_plane;
  result.control_plane = facts_of(study, "control plane", {"cluster", "control_plane"}, control_plane.machine,
                                  control_plane.count, control_plane.count);
  for (const models::PoolConfig& pool : scenario.cluster.pools) {
    const auto seats = models::Capacity(scenario).seats(result.pools.size());
    MachineFacts& facts = result.pools.emplace_back(
        facts_of(study, pool.name, {"cluster", "pools", pool.name}, pool.machine, pool.min, pool.max));
    if (seats) facts.seat_limit = name_of(seats->limit);
    for (const auto& change : pool.schedule) facts.fewest = std::min(facts.fewest, change.second);
  }
  const auto plain = [](std::optional<sim::Cores> cores) { return cores ? std::optional(cores->value) : std::nullopt; };
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    result.services.push_back({service.name, service.set.replicas, plain(service.resources.cpu_request),
                               plain(service.resources.cpu_limit),
                               service.on_control_plane ? std::nullopt : plain(service.capacity())});
  }
  result.groups = names_of(scenario.groups);
  result.steps = names_of(scenario.platform.journey.steps);
}

}  // namespace analysis
