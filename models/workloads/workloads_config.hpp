#pragma once

#include "models/workloads/batch/batch_config.hpp"
#include "models/workloads/deployments/deployment_config.hpp"
#include "models/workloads/pipelines/pipeline_config.hpp"

namespace models {

// What runs on the cluster besides notebooks.
struct WorkloadsConfig {
  std::vector<DeploymentConfig> deployments;
  std::vector<BatchConfig> batch;
  PipelineEngineConfig engine;
  std::vector<PipelineConfig> pipelines;

  bool empty() const { return deployments.empty() && batch.empty() && pipelines.empty(); }
  // The Deployments, then the batch pools' workers.
  std::vector<const ReplicaConfig*> replica_sets() const;
  // Every submitter of jobs, then every pipeline.
  std::vector<const Submissions*> submissions() const;
};
void declare(Section& root, WorkloadsConfig& config, const ReplicaChoices& choices);

}  // namespace models
