#pragma once

#include "models/workloads/batch/batch_pool.hpp"
#include "models/workloads/deployments/deployment.hpp"
#include "models/workloads/pipelines/pipelines.hpp"
#include "models/workloads/workloads_config.hpp"

namespace models {

// All that an autoscaler can follow in a scenario with workloads of these names.
std::vector<Exported> all_exported(const Names& deployments, const Names& batch_pools, const Names& pipelines);

// The Deployments, batch pools and pipelines of a run.
class Workloads {
 public:
  // `latest` is kept up to date by the caller; the cluster's own quantities are exported from it.
  Workloads(const WorkloadsConfig& config, const Calendar& calendar, Cluster& cluster, const Sample& latest,
            sim::Seed seed);

  // When no job or pipeline run is left to wait for.
  sim::Task<> all_ended();
  void take_sample();
  // Reports what has not ended.
  void cut_off();

 private:
  WorkloadObserver nobody_;
  ReplicaControllers controllers_;
  std::deque<Deployment> deployments_;
  std::deque<BatchPool> batch_;
  std::optional<Pipelines> pipelines_;
};

}  // namespace models
