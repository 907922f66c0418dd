#pragma once

#include "models/replicas/service.hpp"

namespace models {

struct CollectionConfig {
  std::string name;
  int objects = 0;
  double per_user = 0;
  sim::Bytes size;
  bool allocates_address = false;
};

// A service that is one thread with an event loop.
struct EventLoopConfig {
  double blocked = 0;
  double cold = 0;
  sim::Duration call_timeout;
  sim::Duration call_retries_for;
};

// Of one replica.
struct ServiceMemory {
  sim::Bytes base;
  sim::Bytes per_server;
  sim::Bytes per_request;

  bool is_known() const { return (base + per_server + per_request).value > 0; }
};

// How a program reaches the API server.
struct ClientConfig {
  RateLimit limit;
  Level level = Level::workload_low;
  int connections = INT32_MAX;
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
  ClientConfig client;
  std::string recorded_as;
  sim::Cores idle_cpu;
  std::optional<EventLoopConfig> event_loop;
  ServiceMemory memory;
  size_t hub = 0;  // that it serves, if it is a single process; 0 is the platform's own

  // The CPU that one replica can use.
  sim::Cores capacity() const {
    const sim::Cores own = event_loop ? sim::Cores{std::min(usable.value, 1.0) / (1 + event_loop->blocked)} : usable;
    return std::min(own, resources.cpu_limit.value_or(own));
  }
};

struct RequestConfig {
  std::string name;
  std::optional<size_t> service;
  double weight = 1;
  double weight_per_server = 0;
  double weight_per_event = 0;
  int turns = 1;
  bool optional = false;
  std::vector<Call> calls;
};
using Requests = std::vector<size_t>;

// What a platform's front end can ask for, and who answers.
struct ServicesConfig {
  std::vector<CollectionConfig> collections;
  std::vector<ServiceConfig> services;
  std::vector<RequestConfig> requests;
  ClientConfig direct;  // for requests that no service answers
  // By hub, the service that stands for each declared one.
  std::vector<std::vector<size_t>> by_hub;

  // Gives another hub its own copy of each service that is a single process.
  void add_hub(const std::string& name);

  // A list of API calls: `get`, `list COLLECTION`, `create [COLLECTION]`, `update`, `delete [COLLECTION]`, each
  // with an optional repeat such as `x3`, or the name of an earlier request for all of its calls.
  void declare_calls(Section& section, const char* key, std::vector<Call>& calls, const char* help) const;
  // Whether the service answers one of these requests.
  bool serves(size_t service, const Requests& any_of) const;
  std::vector<double> initial_objects(int users) const;
};
void declare(Section& platform, ServicesConfig& config, const ClusterConfig& cluster, const ReplicaChoices& choices);

}  // namespace models
