#include "analysis/metrics/workload_recorder.hpp"

namespace analysis {

WorkloadRecorder::WorkloadRecorder(const models::Scenario& of)
    : config(of.workloads),
      deployments(config.deployments.size()),
      pools(config.batch.size()),
      pipelines(config.pipelines.size()) {
  for (const models::ReplicaConfig* set : of.replica_sets())
    sets.push_back({.config = set, .most_ready = set->replicas});
}

void WorkloadRecorder::on(models::Rescaled change) {
  Set& set = sets[change.set];
  ++(change.to > change.from ? set.raised : set.lowered);
  if (change.to > change.from && !set.first_raised) set.first_raised = sim::now();
  set.wanted.add({}, change.to);
}

void WorkloadRecorder::on(models::ReplicaReady replica) {
  Set& set = sets[replica.set];
  set.starts.push_back(replica.took.value);
  if (replica.ready <= set.most_ready) return;
  set.most_ready = replica.ready;
  set.most_ready_at = sim::now();
}

void WorkloadRecorder::on(models::RequestEnded request) {
  Deployment& deployment = deployments[request.deployment];
  const bool answered = request.outcome == models::RequestOutcome::answered;
  ++deployment.outcomes[static_cast<size_t>(request.outcome)];
  deployment.latencies.push_back(answered ? request.took.value : INFINITY);
}

void WorkloadRecorder::on(models::JobEnded job) {
  Pool& pool = pools[job.pool];
  pool.waits.push_back(job.completed ? job.waited.value : INFINITY);
  if (job.completed) pool.last_completed = sim::now();
}

void WorkloadRecorder::on(models::JobKilled job) {
  Pool& pool = pools[job.pool];
  ++pool.killed;
  pool.killed_beside_idle += job.beside_idle ? 1 : 0;
  pool.lost += job.lost;
}

void WorkloadRecorder::on(models::RunCallEnded call) {
  pipelines[call.pipeline].calls[static_cast<size_t>(call.call)].push_back(call.took.value);
}

void WorkloadRecorder::on(const models::WorkloadSample& sample) {
  const sim::Duration span = sim::now() - std::exchange(sampled_, sim::now());
  for (size_t i = 0; i < sets.size(); ++i) {
    Set& set = sets[i];
    const auto& now = sample.sets[i];
    set.wanted.add(span, now.wanted);
    set.placed.add(span, now.placed);
    set.ready.add(span, now.ready);
    set.unschedulable.add(span, now.unschedulable);
    if (set.config->autoscaler && now.wanted >= set.config->autoscaler->spec.max) set.at_max += span;
  }
  for (size_t i = 0; i < deployments.size(); ++i) deployments[i].connections.add(span, sample.connections[i]);
  for (size_t i = 0; i < pools.size(); ++i) {
    pools[i].idle.add(span, sample.jobs[i].idle);
    pools[i].running.add(span, sample.jobs[i].running);
  }
  for (size_t i = 0; i < pipelines.size(); ++i) pipelines[i].active.add(span, sample.active_runs[i]);
  workflow_backlog.add(span, static_cast<double>(sample.workflow_backlog));
  persistence_backlog.add(span, static_cast<double>(sample.persistence_backlog));
  workflow_throttled = sample.workflow_throttled;
}

void WorkloadRecorder::write_row(TimelineWriter& writer) const {
  using enum TimelineWriter::Kind;
  const auto put = [&](TimelineWriter::Kind kind, double value, const std::string& key, const char* name) {
    writer.put(kind, value, [&] { return key + name; });
  };
  for (const Set& set : sets) {
    put(count, set.wanted.last, set.config->key, ".replicas");
    put(count, set.ready.last, set.config->key, ".ready");
  }
  for (size_t i = 0; i < deployments.size(); ++i) {
    const Deployment& deployment = deployments[i];
    const std::string& key = config.deployments[i].replicas.key;
    const auto requests = static_cast<double>(deployment.latencies.size());
    put(total, requests, key, ".requests_per_second");
    put(total, requests - deployment.outcomes.front(), key, ".errors_per_second");
    put(count, deployment.connections.last, key, ".connections");
  }
  for (size_t i = 0; i < pools.size(); ++i) {
    const std::string& key = config.batch[i].workers.key;
    put(count, pools[i].idle.last, key, ".jobs_idle");
    put(count, pools[i].running.last, key, ".jobs_running");
    put(count, pools[i].killed, key, ".jobs_killed");
  }
  for (size_t i = 0; i < pipelines.size(); ++i)
    put(count, pipelines[i].active.last, "pipelines." + config.pipelines[i].name, ".active_runs");
}

}  // namespace analysis
