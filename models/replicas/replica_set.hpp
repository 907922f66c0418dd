#pragma once

#include "models/cluster/cluster.hpp"
#include "models/observations/workload_observations.hpp"
#include "models/replicas/metric_path.hpp"

namespace models {

class ReplicaSet;

// What all sets of replicas share. Each of kube-controller-manager's controllers has a rate limit of its own.
struct ReplicaControllers {
  // The observer hears of the sets that are `watched`, by their index there. Any with an autoscaler must be among them.
  ReplicaControllers(const PodAutoscalingConfig& config, std::vector<const ReplicaConfig*> watched, Cluster& on,
                     sim::Seed seed);

  const HpaSettings& settings;
  Cluster& cluster;
  WorkloadObserver& observer;
  MetricPath metrics;
  ApiClient autoscalers;
  ApiClient deployments;
  ApiClient replica_sets;
  std::vector<const ReplicaConfig*> configs;  // those that are watched
  std::vector<const ReplicaSet*> sets;        // the same, once they are made
};

// The pods of a Deployment, kept at the wanted count.
class ReplicaSet {
 public:
  struct Replica final : PodWatcher {
    Replica(ReplicaSet& of, size_t place) : set(of), index(place) {}
    void on_pod(Pod& changed) override { set.on_pod(*this, changed); }
    void on_lost(Pod& /*pod*/) override { set.on_lost(*this); }
    PodReading::Phase phase() const;

    ReplicaSet& set;
    size_t index;
    PodRef pod;
    bool up = false;       // from Ready until it is gone
    bool leaving = false;  // chosen for deletion
    int deletion_cost = 0;
  };

  // What runs in the pods.
  class Program {
   public:
    virtual void on_ready(Replica& replica) = 0;
    // Only for one that was ready.
    virtual void on_deleted(Replica& replica) = 0;
    // How long after its machine has died a replica is taken to be gone.
    virtual sim::Duration notices_loss() const { return {}; }

   protected:
    ~Program() = default;
  };

  ReplicaSet(const ReplicaConfig& config, Program& program, ReplicaControllers& controllers, sim::Seed seed);

  // Puts the first pods in place, already running, and starts the autoscaler.
  void start();
  void resize(int wanted);

  const ReplicaConfig& config() const { return config_; }
  const std::vector<Replica*>& replicas() const { return live_; }
  ReplicaCounts counts() const { return {wanted_, static_cast<int>(live_.size()), ready_}; }
  WorkloadSample::Replicas sample() const;

 private:
  Replica& add(bool running);
  void on_pod(Replica& replica, const Pod& pod);
  void on_lost(Replica& replica);
  void mark_ready(Replica& replica);
  void mark_gone(Replica& replica);
  sim::Task<> mark_gone_later(Replica& replica);
  std::vector<Replica*> first_to_go(size_t count) const;
  sim::Task<> reconcile();
  void wake();

  const ReplicaConfig& config_;
  std::optional<size_t> index_;  // among those that are watched
  Program& program_;
  ReplicaControllers& controllers_;
  sim::Seed seed_;
  std::deque<Replica> all_;
  std::vector<Replica*> live_;
  int wanted_ = 0;
  int ready_ = 0;
  bool dirty_ = false;
  sim::Process reconciling_;
};

// The HPA controller's loop for one set, which must have an autoscaler.
sim::Task<> autoscale(ReplicaSet& set, ReplicaControllers& controllers, sim::Seed seed);

}  // namespace models
