#include "models/workloads/workloads.hpp"

namespace models {
namespace {

struct ClusterQuantity {
  const char* owner;
  const char* what;
  bool counter;
  double (*read)(const Sample&);
};
constexpr ClusterQuantity cluster_quantities[] = {
    {"users", "running", false, [](const Sample& sample) -> double { return sample.running_users; }},
    {"users", "waiting", false, [](const Sample& sample) -> double { return sample.waiting_users; }},
    {"users", "starting", false, [](const Sample& sample) -> double { return sample.pending_spawns; }},
    {"pods", "total", false, [](const Sample& sample) -> double { return sample.pods; }},
    {"pods", "unschedulable", false, [](const Sample& sample) -> double { return sample.unschedulable; }},
    {"nodes", "ready", false, [](const Sample& sample) -> double { return sample.ready_nodes; }},
    {"api", "requests", true, [](const Sample& sample) { return sample.api.requests(); }}};

Exported active_runs_of(const std::string& pipeline) { return {"pipelines." + pipeline, "active_runs"}; }

}  // namespace

void declare(Section& root, WorkloadsConfig& config, const ReplicaChoices& choices) {
  root.collection("deployments", "Services that answer requests, by name.", config.deployments,
                  [&](Section& section, DeploymentConfig& deployment) { declare(section, deployment, choices); });
  root.collection("batch", "Pools of workers that run queued jobs, as HTCondor does, by name.", config.batch,
                  [&](Section& section, BatchConfig& pool) { declare(section, pool, choices); });
  root.section("pipeline_engine", "What runs pipelines: Kubeflow Pipelines on Argo Workflows.", [&](Section& section) {
    // Unless it is used, its defaults would count among the inputs of every scenario.
    if (root.describing() || root.has("pipeline_engine") || root.has("pipelines")) declare(section, config.engine);
  });
  root.collection(
      "pipelines", "Graphs of steps and their runs, by name.", config.pipelines,
      [&](Section& section, PipelineConfig& pipeline) { declare(section, pipeline, config.engine, choices.pods); });
}

std::vector<const ReplicaConfig*> WorkloadsConfig::replica_sets() const {
  std::vector<const ReplicaConfig*> sets;
  sets.reserve(deployments.size() + batch.size());
  for (const DeploymentConfig& deployment : deployments) sets.push_back(&deployment.replicas);
  for (const BatchConfig& pool : batch) sets.push_back(&pool.workers);
  return sets;
}

std::vector<const Submissions*> WorkloadsConfig::submissions() const {
  std::vector<const Submissions*> all;
  for (const BatchConfig& pool : batch) {
    for (const JobsConfig& jobs : pool.jobs) all.push_back(&jobs.submissions);
  }
  for (const PipelineConfig& pipeline : pipelines) all.push_back(&pipeline.submissions);
  return all;
}

std::vector<Exported> all_exported(const Section& root) {
  std::vector<Exported> all;
  const auto add = [&](const std::vector<Exported>& more) { all.insert(all.end(), more.begin(), more.end()); };
  for (const std::string& name : root.child("platform").keys("services")) add(exported_by_service("services." + name));
  for (const std::string& name : root.keys("deployments")) add(exported_by_deployment(name));
  for (const std::string& name : root.keys("batch")) add(exported_by_batch_pool(name));
  for (const std::string& name : root.keys("pipelines")) all.push_back(active_runs_of(name));
  for (const ClusterQuantity& quantity : cluster_quantities)
    all.push_back({quantity.owner, quantity.what, false, quantity.counter});
  return all;
}

Workloads::Workloads(const WorkloadsConfig& config, const Calendar& calendar, ReplicaControllers& controllers,
                     const Sample& latest, sim::Seed seed)
    : controllers_(controllers) {
  MetricPath& metrics = controllers_.metrics;
  for (const ClusterQuantity& quantity : cluster_quantities)
    metrics.expose_value(quantity.owner, quantity.what, MetricPath::whole,
                         [&quantity, &latest] { return quantity.read(latest); });
  for (const DeploymentConfig& deployment : config.deployments)
    deployments_.emplace_back(deployment, deployments_.size(), calendar, controllers_, seed / deployment.replicas.key);
  for (const BatchConfig& pool : config.batch)
    batch_.emplace_back(pool, batch_.size(), calendar, controllers_, seed / pool.workers.key);
  if (config.pipelines.empty()) return;
  pipelines_.emplace(config.engine, config.pipelines, calendar, controllers_.cluster, controllers_.observer,
                     seed / "pipelines");
  for (size_t i = 0; i < config.pipelines.size(); ++i) {
    const Exported runs = active_runs_of(config.pipelines[i].name);
    metrics.expose_value(runs.owner, runs.what, MetricPath::whole, [this, i] { return pipelines_->active_runs(i); });
  }
}

sim::Task<> Workloads::all_ended() {
  for (BatchPool& pool : batch_) co_await pool.all_ended();
  if (pipelines_) co_await pipelines_->all_ended();
}

void Workloads::take_sample() {
  WorkloadSample sample;
  for (const ReplicaSet* set : controllers_.sets) sample.sets.push_back(set->sample());
  for (const Deployment& deployment : deployments_) sample.connections.push_back(deployment.most_connections());
  for (const BatchPool& pool : batch_) sample.jobs.push_back(pool.jobs());
  if (pipelines_) pipelines_->describe(sample);
  controllers_.observer.on(sample);
}

void Workloads::cut_off() {
  for (BatchPool& pool : batch_) pool.cut_off();
  if (pipelines_) pipelines_->cut_off();
}

void Workloads::come_again(const Repeat& repeat, sim::Duration length_of_traffic) {
  for (Deployment& deployment : deployments_) {
    if (repeat.from.value == 0) deployment.send_again({repeat.calendar.week_time, length_of_traffic});
  }
  for (BatchPool& pool : batch_) pool.submit_again(repeat);
  if (pipelines_) pipelines_->submit_again(repeat);
}

}  // namespace models
