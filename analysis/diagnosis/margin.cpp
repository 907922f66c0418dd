#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using enum models::Unit;
using Value = std::optional<double>;

class Survey {
 public:
  Survey(const models::Scenario& scenario, const Estimates& metrics) : scenario_(scenario), metrics_(metrics) {}

  std::vector<Margin> all() && {
    scenario_.cluster.placer.reserves ? seats() : crowding();
    pools();
    replicas();
    if (scenario_.registered_users() > 0) spawner();
    services();
    control_plane();
    quotas();
    return std::move(rows_);
  }

 private:
  Value peak(const std::string& metric) const {
    const Estimate& estimate = metrics_[metric];
    if (!estimate.interval) return std::nullopt;
    return estimate.unit == count ? std::ceil(estimate.interval->high) : estimate.interval->high;
  }
  Value peak_nodes(const models::PoolConfig& pool) const { return peak(fmt::format("pools.{}.nodes.peak", pool.name)); }

  // Seats can be counted only if all notebooks are alike, and users have no other pods that take the same room.
  void seats() {
    if (scenario_.groups.empty() || !scenario_.workloads.empty()) return;
    const models::PodSpec& first = scenario_.groups.front().profiles.front().spec;
    for (const models::GroupConfig& group : scenario_.groups) {
      for (const models::ProfileConfig& profile : group.profiles) {
        const models::PodSpec& spec = profile.spec;
        if (spec.requests.amounts != first.requests.amounts || spec.allowed_pools != first.allowed_pools) return;
      }
    }
    if (scenario_.platform.pods_per_user > 0) return;
    double total = 0;
    for (size_t i = 0; i < scenario_.cluster.pools.size(); ++i) {
      if (const auto each = capacity_.seats(i))
        total += static_cast<double>(each->count) * scenario_.cluster.pools[i].max;
    }
    rows_.push_back({"Notebook seats", count, peak("users.peak_concurrent"), total, "enforced", "cluster.pools"});
  }

  // Plain servers have no seats. What runs out there is what sessions use, here at its mean and evenly spread.
  void crowding() {
    const Value sessions = peak("users.peak_concurrent");
    if (capacity_.sessions() == 0 || !sessions) return;
    sim::Cores cpu;
    sim::Bytes memory;
    for (const models::Capacity::Notebook& notebook : capacity_.notebooks()) {
      cpu += notebook.footprint.cpu() * *sessions * capacity_.share_of_all(notebook);
      memory += notebook.footprint.memory() * *sessions * capacity_.share_of_all(notebook);
    }
    sim::Cores cpu_room;
    sim::Bytes memory_room;
    for (size_t i = 0; i < scenario_.cluster.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario_.cluster.pools[i];
      const double nodes = capacity_.holds_users(i) ? peak_nodes(pool).value_or(0) : 0;
      cpu_room += pool.allocatable.cpu() * nodes;
      memory_room += pool.room().memory() * nodes;
    }
    const auto add = [&](const char* what, models::Unit unit, double used, double room) {
      rows_.push_back({what, unit, used > 0 ? Value(used) : Value(), room, "physical", "cluster.pools"});
    };
    add("CPU, with each session at its mean", cores, cpu.value, cpu_room.value);
    add("Memory, with each session at its mean", bytes, memory.value, memory_room.value);
  }

  void pools() {
    for (const models::PoolConfig& pool : scenario_.cluster.pools) {
      if (pool.most == pool.min) continue;
      // An upgrade's surge may pass the maximum.
      rows_.push_back({"Nodes in pool " + pool.name, count, std::min(peak_nodes(pool), Value(pool.most)), pool.most,
                       "enforced", fmt::format("cluster.pools.{}.max", pool.name)});
    }
  }

  void replicas() {
    for (const models::ReplicaConfig* set : scenario_.replica_sets()) {
      if (!set->autoscaler) continue;
      rows_.push_back({"Pods of " + set->key, count, peak(set->key + ".replicas.peak"), set->autoscaler->spec.max,
                       "enforced", "its autoscaler's max"});
    }
  }

  void spawner() {
    const models::SpawnerConfig& config = scenario_.platform.spawner;
    const auto add = [&](const char* what, models::Unit unit, Value used, double ceiling, const char* key) {
      if (ceiling >= 1e9) return;  // as `unlimited` is loaded
      if (used) used = std::min(*used, ceiling);
      rows_.push_back({what, unit, used, ceiling, "enforced", std::string("platform.spawner.") + key});
    };
    const auto on_all_hubs = [&](int models::SpawnerConfig::* limit) {
      double sum = config.*limit;
      for (const models::HubConfig& hub : scenario_.platform.hubs) sum += hub.spawner.*limit;
      return sum;
    };
    add("Starts in progress", count, peak("platform.pending_spawns.peak"),
        on_all_hubs(&models::SpawnerConfig::concurrent_limit), "concurrent_limit");
    add("Running servers", count, peak("users.peak_concurrent"), on_all_hubs(&models::SpawnerConfig::server_limit),
        "server_limit");
    // pod_start leaves out the starts that were cut short.
    const double timeout = config.start_timeout.value;
    add("Slowest start", seconds, metrics_.value("users.timed_out") > 0 ? timeout : peak("pod_start.max"), timeout,
        "start_timeout");
  }

  void services() {
    for (const models::ServiceConfig& service : scenario_.platform.services.services) {
      if (service.resources.memory_limit && service.memory.is_known()) {
        rows_.push_back({fmt::format("Memory of one {} replica", service.name), bytes,
                         peak(fmt::format("services.{}.memory.peak", service.name)),
                         service.resources.memory_limit->value, "enforced",
                         models::join_key(service.set.path / "limits" / "memory")});
      }
      if (service.on_control_plane) continue;
      const bool limited = service.resources.cpu_limit == service.capacity();
      rows_.push_back(
          {fmt::format("CPU of one {} replica", service.name), cores,
           peak(fmt::format("services.{}.cores.peak", service.name)), service.capacity().value,
           limited ? "enforced" : "physical",
           fmt::format("{}.{}", models::join_key(service.set.path), limited ? "limits.cpu" : "usable_cores")});
    }
  }

  void control_plane() {
    const models::ControlPlaneConfig& config = scenario_.cluster.control_plane;
    if (config.count == 0) return;
    const double each = config.machine.cpu.value;
    const bool managed = config.machine.is_managed();
    const auto idle = metrics_["control_plane.idle_cores.min"].interval;
    rows_.push_back({"CPU of the hottest control-plane node", cores, idle ? Value(each - idle->low) : Value(), each,
                     managed ? "assumed" : "physical", "cluster.control_plane.type"});
    if (!managed)
      rows_.push_back({"Memory of the fullest control-plane node", bytes, peak("control_plane.memory.peak"),
                       config.memory_room().value, "physical", "cluster.control_plane.type"});
    if (managed || config.count < 2) return;
    rows_.push_back({"Control-plane CPU, less one node", cores, peak("control_plane.busy_cores.peak"),
                     each * (config.count - 1), "advised", "cluster.control_plane.count"});
  }

  void quotas() {
    const models::CloudQuota& quota = scenario_.cluster.quota;
    double cpus = 0;
    double gpus = 0;
    double addresses = 0;
    for (const models::PoolConfig& pool : scenario_.cluster.pools) {
      cpus += peak_nodes(pool).value_or(pool.max) * pool.machine.cpu.value;
      gpus += peak_nodes(pool).value_or(pool.max) * pool.machine.gpus;
      addresses += peak_nodes(pool).value_or(pool.max) * pool.machine.addresses;
    }
    const auto add = [&](const char* what, Value used, Value ceiling, const char* key) {
      if (used && ceiling) used = std::min(*used, *ceiling);  // pools need not peak together
      rows_.push_back({what, count, used, ceiling, "enforced", std::string("cluster.quota.") + key});
    };
    add("Cloud quota: worker vCPUs", cpus, quota.cpu ? Value(quota.cpu->value) : Value(), "cpu");
    if (gpus > 0 || quota.gpus) add("Cloud quota: GPUs", gpus, quota.gpus, "gpus");
    if (quota.addresses || scenario_.cluster.nodes.pods_by_eni)
      add("Subnet addresses", addresses, quota.addresses, "addresses");
    add("Cloud quota: worker machines", peak("nodes.peak"), quota.nodes, "nodes");
    if (const auto pulls = scenario_.cluster.pulls.limit) {
      // Only refusals are counted, so short of the limit the use is unknown.
      rows_.push_back({"Pulls from the registry", count, metrics_.value("pulls.refused") > 0 ? Value(*pulls) : Value(),
                       *pulls, "enforced", "cluster.pulls.limit"});
    }
  }

  const models::Scenario& scenario_;
  const Estimates& metrics_;
  const models::Capacity capacity_{scenario_};
  std::vector<Margin> rows_;
};

}  // namespace

std::vector<Margin> find_margins(const models::Scenario& scenario, const Estimates& metrics) {
  return Survey(scenario, metrics).all();
}

}  // namespace analysis
