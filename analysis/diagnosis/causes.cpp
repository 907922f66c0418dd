#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/study/edit.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using models::Path;

// One relief in the making.
struct Lift : ScenarioEdit {
  const std::string& subject;
  double factor;
  std::string text;
  const models::Scenario& scenario = study.scenario;

  void raise(const Path& section, std::initializer_list<const char*> keys) { scale(section, keys, factor); }

  std::vector<size_t> users_pools() const {
    const models::Capacity capacity(scenario);
    std::vector<size_t> pools;
    for (size_t pool = 0; pool < scenario.cluster.pools.size(); ++pool) {
      if (capacity.holds_users(pool)) pools.push_back(pool);
    }
    return pools;
  }

  Path controller() const {
    const bool own = std::ranges::count(scenario.platform.controllers, subject, &models::ControllerConfig::name) > 0;
    return own ? Path{"platform", "controllers", subject} : Path{"cluster", "controller_manager"};
  }

  // Null if the subject is a pipeline.
  const models::ReplicaConfig* workload() const {
    const auto sets = scenario.workloads.replica_sets();
    const auto found = std::ranges::find(sets, subject, &models::ReplicaConfig::key);
    return found == sets.end() ? nullptr : *found;
  }
};

// In the subject, or with none in all that hold users.
void more_nodes(Lift& lift) {
  for (const size_t index : lift.users_pools()) {
    const models::PoolConfig& pool = lift.scenario.cluster.pools[index];
    if (lift.subject.empty() || pool.name == lift.subject) lift.raise_max(index, pool.max * lift.factor);
  }
}

void more_nodes_for_workload(Lift& lift) {
  const models::ReplicaConfig* set = lift.workload();
  for (size_t pool = 0; pool < lift.scenario.cluster.pools.size(); ++pool) {
    if (set == nullptr || set->pod.allowed_pools[pool])
      lift.raise_max(pool, lift.scenario.cluster.pools[pool].max * lift.factor);
  }
}

void warm_nodes(Lift& lift) {
  for (const size_t index : lift.users_pools()) {
    const models::PoolConfig& pool = lift.scenario.cluster.pools[index];
    if (pool.min == pool.max && pool.warm) continue;
    lift.fix_pool(index, pool.max);
    lift.set(lift.pool_key(index, "warm"), "true");
  }
}

// A balancer may not share more servers evenly.
void larger_servers(Lift& lift, bool cpu) {
  for (size_t pool = 0; pool < lift.scenario.cluster.pools.size(); ++pool) {
    const models::Machine& machine = lift.scenario.cluster.pools[pool].machine;
    lift.set(lift.pool_key(pool, cpu ? "cpu" : "memory"),
             cpu ? write_value(std::min(machine.cpu.value * lift.factor, 4096.0), models::Unit::cores)
                 : write_value(std::min(machine.memory.value * lift.factor, 0x1p46), models::Unit::bytes));
  }
}

void larger_control_plane(Lift& lift) {
  const double cores = std::min(lift.scenario.cluster.control_plane.machine.cpu.value * lift.factor, 4096.0);
  lift.set({"cluster", "control_plane", "cpu"}, write_value(cores, models::Unit::cores));
}

void more_control_plane_memory(Lift& lift) {
  const double size = std::min(lift.scenario.cluster.control_plane.machine.memory.value * lift.factor, 0x1p46);
  lift.set({"cluster", "control_plane", "memory"}, write_value(size, models::Unit::bytes));
}

void no_memory_limit(Lift& lift) {
  for (const models::ServiceConfig& service : lift.scenario.platform.services.services) {
    if (service.name == lift.subject) lift.remove(service.set.path / "limits" / "memory");
  }
}

// On every hub.
void raise_spawner(Lift& lift, std::initializer_list<const char*> keys) {
  lift.raise({"platform", "spawner"}, keys);
  for (const models::HubConfig& hub : lift.scenario.platform.hubs) lift.raise({"platform", "hubs", hub.name}, keys);
}

void more_service_replicas(Lift& lift) {
  for (const models::ServiceConfig& service : lift.scenario.platform.services.services) {
    if (service.name != lift.subject || service.on_control_plane) continue;
    if (!service.single_process) return lift.scale_replicas(service.set, lift.factor);
    // Each of several hubs would have that share of the work.
    lift.text = "its load shared among several hubs";
    lift.scale(service.set.path, {"request_cpu", "per_server", "per_spawn"}, 1 / lift.factor);
  }
}

void faster_pulls(Lift& lift) {
  lift.scale({"cluster", "pulls"}, {"registry", "egress", "connection", "unpack", "disk"}, 10 * lift.factor);
  lift.scale({"cluster", "nodes"}, {"network"}, 10 * lift.factor);
  if (!lift.scenario.cluster.placer.reserves) return;
  for (const size_t pool : lift.users_pools()) {
    if (!lift.scenario.cluster.pools[pool].warm) lift.set(lift.pool_key(pool, "warm"), "true");
  }
}

// Where requests are set aside, sessions are crowded because they use more than they request.
void more_for_sessions(Lift& lift, bool cpu) {
  if (!lift.scenario.cluster.placer.reserves) return larger_servers(lift, cpu);
  lift.text = cpu ? "sessions that use a fraction of the CPU" : "sessions that use a fraction of the memory";
  for (const models::GroupConfig& group : lift.scenario.groups)
    lift.scale({"users", group.name, "usage"}, {cpu ? "cpu" : "memory"}, 1 / lift.factor);
}

void all_replicas_from_the_start(Lift& lift) {
  const models::ReplicaConfig& set = *lift.workload();
  if (!set.autoscaler || set.autoscaler->spec.min == set.autoscaler->spec.max) return;
  lift.set(set.path / "replicas", set.autoscaler->spec.max);
  lift.set(set.path / "autoscaler" / "min", set.autoscaler->spec.max);
}

void no_parallelism_limit(Lift& lift) {
  lift.raise({"pipeline_engine", "controller"}, {"parallelism"});
  for (const models::PipelineConfig& pipeline : lift.scenario.workloads.pipelines) {
    if ("pipelines." + pipeline.name == lift.subject) lift.set({"pipelines", pipeline.name, "parallelism"}, 100000);
  }
}

void later_cutoff(Lift& lift) { lift.raise({"run"}, {"cutoff"}); }

void no_namespace_quota(Lift& lift) {
  lift.remove({"users", lift.subject, "quota"});
  lift.remove({"platform", "quota"});
}

void larger_disks(Lift& lift) {
  for (size_t pool = 0; pool < lift.scenario.cluster.pools.size(); ++pool)
    lift.set(
        lift.pool_key(pool, "disk"),
        write_value(std::min(lift.scenario.cluster.pools[pool].disk.value * lift.factor, 0x1p46), models::Unit::bytes));
}

void never_evict(Lift& lift) {
  if (!lift.scenario.platform.pod.do_not_disrupt) lift.set({"platform", "pod", "do_not_disrupt"}, "true");
}

struct CauseRow {
  Cause cause;
  const char* name;
  const char* relief = "";
  void (*lift)(Lift&) = [](Lift& /*lift*/) {};
};

const CauseRow cause_table[] = {
    {Cause::none, "none"},
    {Cause::no_suitable_pool, "no_suitable_pool"},
    {Cause::seats, "seats", "more nodes", more_nodes},
    {Cause::quota, "quota", "no cloud quota", [](Lift& l) { l.remove({"cluster", "quota"}); }},
    {Cause::node_boot, "node_boot", "every node warm", warm_nodes},
    {Cause::image_pull, "image_pull", "the image there at once", faster_pulls},
    {Cause::registry_limit, "registry_limit", "no limit on pulls",
     [](Lift& l) { l.remove({"cluster", "pulls", "limit"}); }},
    {Cause::volumes, "volumes", "higher CSI driver limits",
     [](Lift& l) { l.raise({"cluster", "volumes"}, {"attachers", "provisioners", "qps", "burst"}); }},
    {Cause::control_plane, "control_plane", "larger control-plane nodes", larger_control_plane},
    {Cause::api_seats, "api_seats", "more API server seats",
     [](Lift& l) { l.raise({"cluster", "control_plane"}, {"max_in_flight"}); }},
    {Cause::service, "service", "more replicas of that service", more_service_replicas},
    {Cause::rate_limit, "rate_limit", "a higher client rate limit",
     [](Lift& l) { l.raise(l.controller(), {"qps", "burst"}); }},
    {Cause::controller, "controller", "more workers in that controller",
     [](Lift& l) { l.raise(l.controller(), {"workers"}); }},
    {Cause::scheduler, "scheduler", "a higher scheduler rate limit",
     [](Lift& l) { l.raise({"cluster", "scheduler"}, {"qps", "burst"}); }},
    {Cause::spawn_limit, "spawn_limit", "a higher spawn limit",
     [](Lift& l) { raise_spawner(l, {"concurrent_limit"}); }},
    {Cause::server_limit, "server_limit", "a higher server limit", [](Lift& l) { raise_spawner(l, {"server_limit"}); }},
    {Cause::timeout, "timeout", "longer timeouts",
     [](Lift& l) { raise_spawner(l, {"start_timeout", "http_timeout"}); }},
    {Cause::shared_home, "shared_home", "faster home storage",
     [](Lift& l) { l.raise({"cluster", "volumes"}, {"shared_throughput"}); }},
    {Cause::memory, "memory", "servers with more memory", [](Lift& l) { more_for_sessions(l, false); }},
    {Cause::cpu, "cpu", "servers with more CPUs", [](Lift& l) { more_for_sessions(l, true); }},
    {Cause::evictions, "evictions", "notebooks that are never evicted", never_evict},
    {Cause::cutoff, "cutoff", "a later cut-off", later_cutoff},
    {Cause::namespace_quota, "namespace_quota", "no quota on namespaces", no_namespace_quota},
    {Cause::outage, "outage"},
    {Cause::event, "event", "no such event", [](Lift& l) { l.overlay.remove({"events", l.subject}); }},
    {Cause::spending, "spending"},
    {Cause::node_disk, "node_disk", "larger boot disks", larger_disks},
    {Cause::spot, "spot", "no spot nodes", [](Lift& l) { l.remove({"cluster", "pools", l.subject, "spot"}); }},
    {Cause::serial_attach, "serial_attach", "a driver that attaches several volumes to a node at once",
     [](Lift& l) { l.raise({"cluster", "volumes"}, {"attaches_per_node"}); }},
    {Cause::replicas, "replicas", "more replicas", [](Lift& l) { l.scale_replicas(*l.workload(), l.factor); }},
    {Cause::scaling_lag, "scaling_lag", "all its pods there from the start", all_replicas_from_the_start},
    {Cause::scale_down, "scale_down", "no scale-down", all_replicas_from_the_start},
    {Cause::no_room, "no_room", "more nodes", more_nodes_for_workload},
    {Cause::request_timeout, "request_timeout", "a longer timeout for its requests",
     [](Lift& l) { l.raise(l.workload()->path / "request", {"timeout"}); }},
    {Cause::parallelism, "parallelism", "no such limit", no_parallelism_limit},
    {Cause::workflow_controller, "workflow_controller", "a faster workflow controller",
     [](Lift& l) { l.raise({"pipeline_engine", "controller"}, {"workers", "qps", "burst"}); }},
    {Cause::step_failures, "step_failures"},
    {Cause::step_memory, "step_memory", "nodes with more memory", [](Lift& l) { larger_servers(l, false); }},
    {Cause::step_cpu, "step_cpu", "nodes with more CPUs", [](Lift& l) { larger_servers(l, true); }},
    {Cause::step_evictions, "step_evictions"},
    {Cause::run_timeout, "run_timeout", "a longer timeout",
     [](Lift& l) { l.raise({"pipelines", l.subject.substr(l.subject.find('.') + 1)}, {"timeout"}); }},
    {Cause::control_plane_memory, "control_plane_memory", "control-plane nodes with more memory",
     more_control_plane_memory},
    {Cause::service_memory, "service_memory", "no memory limit on that service", no_memory_limit},
    {Cause::max_age, "max_age", "no limit on a server's age",
     [](Lift& l) { l.raise({"platform", "culler"}, {"max_age"}); }},
    {Cause::patience, "patience"}};
static_assert(std::size(cause_table) == static_cast<size_t>(Cause::patience) + 1);

const CauseRow& row_of(Cause cause) { return *std::ranges::find(cause_table, cause, &CauseRow::cause); }

}  // namespace

const char* name_of(Cause cause) { return row_of(cause).name; }

Cause cause_named(const std::string& name) {
  const CauseRow* row = std::ranges::find(cause_table, name, &CauseRow::name);
  if (row == std::end(cause_table)) throw models::ValueError(name + " is no cause");
  return row->cause;
}

Relief relieve(const Study& study, const Bottleneck& cause, double factor) {
  Lift lift{ScenarioEdit(study), cause.subject, factor, row_of(cause.kind).relief};
  row_of(cause.kind).lift(lift);
  return {lift.overlay, lift.overlay.changes.empty() ? "" : lift.text};
}

}  // namespace analysis
