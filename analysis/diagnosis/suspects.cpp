// Which causes are worth an experiment. A suspect only needs a sign: the experiment decides.
#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/metrics/recorder.hpp"

namespace analysis {

std::vector<Bottleneck> suspects_in(const models::Scenario& scenario, const Estimates& metrics) {
  std::vector<Bottleneck> suspects;
  const auto value = [&](const std::string& name) {
    return metrics.or_unknown(name).interval.value_or(Interval{}).value;
  };
  const auto suspect = [&](bool sign, Cause kind, const std::string& subject = "") {
    if (sign) suspects.push_back({kind, subject});
  };
  for (const models::EventConfig& event : scenario.events) suspect(event.key != "observe", Cause::event, event.name);

  suspect(value("control_plane.out_of_memory") > 0, Cause::control_plane_memory);
  for (const models::ServiceConfig& service : scenario.platform.services.services)
    suspect(value("services." + service.name + ".out_of_memory") > 0, Cause::service_memory, service.name);
  suspect(value("usage.out_of_memory") > 0, Cause::memory);
  suspect(value("usage.slowdown.mean") > 1, Cause::cpu);
  suspect(value("pods.disk_evictions") > 0, Cause::node_disk);
  for (const models::PoolConfig& pool : scenario.cluster.pools)
    suspect(pool.spot.share > 0 && value("nodes.spot_reclaims") > 0, Cause::spot, pool.name);
  suspect(value("users.interrupted") > 0, Cause::max_age);
  suspect(value("users.interrupted") > 0, Cause::evictions);
  suspect(value("wait.node.no_suitable_pool") > 0, Cause::no_suitable_pool);
  for (const models::GroupConfig& group : scenario.groups)
    suspect(value("groups." + group.name + ".over_quota") > 0, Cause::namespace_quota, group.name);
  suspect(value("wait.node.quota") > 0, Cause::quota);
  for (const models::PoolConfig& pool : scenario.cluster.pools)
    suspect(value("wait.node.pool_full") > 0 && value("pools." + pool.name + ".nodes.peak") > pool.max - 1,
            Cause::seats, pool.name);
  suspect(value("pulls.refused") > 0, Cause::registry_limit);
  suspect(value("wait.pull") > 0, Cause::image_pull);
  suspect(value("wait.node.node_boot") > 0, Cause::node_boot);
  const models::ControlPlaneConfig& control_plane = scenario.cluster.control_plane;
  suspect(control_plane.count > 0 && value("control_plane.idle_cores.min") < control_plane.machine.cpu.value / 2,
          Cause::control_plane);
  suspect(value("api.rejected") > 0, Cause::api_seats);
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    suspect(
        !service.on_control_plane && value("services." + service.name + ".cores.peak") > service.capacity().value / 2,
        Cause::service, service.name);
  }
  for (const std::string& name : controller_names(scenario)) {
    suspect(value("controllers." + name + ".throttled") > 0, Cause::rate_limit, name);
    suspect(value("controllers." + name + ".queued") > 0, Cause::controller, name);
  }
  suspect(value("scheduler.throttled") > 0, Cause::scheduler);
  suspect(value("wait.volume") > 0, Cause::serial_attach);
  suspect(value("wait.volume") > 0, Cause::volumes);
  suspect(std::ranges::any_of(scenario.groups, [](const auto& group) { return group.usage.home_read.value > 0; }) ||
              value("usage.home_write.max") > 0,
          Cause::shared_home);
  suspect(value("users.throttled") > 0, Cause::server_limit);
  suspect(value("users.throttled") > 0, Cause::spawn_limit);
  suspect(value("users.timed_out") > 0, Cause::timeout);

  for (const models::ReplicaConfig* set : scenario.workloads.replica_sets()) {
    suspect(value(set->key + ".replicas.unschedulable") > 0, Cause::no_room, set->key);
    suspect(value(set->key + ".jobs.killed") + value(set->key + ".errors.cut_off") > 0, Cause::scale_down, set->key);
    suspect(!set->autoscaler || value(set->key + ".replicas.at_max") > 0, Cause::replicas, set->key);
    suspect(set->autoscaler.has_value(), Cause::scaling_lag, set->key);
    suspect(value(set->key + ".errors.timed_out") > 0, Cause::request_timeout, set->key);
  }
  for (const models::PipelineConfig& pipeline : scenario.workloads.pipelines) {
    const std::string key = "pipelines." + pipeline.name;
    for (const auto& [sign, kind] : {std::pair{".wait.node", Cause::no_room},
                                     {".runs.out_of_memory", Cause::step_memory},
                                     {".wait.crowding", Cause::step_cpu},
                                     {".wait.parallelism", Cause::parallelism},
                                     {".wait.controller", Cause::workflow_controller},
                                     {".runs.evicted", Cause::step_evictions},
                                     {".runs.timed_out", Cause::run_timeout},
                                     {".runs.step_failed", Cause::step_failures}})
      suspect(value(key + sign) > 0.5, kind, key);
  }
  suspect(scenario.run.cutoff.has_value(), Cause::cutoff);
  suspect(value("users.failed") > 0, Cause::patience);
  return suspects;
}

}  // namespace analysis
