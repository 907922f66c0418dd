#include "models/world/hosts_warnings.hpp"

#include <fmt/core.h>

#include "models/hosts/slurm.hpp"

namespace models {
namespace {

void warn_of_servers(const Scenario& scenario, std::vector<std::string>& warnings) {
  for (const PoolConfig& pool : scenario.cluster.pools) {
    if (pool.max == pool.min || !pool.schedule.empty()) continue;
    warnings.push_back(fmt::format(
        "cluster.pools.{}.max: no session waits on a full server, so load never grows the pool. Set min.", pool.name));
  }
  for (const GroupConfig& group : scenario.groups) {
    if (group.count == 0 || (group.usage.uses_memory() && group.usage.uses_cpu())) continue;
    warnings.push_back(fmt::format(
        "users.{}.usage.{} is not given, and on plain servers requests reserve nothing: overload will not show.",
        group.name, group.usage.uses_memory() ? "cpu" : "memory"));
  }
}

void warn_of_jobs(const Scenario& scenario, std::vector<std::string>& warnings) {
  for (const GroupConfig& group : scenario.groups) {
    const auto is_refused = [&](const ProfileConfig& profile) { return !job_of(profile.spec, scenario.cluster); };
    if (std::ranges::none_of(group.profiles, is_refused)) continue;
    warnings.push_back(fmt::format(
        "users.{}: no Slurm partition both allows its time_limit and has a node for it, so its jobs never start.",
        group.name));
  }
}

}  // namespace

std::vector<std::string> hosts_warnings(const Scenario& scenario) {
  std::vector<std::string> warnings;
  if (scenario.cluster.hosts.manager == HostsConfig::Manager::balancer) warn_of_servers(scenario, warnings);
  if (scenario.cluster.hosts.manager == HostsConfig::Manager::slurm) warn_of_jobs(scenario, warnings);
  return warnings;
}

}  // namespace models
