#pragma once

#include "models/replicas/replica_set.hpp"
#include "models/workloads/deployments/deployment_config.hpp"

namespace models {

// Pods that answer requests behind a Service, which sends each to a Ready pod at random.
class Deployment final : ReplicaSet::Program {
 public:
  Deployment(const DeploymentConfig& config, size_t index, const Calendar& calendar, ReplicaControllers& controllers,
             sim::Seed seed);

  const ReplicaSet& replicas() const { return replicas_; }
  int most_connections() const;

 private:
  struct Backend {
    Backend(Pod& own, sim::Cores capacity) : pod(own), cpu(capacity) {}

    Pod& pod;
    sim::Cpu cpu;
    double slowdown = 1;  // from its node's other pods
    sim::Duration used;   // when that was last worked out
    int connections = 0;
    double requests = 0;
    double errors = 0;
    sim::Time deleted = sim::Time::infinite();
  };

  void on_ready(ReplicaSet::Replica& replica) override;
  void on_deleted(ReplicaSet::Replica& replica) override;
  sim::Duration notices_loss() const override { return controllers_.cluster.config.nodes.failure_noticed; }
  sim::Task<> send_load(Calendar calendar);
  void route(sim::Seed seed);
  sim::Task<> serve(Backend& backend, sim::Duration work, sim::Duration wait);
  sim::Task<> share_nodes();

  const DeploymentConfig& config_;
  size_t index_;
  ReplicaControllers& controllers_;
  sim::Seed seed_;
  std::map<size_t, Backend> backends_;  // by replica
  std::vector<Backend*> endpoints_;
  ReplicaSet replicas_;
};

}  // namespace models
