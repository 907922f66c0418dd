#include "analysis/diagnosis/workload_bottleneck.hpp"

#include <fmt/format.h>

namespace analysis {
namespace {

using Found = std::optional<Bottleneck>;

// The metrics of one workload.
struct Own {
  const Estimates& metrics;
  std::string key;

  double operator[](const char* name) const { return metrics.value(key + '.' + name); }
  std::string text(const char* name) const { return metrics[key + '.' + name].text(); }
};

// The pools that any of the pods may use.
std::string pools_of(const models::Scenario& scenario, const std::vector<const models::PodSpec*>& pods) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < scenario.cluster.pools.size(); ++i) {
    const models::PoolConfig& pool = scenario.cluster.pools[i];
    if (std::ranges::none_of(pods, [&](const models::PodSpec* pod) { return pod->allowed_pools[i]; })) continue;
    parts.push_back(fmt::format("{} (at most {} x {}, {})", pool.name, pool.max,
                                show_value(pool.machine.cpu.value, models::Unit::cores),
                                show_value(pool.machine.memory.value, models::Unit::bytes)));
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

Found of_capacity(const models::Scenario& scenario, const models::ReplicaConfig& set, const Own& own,
                  const std::string& harm) {
  if (own["replicas.unschedulable"] > 0.02 * own.metrics.value("run.length")) {
    return Bottleneck{"no_room", own.key,
                      fmt::format("Pods of {} found no room in {} for {}, and {}.", own.key,
                                  pools_of(scenario, {&set.pod}), own.text("replicas.unschedulable"), harm)};
  }
  if (!set.autoscaler)
    return Bottleneck{"replicas", own.key,
                      fmt::format("With its fixed {} pods, {} fell behind: {}.", set.replicas, own.key, harm)};
  if (own["replicas.at_max"] == 0) return std::nullopt;
  return Bottleneck{"replicas", own.key,
                    fmt::format("{} stood at its maximum of {} pods for {}, and {}.", own.key, set.autoscaler->spec.max,
                                own.text("replicas.at_max"), harm)};
}

Found of_deployment(const models::Scenario& scenario, const models::DeploymentConfig& config, const Own& own) {
  const double unloaded = config.cpu.mean().value / std::min(1.0, config.usable.value) + config.wait.mean().value;
  const bool errors = own["errors"] >= 0.5;
  if (!errors && own["latency.mean"] <= 2 * unloaded) return std::nullopt;
  const std::string harm = errors ? fmt::format("{} of {} requests failed", own.text("errors"), own.text("requests"))
                                  : fmt::format("answers took {} on average", own.text("latency.mean"));
  if (own["errors.cut_off"] > own["errors"] / 2)
    return Bottleneck{"scale_down", own.key,
                      fmt::format("Pods of {} were deleted with requests open: {}.", own.key, harm)};
  if (config.wait.mean() > config.timeout / 10 && own["errors.timed_out"] > own["errors"] / 2 &&
      own["latency.mean"] < 1.1 * unloaded)
    return Bottleneck{"timeout", own.key,
                      fmt::format("Ordinary requests to {} outlast their timeout: {}.", own.key, harm)};
  Found found = of_capacity(scenario, config.replicas, own, harm);
  if (own["scale_up.count"] == 0) {
    if (found) return found;
    return Bottleneck{"scaling_lag", own.key,
                      fmt::format("The autoscaler of {} never added a pod, though {}.", own.key, harm)};
  }
  if (!found) found = {"scaling_lag", own.key, fmt::format("{} grew too late, and {}.", own.key, harm)};
  found->sentence += fmt::format(" It began to grow {} into the run, and had all its pods at {}.",
                                 own.text("scale_up.first_at"), own.text("scale_up.ready_at"));
  return found;
}

Found of_pool(const models::Scenario& scenario, const models::BatchConfig& config, const Own& own) {
  const bool unfinished = own["jobs.unfinished"] >= 0.5;
  if (own["jobs.killed"] > 0 && !unfinished) {
    const bool avoidable = own["jobs.killed_beside_idle"] > 0 && config.removal == models::BatchConfig::Removal::stock;
    return Bottleneck{
        "scale_down", own.key,
        fmt::format(
            "Deleted workers of {} killed {} running jobs and lost {} of work{}.", own.key, own.text("jobs.killed"),
            own.text("work_lost"),
            avoidable ? fmt::format(", while idle ones were spared; set {}.removal to idle_first", own.key) : "")};
  }
  if (!unfinished && own["job_wait.p90"] <= 2 * config.negotiation_interval.value) return std::nullopt;
  const std::string harm = unfinished ? fmt::format("{} jobs were unfinished at the end", own.text("jobs.unfinished"))
                                      : fmt::format("a tenth of the jobs waited over {}", own.text("job_wait.p90"));
  return of_capacity(scenario, config.workers, own, harm)
      .value_or(
          Bottleneck{"scaling_lag", own.key, fmt::format("{} stayed below its maximum, though {}.", own.key, harm)});
}

Found of_pipeline(const models::Scenario& scenario, const models::PipelineConfig& config, const Own& own) {
  std::vector<const models::PodSpec*> pods;
  pods.reserve(config.steps.size());
  for (const models::PipelineStep& step : config.steps) pods.push_back(&step.pod);
  const std::string pools = pools_of(scenario, pods);
  const auto because = [&](const char* kind, const std::string& text) {
    const std::string count = own.text("runs.failed");  // a mean, which need not be whole
    const std::string failed =
        own["runs.failed"] > 0 ? fmt::format("; {} run{} failed", count, count == "1" ? "" : "s") : "";
    return Bottleneck{kind, own.key, text + failed + '.'};
  };
  if (own["runs.out_of_memory"] > 0) {
    return because("memory",
                   fmt::format("Steps of {} were killed for memory in {}: they use more than they request, so "
                               "the scheduler does not hold them back",
                               own.key, pools));
  }
  if (own["runs.evicted"] > 0) return because("evictions", fmt::format("Steps of {} were evicted", own.key));

  const auto& controller = scenario.workloads.engine.controller;
  struct Cause {
    const char* wait;
    const char* kind;
    std::string text;
  };
  const std::array causes{
      Cause{"wait.crowding", "cpu", fmt::format("Steps of {} wanted more CPU than they got in {}", own.key, pools)},
      Cause{"wait.node", "no_room", fmt::format("Steps of {} waited for room in {}", own.key, pools)},
      Cause{"wait.controller", "workflow_controller",
            fmt::format("Runs of {} queued for the workflow controller, with {} workers and {} calls a second{}",
                        own.key, controller.workers, controller.client.qps,
                        controller.pods_per_second > 0 ? " and its limit on new pods" : "")},
      Cause{"wait.parallelism", "parallelism", fmt::format("A parallelism limit held back {}", own.key)}};
  const Cause& worst = *std::ranges::max_element(causes, {}, [&](const Cause& cause) { return own[cause.wait]; });
  if (own[worst.wait] > 0.1 * (own["wait.work"] + own["wait.overhead"] + own["wait.requeue"]))
    return because(worst.kind, fmt::format("{}, which added {} to the average run", worst.text, own.text(worst.wait)));
  if (own["runs.timed_out"] + own["runs.unfinished"] > 0)
    return because("run_timeout",
                   fmt::format("Nothing queued, but {} needs longer than its timeout or the run's cut-off", own.key));
  if (own["runs.step_failed"] > 0)
    return because("step_failures", fmt::format("Steps of {} failed at their own rate", own.key));
  return std::nullopt;
}

}  // namespace

Bottleneck find_workload_bottleneck(const models::Scenario& scenario, const Estimates& metrics) {
  Found first;
  const auto note = [&](const Found& found) {
    if (found && first) first->sentence += ' ' + found->sentence;
    if (!first) first = found;
  };
  for (const auto& deployment : scenario.workloads.deployments)
    note(of_deployment(scenario, deployment, {metrics, deployment.replicas.key}));
  for (const auto& pool : scenario.workloads.batch) note(of_pool(scenario, pool, {metrics, pool.workers.key}));
  for (const auto& pipeline : scenario.workloads.pipelines)
    note(of_pipeline(scenario, pipeline, {metrics, "pipelines." + pipeline.name}));
  return first.value_or(Bottleneck{"none", "", "Nothing ran out."});
}

}  // namespace analysis
