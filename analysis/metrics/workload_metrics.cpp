
#include "analysis/metrics/statistics.hpp"
#include "analysis/metrics/workload_recorder.hpp"

namespace analysis {
namespace {

using enum models::Unit;
using Value = MetricList::Value;

Value seconds_of(std::optional<sim::Time> time) { return time ? Value(time->value) : std::nullopt; }

void measure_set(const WorkloadRecorder::Set& set, MetricList& list) {
  const std::string& key = set.config->key;

  list.add(key + ".replicas.peak", count, "Most pods wanted at once.", set.wanted.peak);
  list.add(key + ".replicas.at_max", seconds, "How long the autoscaler stood at its maximum.", set.at_max.value);
  list.add(key + ".replicas.unschedulable", seconds, "How long a pod had no node.", set.unschedulable.above_zero.value);
  list.add(key + ".pod_hours", number, "Hours that its pods held room on nodes.", set.placed.area / 3600);
  list.add(key + ".scale_up.count", count, "Times that the autoscaler added pods.", set.raised);
  const char* never = "it never grew";
  list.add(key + ".scale_up.first_at", seconds, "When it first did.", seconds_of(set.first_raised), never);
  list.add(key + ".scale_up.pod_start", seconds, "From a new pod's creation to Ready; the mean.",
           set.starts.empty() ? Value() : mean_of(set.starts), never);
  list.add(key + ".scale_up.ready_at", seconds, "When the most pods were first Ready.", seconds_of(set.most_ready_at),
           never);
  list.add(key + ".scale_down.count", count, "Times that the autoscaler removed pods.", set.lowered);
}

void measure_deployment(const std::string& key, const WorkloadRecorder::Deployment& deployment, MetricList& list) {
  const auto requests = static_cast<double>(deployment.latencies.size());
  const double errors = requests - deployment.outcomes.front();
  list.add(key + ".requests", count, "Those that ended within the run.", requests);
  list.add(key + ".errors", count, "Requests that got no answer.", errors).harm = "request{} failed";
  for (size_t i = 1; i < deployment.outcomes.size(); ++i) {
    list.add(key + ".errors." + models::request_outcome_names[i], count,
             "By cause: no Ready pod, a pod full or not yet listening, the client's timeout, a deleted pod.",
             deployment.outcomes[i]);
  }
  list.add(key + ".error_share", share, "Errors for each request.", MetricList::when(requests > 0, errors / requests),
           "no request came");
  list.add_times(key + ".latency", "Of answered requests; an objective counts an error as infinitely late.",
                 deployment.latencies, "no request was answered", key + ".errors");
  list[key + ".latency.p90"].symptom = true;
  list.add(key + ".connections.peak", count, "Most open on one pod, sampled every 5 s.", deployment.connections.peak);
}

void measure_pool(const std::string& key, const WorkloadRecorder::Pool& pool, MetricList& list) {
  const auto unfinished = static_cast<double>(std::ranges::count(pool.waits, INFINITY));
  const double completed = static_cast<double>(pool.waits.size()) - unfinished;
  list.add(key + ".jobs.completed", count, "Jobs that ran to their end.", completed);
  list.add(key + ".jobs.unfinished", count, "Jobs that had not when the run ended.", unfinished).harm =
      "job{} never finished";
  list.metrics.back().left_undone = true;
  list.add(key + ".jobs.killed", count, "Times that a running job lost its worker, and had to start again.",
           pool.killed)
      .harm = "job{} killed and started again";
  list.add(key + ".jobs.killed_beside_idle", count, "Those of them where a worker with no job was spared.",
           pool.killed_beside_idle);
  list.add(key + ".jobs.queued.peak", count, "The longest queue.", pool.idle.peak);
  list.add(key + ".work_lost", seconds, "What killed jobs had run for, in total.", pool.lost.value);
  list.add(key + ".job_hours", number, "Hours that the queue showed jobs as running.", pool.running.area / 3600);
  list.add_times(key + ".job_wait", "From submission until the attempt that completed began.", pool.waits,
                 "no job completed", key + ".jobs.unfinished");
  list[key + ".job_wait.p90"].symptom = true;
  Metric& done = list.add(key + ".done_at", seconds, "When the last job completed.",
                          MetricList::when(completed > 0, pool.last_completed.value), "no job completed");
  done.failures = key + ".jobs.unfinished";
  if (unfinished > 0) done.judged = INFINITY;
}

void measure_pipeline(const std::string& key, const WorkloadRecorder::Pipeline& pipeline, MetricList& list) {
  const auto runs = static_cast<double>(pipeline.runs.size());
  std::array<double, models::run_outcome_names.size()> outcomes{};
  models::RunWaits waits{};
  std::vector<double> durations;
  double pods = 0;
  for (const models::RunEnded& run : pipeline.runs) {
    ++outcomes[static_cast<size_t>(run.outcome)];
    durations.push_back(run.outcome == models::RunOutcome::succeeded ? run.took.value : INFINITY);
    for (size_t i = 0; i < waits.size(); ++i) waits[i] += run.waits[i];
    pods += run.pods;
  }
  list.add(key + ".runs.succeeded", count, "Runs of which every step succeeded.", outcomes.front());
  list.add(key + ".runs.failed", count, "All other runs.", runs - outcomes.front()).harm = "pipeline run{} failed";
  for (size_t i = 1; i < outcomes.size(); ++i)
    list.add(key + ".runs." + models::run_outcome_names[i], count, "Failed runs, by their first cause.", outcomes[i]);
  list[key + ".runs.unfinished"].left_undone = true;
  list[key + ".runs.unfinished"].harm = "pipeline run{} never finished";
  list.add(key + ".runs.peak_active", count, "Most runs at once that the database showed as not ended.",
           pipeline.active.peak);
  list.add(key + ".pods", count, "Pods created, with drivers and retries.", pods);
  list.add_times(key + ".duration",
                 "From created to finished, of runs that succeeded; an objective counts the others as infinitely long.",
                 std::move(durations), "no run succeeded", key + ".runs.failed");
  list[key + ".duration.p90"].symptom = true;
  constexpr std::array help{"held by a parallelism limit",
                            "waiting out the controller's requeue delay",
                            "waiting for the controller's workers and rate limits",
                            "waiting for a node",
                            "pulling images, starting pods and saving outputs",
                            "working",
                            "lost to CPU limits and crowded nodes"};
  static_assert(help.size() == models::run_wait_names.size());
  for (size_t i = 0; i < waits.size(); ++i) {
    list.add(key + ".wait." + models::run_wait_names[i], seconds,
             std::string("Mean time ") + help[i] + ", along the critical path of all runs.",
             MetricList::when(runs > 0, waits[i].value / runs), "no run was submitted");
  }
  for (size_t i = 0; i < pipeline.calls.size(); ++i) {
    const bool status = i == static_cast<size_t>(models::RunCall::status);
    list.add_times(
        key + '.' + models::run_call_names[i] + "_latency",
        status ? "From a run's end until the database shows it." : "Of this call to the pipelines API server.",
        pipeline.calls[i], "it did not happen");
  }
}

}  // namespace

void measure_workloads(const WorkloadRecorder& run, MetricList& list) {
  auto set = run.sets.begin();
  while (set != run.sets.end() - std::ssize(run.deployments) - std::ssize(run.pools))
    measure_set(*set++, list);  // services
  for (const WorkloadRecorder::Deployment& deployment : run.deployments) {
    measure_set(*set, list);
    measure_deployment(set++->config->key, deployment, list);
  }
  for (const WorkloadRecorder::Pool& pool : run.pools) {
    measure_set(*set, list);
    measure_pool(set++->config->key, pool, list);
  }
  for (size_t i = 0; i < run.pipelines.size(); ++i)
    measure_pipeline("pipelines." + run.config.pipelines[i].name, run.pipelines[i], list);
  if (run.pipelines.empty()) return;
  list.add("pipeline_engine.controller.backlog.peak", count, "Most runs waiting for a worker.",
           run.workflow_backlog.peak);
  list.add("pipeline_engine.controller.throttled", seconds, "Total delay from its rate limits.",
           run.workflow_throttled.value);
  list.add("pipeline_engine.persistence_agent.backlog.peak", count, "Most runs waiting to be reported.",
           run.persistence_backlog.peak);
}

}  // namespace analysis
