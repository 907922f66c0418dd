// What each cause did, in words.
#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "io/text.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

std::string way_out(const models::Scenario& scenario, const models::GroupConfig& group) {
  const bool pods = seats_in(group.quota, group.largest_pod()).limit == models::Resource::pods;
  const std::string& native = scenario.platform.spawner.quota.override_name;
  return fmt::format("raise users.{}.quota{}{}", group.name, pods ? ".pods" : "",
                     pods && !native.empty() ? fmt::format(" (on the platform, {})", native) : "");
}

std::string of_quota(const models::Scenario& scenario, const models::GroupConfig& group) {
  const models::Seats seats = seats_in(group.quota, group.largest_pod());
  const bool shared = scenario.platform.spawner.quota.scope == models::QuotaPolicy::Scope::all;
  return fmt::format("The quota of {} namespace, with room for {} (limited by {}), held starts back; {}",
                     shared ? "the" : "a user's", seats.count, name_of(seats.limit), way_out(scenario, group));
}

std::string of_seats(const models::Scenario& scenario, const std::string& name) {
  const size_t index = models::index_of(name, names_of(scenario.cluster.pools));
  const models::PoolConfig& pool = scenario.cluster.pools[index];
  const models::Capacity capacity(scenario);
  const auto seats = capacity.seats(index);
  if (!seats) return fmt::format("Seats ran out in pool {}", name);
  double sessions = 0;
  double nodes = 0;
  bool mixed = false;
  for (const models::Capacity::Notebook& notebook : capacity.notebooks_for(index)) {
    const auto fit = seats_in(pool.room(), notebook.footprint).count;
    mixed |= fit != seats->count;
    sessions += capacity.share_of_all(notebook);
    nodes += capacity.share_of_all(notebook) / std::max(1.0, static_cast<double>(fit));
  }
  const int others = scenario.platform.pods_per_user * scenario.registered_users();
  return fmt::format(
      "Seats ran out: pool {} has {}{}{}", name,
      mixed && nodes > 0
          ? fmt::format("about {:.0f} for this mix of sizes ({} nodes)", pool.max * sessions / nodes, pool.max)
          : fmt::format("{} ({} nodes of {}, limited by {})", pool.max * seats->count, pool.max, seats->count,
                        name_of(seats->limit)),
      scenario.workloads.empty() ? "" : ", less what other workloads' pods take",
      others > 0 ? fmt::format(", less the room of {} pods that registered users always have", others) : "");
}

std::string of_controller(const Bottleneck& cause, const models::Scenario& scenario, const Estimates& metrics) {
  const auto& all = scenario.platform.controllers;
  const auto own = std::ranges::find(all, cause.subject, &models::ControllerConfig::name);
  const bool built_in = own == all.end();
  const std::string title = built_in ? "StatefulSet" : cause.subject;
  const std::string queue = fmt::format("let {:.0f} notebooks queue before they had a pod",
                                        metrics.value("controllers." + cause.subject + ".backlog.peak"));
  if (cause.kind == Cause::controller)
    return fmt::format("The {} controller, with {}, {}", title,
                       io::counted(built_in ? scenario.cluster.controller_manager.workers : own->workers, "worker"),
                       queue);
  return fmt::format("The {} controller's client rate limit of {} calls a second ({}.qps) {}", title,
                     built_in ? scenario.cluster.controller_manager.client.qps : own->client.qps,
                     built_in ? "cluster.controller_manager" : "platform.controllers." + cause.subject, queue);
}

std::string of_memory(const models::Scenario& scenario) {
  for (const models::GroupConfig& group : scenario.groups) {
    const sim::Bytes rarely{group.usage.memory.shape.quantile(0.999)};
    const auto exceeded = [&](const auto& profile) { return profile.spec.memory_limit.value_or(rarely) < rarely; };
    if (group.count > 0 && std::ranges::any_of(group.profiles, exceeded))
      return fmt::format("Sessions ran out of memory (some of users.{} pass their own limit, which no machine cures)",
                         group.name);
  }
  return "Sessions ran out of memory on crowded nodes";
}

std::string of_workload(const Bottleneck& cause) {
  static const std::map<Cause, const char*> texts{
      {Cause::no_room, "Pods of {} found no room on any node"},
      {Cause::replicas, "{} had too few pods at its largest"},
      {Cause::scaling_lag, "{} grew too late"},
      {Cause::scale_down, "Pods of {} were deleted while they were working"},
      {Cause::request_timeout, "Requests to {} outlasted their timeout"},
      {Cause::parallelism, "A parallelism limit held back {}"},
      {Cause::workflow_controller, "Runs of {} queued for the workflow controller"},
      {Cause::step_failures, "Steps of {} failed at their own rate"},
      {Cause::step_memory, "Steps of {} were killed for memory: they use more than they request"},
      {Cause::step_cpu, "Steps of {} wanted more CPU than they got"},
      {Cause::step_evictions, "Steps of {} were evicted"},
      {Cause::run_timeout, "{} needs longer than its timeout"}};
  return fmt::format(fmt::runtime(texts.at(cause.kind)), cause.subject);
}

}  // namespace

std::string describe(const Bottleneck& cause, const models::Scenario& scenario, const Estimates& metrics) {
  const models::ClusterConfig& cluster = scenario.cluster;
  const models::SpawnerConfig& spawner = scenario.platform.spawner;
  const auto named = [&](const auto& all) -> const auto& {
    return all[models::index_of(cause.subject, names_of(all))];
  };
  switch (cause.kind) {
    case Cause::event:
      return fmt::format("It comes of the event {} ({})", cause.subject, named(scenario.events).summary);
    case Cause::no_suitable_pool:
      return scenario.cluster.volumes.zones.empty()
                 ? "No pool has a node that these notebooks fit on and may use"
                 : "No pool has a node that these notebooks fit on and may use in the zone of their disks";
    case Cause::namespace_quota:
      return of_quota(scenario, named(scenario.groups));
    case Cause::quota:
      return fmt::format("The cloud quota{} stopped the pools at {:.0f} nodes",
                         scenario.cluster.quota.addresses ? " or the subnet's addresses" : "",
                         metrics.value("nodes.peak"));
    case Cause::seats:
      return of_seats(scenario, cause.subject);
    case Cause::registry_limit:
      return fmt::format("The registry's limit of {} pulls refused {:.0f}", cluster.pulls.limit.value_or(0),
                         metrics.value("pulls.refused"));
    case Cause::node_boot:
      return fmt::format("Users waited for new nodes, which took {} on average to boot{}",
                         metrics["nodes.boot_time"].text(),
                         metrics.value("platform.pending_spawns.peak") >= spawner.concurrent_limit
                             ? fmt::format(", which filled the {} spawn slots", spawner.concurrent_limit)
                             : "");
    case Cause::image_pull:
      return "Pods waited on nodes that were still pulling the image";
    case Cause::control_plane:
      return fmt::format("The control plane's idle CPU fell to {} on its hottest node ({})",
                         metrics["control_plane.idle_cores.min"].text(),
                         show_value(cluster.control_plane.machine.cpu.value, models::Unit::cores));
    case Cause::control_plane_memory:
      return fmt::format(
          "The control plane needed {} of memory on a node with room for {}, and its API server was killed",
          metrics["control_plane.memory.peak"].text(),
          show_value(cluster.control_plane.memory_room().value, models::Unit::bytes));
    case Cause::service_memory: {
      const models::ServiceConfig& service = named(scenario.platform.services.services);
      return fmt::format("The {} was killed at its memory limit of {}", service.name,
                         show_value(service.resources.memory_limit.value_or(sim::Bytes{}).value, models::Unit::bytes));
    }
    case Cause::api_seats:
      return fmt::format("The API server's seats and queues were full, and it refused {:.0f} requests",
                         metrics.value("api.rejected"));
    case Cause::service: {
      const models::ServiceConfig& service = named(scenario.platform.services.services);
      return fmt::format(
          "The {} ran out of CPU ({} x {}){}", service.name, service.set.most(),
          show_value(service.capacity().value, models::Unit::cores),
          service.single_process ? "; it is one process, so it needs a second hub or a wider arrival window" : "");
    }
    case Cause::rate_limit:
    case Cause::controller:
      return of_controller(cause, scenario, metrics);
    case Cause::scheduler:
      return fmt::format("The scheduler's rate limit of {} calls a second kept pods unbound",
                         cluster.scheduler.client.qps);
    case Cause::volumes:
      return fmt::format("Volumes queued for the CSI driver's {} attachers and {} calls a second",
                         cluster.volumes.attachers, cluster.volumes.client.qps);
    case Cause::shared_home:
      return fmt::format("Servers shared the home storage's {}",
                         show_value(cluster.volumes.shared_throughput.value, models::Unit::bandwidth));
    case Cause::server_limit:
      return fmt::format("The limit of {} servers refused users", spawner.server_limit);
    case Cause::spawn_limit:
      return fmt::format("Users came faster than {} spawn slots could start them", spawner.concurrent_limit);
    case Cause::timeout:
      return "Starts took longer than the spawner allows";
    case Cause::memory:
      return of_memory(scenario);
    case Cause::cpu:
      return fmt::format("CPU ran short: crowded nodes made work take {} times as long",
                         metrics["usage.slowdown.mean"].text());
    case Cause::max_age:
      return "The culler's max_age ended sessions that were in use";
    case Cause::node_disk:
      return "The images in use did not fit on a node's disk, so the kubelet evicted pods";
    case Cause::spot:
      return fmt::format("The provider took back spot nodes of pool {}", cause.subject);
    case Cause::serial_attach:
      return "Volumes waited for their turn to be attached to a node";
    case Cause::evictions:
      return "Scale-down, consolidation or preemption evicted running sessions";
    case Cause::cutoff:
      return "The run's cut-off came before the load was served";
    case Cause::patience:
      return "Users gave up before an ordinary start ended";
    default:
      return of_workload(cause);
  }
}

}  // namespace analysis
