#pragma once

#include "models/cluster/cluster.hpp"

namespace models {

struct CollectionConfig {
  std::string name;
  int objects = 0;
  double per_user = 0;
};

struct ServiceConfig {
  std::string name;
  int replicas = 1;
  ContainerResources resources;
  sim::Cores usable;
  bool on_control_plane = false;
  sim::Duration request_cpu;
  sim::Cores per_server;
  sim::Cores per_spawn;
  sim::Duration timeout;
  sim::RandomDuration startup;
  RateLimit client;
  std::string recorded_as;
  std::optional<PodSpec> pod;  // if it runs in the scenario's pools

  // Of one replica.
  sim::Cores capacity() const { return std::min(usable, resources.cpu_limit.value_or(usable)); }
};

struct RequestConfig {
  std::string name;
  std::optional<size_t> service;
  double weight = 1;
  std::vector<Call> calls;
};
using Requests = std::vector<size_t>;

// What a platform's front end can ask for, and who answers.
struct ServicesConfig {
  std::vector<CollectionConfig> collections;
  std::vector<ServiceConfig> services;
  std::vector<RequestConfig> requests;

  // A list of API calls: `get`, `list COLLECTION`, `create [COLLECTION]`, `update`, `delete [COLLECTION]`, each
  // with an optional repeat such as `x3`, or the name of an earlier request for all of its calls.
  void declare_calls(Section& section, const char* key, std::vector<Call>& calls, const char* help) const;
  // Whether the service answers one of these requests.
  bool serves(size_t service, const Requests& any_of) const;
  std::vector<double> initial_objects(int users) const;
};
void declare(Section& platform, ServicesConfig& config, const ClusterConfig& cluster);

// The dashboard, hub and other pods that answer users, each replica a CPU and an API client.
class Services {
 public:
  Services(const ServicesConfig& config, ControlPlane& control_plane);

  // One after another; false at the first that fails. A user always reaches the same replica, while it is up.
  sim::Task<bool> send(const Requests& requests, size_t user);
  // The same without waiting for the answer.
  void post(const Requests& requests, size_t user);
  // For calls that no service makes.
  ApiClient& direct() { return direct_; }

  // A replica goes down with a change of 1, and comes back with -1.
  void count_outage(size_t service, size_t replica, int change) { replicas_[service][replica].outages += change; }
  bool is_down(size_t service) { return replica_for(service, 0) == nullptr; }
  void set_load(int servers, int spawns);
  sim::Duration cpu_used(size_t service) const;

 private:
  struct Replica {
    Replica(const ServiceConfig& config, ControlPlane& control_plane)
        : cpu(config.capacity()), client(control_plane, Level::workload_low, config.client) {}
    sim::Cpu cpu;
    ApiClient client;
    int outages = 0;
  };

  Replica* replica_for(size_t service, size_t user);

  const ServicesConfig& config_;
  ControlPlane& control_plane_;
  ApiClient direct_;
  std::deque<std::deque<Replica>> replicas_;
  std::vector<sim::Duration> used_on_control_plane_;
};

}  // namespace models
