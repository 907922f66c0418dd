#pragma once

#include "models/replicas/event_loop.hpp"
#include "models/replicas/replica_set.hpp"
#include "sim/detached.hpp"

namespace models {

// What each pod of a Service exports, for the owner with this key.
std::vector<Exported> exported_by_service(const std::string& key);

// Replicas that answer requests behind a Kubernetes Service: a dashboard, a hub or a Deployment.
class Service final : ReplicaSet::Program {
 public:
  struct Backend {
    Backend(ReplicaSet::Replica& replica, sim::Cores capacity)
        : index(replica.index), pod(*replica.pod), cpu(capacity), loop(capacity) {}

    // Not if its machine has died or, with no readiness probe, its program does not listen yet.
    bool answers() const { return sim::now() >= pod.answering; }

    sim::Duration cpu_used() const { return cpu.used() + loop.used(); }

    size_t index;
    Pod& pod;
    sim::Cpu cpu;
    EventLoop loop;  // a program runs on this or on `cpu`
    sim::Detached in_progress;
    std::optional<ApiClient> client;
    double slowdown = 1;  // from its node's other pods
    sim::Duration used;   // CPU time when that was last worked out
    int connections = 0;
    double requests = 0;
    double errors = 0;
    int restarts = 0;        // in progress
    sim::Time killed_until;  // for memory
    sim::Time deleted = sim::Time::infinite();
  };
  struct Listener {
    std::function<void(Backend&)> on_ready;
    std::function<void()> on_change;  // of the endpoints; may be empty
  };

  // A replica can use `usable` cores, or its CPU limit if that is less.
  Service(const ReplicaConfig& config, sim::Cores usable, ReplicaControllers& controllers, sim::Seed seed);

  // Puts the first replicas in place, already running.
  void start(Listener listener);
  // Takes that many replicas out of service for a while.
  sim::Task<> restart(size_t replicas, sim::Duration length);

  // The same for one that is killed, and loses its requests.
  sim::Task<> kill(Backend& backend, sim::Duration length);

  // Those that get requests.
  const std::vector<Backend*>& endpoints() const { return endpoints_; }
  // All that there have been, by index.
  std::map<size_t, Backend>& backends() { return backends_; }

 private:
  void on_ready(ReplicaSet::Replica& replica) override;
  void on_deleted(ReplicaSet::Replica& replica) override;
  sim::Duration notices_loss() const override { return controllers_.cluster.config.nodes.failure_noticed; }
  void update_endpoints();
  sim::Task<> withdraw(std::vector<Backend*> chosen, sim::Duration length);
  sim::Task<> share_nodes();

  sim::Cores capacity_;
  ReplicaControllers& controllers_;
  Listener listener_;
  std::map<size_t, Backend> backends_;
  std::vector<Backend*> ready_;
  std::vector<Backend*> endpoints_;
  ReplicaSet replicas_;
};

}  // namespace models
