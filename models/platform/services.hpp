#pragma once

#include "models/replicas/service.hpp"

namespace models {

struct CollectionConfig {
  std::string name;
  int objects = 0;
  double per_user = 0;
};

struct ServiceConfig {
  std::string name;
  ReplicaConfig set;
  ContainerResources resources;
  sim::Cores usable;
  bool on_control_plane = false;
  bool single_process = false;
  sim::Duration request_cpu;
  sim::Cores per_server;
  sim::Cores per_spawn;
  sim::Duration timeout;
  sim::RandomDuration startup;
  RateLimit client;
  std::string recorded_as;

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
void declare(Section& platform, ServicesConfig& config, const ClusterConfig& cluster, const ReplicaChoices& choices);

// The dashboard, hub and other pods that answer users, each replica a CPU and an API client.
class Services {
 public:
  // Told with a change of 1 when a service loses its last replica, and with -1 when it has one again.
  using OnOutage = std::function<void(size_t service, int change)>;

  Services(const ServicesConfig& config, ReplicaControllers& controllers, sim::Seed seed);
  void start(const OnOutage& on_outage);

  // One after another; false at the first that fails. A user reaches the same replica while none changes.
  sim::Task<bool> send(const Requests& requests, size_t user);
  // The same without waiting for the answer.
  void post(const Requests& requests, size_t user);
  // For calls that no service makes.
  ApiClient& direct() { return direct_; }

  Service& operator[](size_t service) { return all_[service].service; }
  bool all_up() const { return std::ranges::none_of(all_, &Running::down); }
  void set_load(int servers, int spawns);
  sim::Duration cpu_used(size_t service);

 private:
  struct Running {
    Running(const ServiceConfig& config, ReplicaControllers& controllers, sim::Seed seed)
        : service(config.set, config.usable, controllers, seed) {}

    Service service;
    sim::Duration used_on_control_plane;
    bool down = false;
  };

  const ServicesConfig& config_;
  ControlPlane& control_plane_;
  ApiClient direct_;
  std::deque<Running> all_;
  int servers_ = 0;
  int spawns_ = 0;
};

}  // namespace models
