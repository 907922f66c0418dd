#include "models/workloads/workloads_config.hpp"

namespace models {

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

}  // namespace models
