#include "models/workloads/workloads_config.hpp"

#include "models/workloads/workloads.hpp"

namespace models {

void declare(Section& root, WorkloadsConfig& config, const PodChoices& pods) {
  // A part that nothing uses is left out, or its defaults would count among the inputs of every scenario.
  const auto used = [&](std::initializer_list<const char*> keys) {
    return root.describing() || std::ranges::any_of(keys, [&](const char* key) { return root.has(key); });
  };
  root.section("pod_autoscaling", "The HorizontalPodAutoscaler controller, and how metrics reach it.",
               [&](Section& section) {
                 if (used({"pod_autoscaling", "deployments", "batch"})) declare(section, config.autoscaling);
               });
  const ReplicaChoices choices{pods, config.autoscaling,
                               all_exported(root.keys("deployments"), root.keys("batch"), root.keys("pipelines"))};
  root.collection("deployments", "Services that answer requests, by name.", config.deployments,
                  [&](Section& section, DeploymentConfig& deployment) { declare(section, deployment, choices); });
  root.collection("batch", "Pools of workers that run queued jobs, as HTCondor does, by name.", config.batch,
                  [&](Section& section, BatchConfig& pool) { declare(section, pool, choices); });
  root.section("pipeline_engine", "What runs pipelines: Kubeflow Pipelines on Argo Workflows.", [&](Section& section) {
    if (used({"pipeline_engine", "pipelines"})) declare(section, config.engine);
  });
  root.collection("pipelines", "Graphs of steps and their runs, by name.", config.pipelines,
                  [&](Section& section, PipelineConfig& pipeline) { declare(section, pipeline, config.engine, pods); });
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
