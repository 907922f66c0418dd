
#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

void warn_of_servers(const models::Scenario& scenario, std::vector<std::string>& warnings) {
  for (const models::PoolConfig& pool : scenario.cluster.pools) {
    if (pool.max == pool.min || !pool.schedule.empty()) continue;
    warnings.push_back(fmt::format(
        "cluster.pools.{}.max: no session waits on a full server, so load never grows the pool. Set min.", pool.name));
  }
  for (const models::GroupConfig& group : scenario.groups) {
    if (group.count == 0 || (group.usage.uses_memory() && group.usage.uses_cpu())) continue;
    warnings.push_back(fmt::format(
        "users.{}.usage.{} is not given, and on plain servers requests reserve nothing: overload will not show.",
        group.name, group.usage.uses_memory() ? "cpu" : "memory"));
  }
}

void warn_of_pools(const models::Scenario& scenario, std::vector<std::string>& warnings) {
  const models::ClusterConfig& cluster = scenario.cluster;
  for (const models::PoolConfig& pool : cluster.pools) {
    const bool raises =
        std::ranges::any_of(pool.schedule, [&](const auto& change) { return change.second > pool.min; });
    if (raises && !scenario.autoscaling.starts_nodes(pool, cluster)) {
      warnings.push_back(
          fmt::format("cluster.pools.{}.schedule starts no node: this autoscaler does not grow a pool to a raised "
                      "minimum. If your job also resizes the pool, set schedule_resizes: true.",
                      pool.name));
    }
  }
  for (const size_t zone : cluster.volumes.zones) {
    if (cluster.volumes.ties_users &&
        std::ranges::none_of(cluster.pools, [&](const auto& pool) { return pool.most > 0 && pool.is_in(zone); }))
      warnings.push_back(fmt::format("No pool has nodes in zone {}, so users whose disks are there can never start.",
                                     cluster.zones[zone]));
  }
}

void warn_of_jobs(const models::Scenario& scenario, std::vector<std::string>& warnings) {
  for (const models::GroupConfig& group : scenario.groups) {
    const auto is_refused = [&](const models::ProfileConfig& profile) {
      return !job_of(profile.spec, scenario.hosts.slurm, scenario.cluster);
    };
    if (std::ranges::none_of(group.profiles, is_refused)) continue;
    warnings.push_back(fmt::format(
        "users.{}: no Slurm partition both allows its time_limit and has a node for it, so its jobs never start.",
        group.name));
  }
}

}  // namespace

std::vector<std::string> warnings_of(const Study& study) {
  const models::Scenario& scenario = study.scenario;
  const models::Capacity capacity(scenario);
  std::vector<std::string> warnings = load_left_out(scenario);
  if (!scenario.cluster.placer.reserves) warn_of_servers(scenario, warnings);
  if (scenario.hosts.manager == models::HostsConfig::Manager::slurm) warn_of_jobs(scenario, warnings);
  warn_of_pools(scenario, warnings);
  std::ranges::move(platform_warnings(scenario), std::back_inserter(warnings));
  for (const models::GroupConfig& group : scenario.groups) {
    for (const std::string& caveat : group.arrival.caveats)
      warnings.push_back(fmt::format("users.{}: {}", group.name, caveat));
    if (group.count_ignored) {
      warnings.push_back(
          fmt::format("users.{}.count is not used: the trace makes it {}. To scale a trace, set resample.", group.name,
                      group.count));
    }
    for (const models::ProfileConfig& profile : group.profiles) {
      if (capacity.home_of(profile.spec)) continue;
      warnings.push_back(fmt::format(
          "No pool can ever hold a notebook of users.{}{}: it needs {} and {} with its sidecars, and a pool that its "
          "GPUs, selectors and tolerations allow.",
          group.name, group.profiles.size() > 1 ? ".profiles." + profile.name : "",
          show_value(profile.spec.requests.cpu().value, models::Unit::cores),
          show_value(profile.spec.requests.memory().value, models::Unit::bytes)));
    }
  }
  return warnings;
}

}  // namespace analysis
