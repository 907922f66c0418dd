#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"

namespace analysis {
namespace {

using Found = std::optional<Bottleneck>;

using Own = Estimates::Part;

// The pools that any of the pods may use.
std::string pools_of(const models::Scenario& scenario, const std::vector<const models::PodSpec*>& pods) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < scenario.cluster.pools.size(); ++i) {
    const models::PoolConfig& pool = scenario.cluster.pools[i];
    if (std::ranges::none_of(pods, [&](const models::PodSpec* pod) { return pod->allowed_pools[i]; })) continue;
    parts.push_back(fmt::format("{} (at most {} x {})", pool.name, pool.max,
                                models::show_machine(pool.machine.cpu.value, pool.machine.memory.value)));
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

Found of_capacity(const models::Scenario& scenario, const models::ReplicaConfig& set, const Own& own,
                  const std::string& harm) {
  if (own.value("replicas.unschedulable") > 0.02 * own.of.value("run.length")) {
    return Bottleneck{Cause::no_room, own.key,
                      fmt::format("Pods of {} found no room in {} for {}, and {}.", own.key,
                                  pools_of(scenario, {&set.pod}), own["replicas.unschedulable"].text(), harm)};
  }
  if (!set.autoscaler)
    return Bottleneck{Cause::replicas, own.key,
                      fmt::format("With its fixed {} pods, {} fell behind: {}.", set.replicas, own.key, harm)};
  if (own.value("replicas.at_max") == 0) return std::nullopt;
  return Bottleneck{Cause::replicas, own.key,
                    fmt::format("{} stood at its maximum of {} pods for {}, and {}.", own.key, set.autoscaler->spec.max,
                                own["replicas.at_max"].text(), harm)};
}

Found of_deployment(const models::Scenario& scenario, const models::DeploymentConfig& config, const Own& own) {
  const double unloaded = config.cpu.mean().value / std::min(1.0, config.usable.value) + config.wait.mean().value;
  const bool errors = own.value("errors") >= 0.5;
  if (!errors && own.value("latency.mean") <= 2 * unloaded) return std::nullopt;
  const std::string harm = errors
                               ? fmt::format("{} of {} requests failed", own["errors"].text(), own["requests"].text())
                               : fmt::format("answers took {} on average", own["latency.mean"].text());
  if (own.value("errors.cut_off") > own.value("errors") / 2)
    return Bottleneck{Cause::scale_down, own.key,
                      fmt::format("Pods of {} were deleted with requests open: {}.", own.key, harm)};
  if (config.wait.mean() > config.timeout / 10 && own.value("errors.timed_out") > own.value("errors") / 2 &&
      own.value("latency.mean") < 1.1 * unloaded)
    return Bottleneck{Cause::request_timeout, own.key,
                      fmt::format("Ordinary requests to {} outlast their timeout: {}.", own.key, harm)};
  Found found = of_capacity(scenario, config.replicas, own, harm);
  if (own.value("scale_up.count") == 0) {
    if (found) return found;
    return Bottleneck{Cause::scaling_lag, own.key,
                      fmt::format("The autoscaler of {} never added a pod, though {}.", own.key, harm)};
  }
  if (!found) found = {Cause::scaling_lag, own.key, fmt::format("{} grew too late, and {}.", own.key, harm)};
  found->sentence += fmt::format(" It began to grow {} into the run, and had all its pods at {}.",
                                 own["scale_up.first_at"].text(), own["scale_up.ready_at"].text());
  return found;
}

Found of_pool(const models::Scenario& scenario, const models::BatchConfig& config, const Own& own) {
  const bool unfinished = own.value("jobs.unfinished") >= 0.5;
  if (own.value("jobs.killed") > 0 && !unfinished) {
    const bool avoidable =
        own.value("jobs.killed_beside_idle") > 0 && config.removal == models::BatchConfig::Removal::stock;
    return Bottleneck{
        Cause::scale_down, own.key,
        fmt::format(
            "Deleted workers of {} killed {} running jobs and lost {} of work{}.", own.key, own["jobs.killed"].text(),
            own["work_lost"].text(),
            avoidable ? fmt::format(", while idle ones were spared; set {}.removal to idle_first", own.key) : "")};
  }
  if (!unfinished && own.value("job_wait.p90") <= 2 * config.negotiation_interval.value) return std::nullopt;
  const std::string harm = unfinished ? fmt::format("{} jobs were unfinished at the end", own["jobs.unfinished"].text())
                                      : fmt::format("a tenth of the jobs waited over {}", own["job_wait.p90"].text());
  return of_capacity(scenario, config.workers, own, harm)
      .value_or(Bottleneck{Cause::scaling_lag, own.key,
                           fmt::format("{} stayed below its maximum, though {}.", own.key, harm)});
}

Found of_pipeline(const models::Scenario& scenario, const models::PipelineConfig& config, const Own& own) {
  std::vector<const models::PodSpec*> pods;
  pods.reserve(config.steps.size());
  for (const models::PipelineStep& step : config.steps) pods.push_back(&step.pod);
  const std::string pools = pools_of(scenario, pods);
  const auto because = [&](Cause kind, const std::string& text) {
    const std::string count = own["runs.failed"].text();  // a mean, which need not be whole
    const std::string failed =
        own.value("runs.failed") > 0 ? fmt::format("; {} run{} failed", count, count == "1" ? "" : "s") : "";
    return Bottleneck{kind, own.key, text + failed + '.'};
  };
  if (own.value("runs.out_of_memory") > 0) {
    return because(Cause::step_memory,
                   fmt::format("Steps of {} were killed for memory in {}: they use more than they request, so "
                               "the scheduler does not hold them back",
                               own.key, pools));
  }
  if (own.value("runs.evicted") > 0)
    return because(Cause::step_evictions, fmt::format("Steps of {} were evicted", own.key));

  const auto& controller = scenario.workloads.engine.controller;
  struct Delay {
    const char* wait;
    Cause kind;
    std::string text;
  };
  const std::array causes{
      Delay{"wait.crowding", Cause::step_cpu,
            fmt::format("Steps of {} wanted more CPU than they got in {}", own.key, pools)},
      Delay{"wait.node", Cause::no_room, fmt::format("Steps of {} waited for room in {}", own.key, pools)},
      Delay{"wait.controller", Cause::workflow_controller,
            fmt::format("Runs of {} queued for the workflow controller, with {} workers and {} calls a second{}",
                        own.key, controller.workers, controller.client.qps,
                        controller.pods_per_second > 0 ? " and its limit on new pods" : "")},
      Delay{"wait.parallelism", Cause::parallelism, fmt::format("A parallelism limit held back {}", own.key)}};
  const Delay& worst = *std::ranges::max_element(causes, {}, [&](const Delay& cause) { return own.value(cause.wait); });
  if (own.value(worst.wait) > 0.1 * (own.value("wait.work") + own.value("wait.overhead") + own.value("wait.requeue")))
    return because(worst.kind,
                   fmt::format("{}, which added {} to the average run", worst.text, own[worst.wait].text()));
  if (own.value("runs.timed_out") + own.value("runs.unfinished") > 0)
    return because(Cause::run_timeout,
                   fmt::format("Nothing queued, but {} needs longer than its timeout or the run's cut-off", own.key));
  if (own.value("runs.step_failed") > 0)
    return because(Cause::step_failures, fmt::format("Steps of {} failed at their own rate", own.key));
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
  return first.value_or(Bottleneck{Cause::none, "", "Nothing ran out."});
}

}  // namespace analysis
