#pragma once

#include "models/workloads/batch/batch_pool.hpp"
#include "models/workloads/deployments/deployment.hpp"
#include "models/workloads/pipelines/pipelines.hpp"
#include "models/workloads/workloads_config.hpp"

namespace models {

// All that an autoscaler can follow, from the names under these keys of a scenario.
std::vector<Exported> all_exported(const Section& root);

// The Deployments, batch pools and pipelines of a run.
class Workloads {
 public:
  // `latest` is kept up to date by the caller; the cluster's own quantities are exported from it.
  Workloads(const WorkloadsConfig& config, const Calendar& calendar, ReplicaControllers& controllers,
            const Sample& latest, sim::Seed seed);

  // When no job or pipeline run is left to wait for.
  sim::Task<> all_ended();
  void take_sample();
  void come_again(const Repeat& repeat, sim::Duration length_of_traffic);
  // Reports what has not ended.
  void cut_off();

 private:
  ReplicaControllers& controllers_;
  std::deque<Deployment> deployments_;
  std::deque<BatchPool> batch_;
  std::optional<Pipelines> pipelines_;
};

}  // namespace models
