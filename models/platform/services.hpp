#pragma once

#include "models/platform/service_config.hpp"

namespace models {

// A user reaches the same replica while none changes.
struct Caller {
  size_t user = 0;
  size_t hub = 0;
  int times = 1;  // the CPU of this many requests is asked for in one
};

// One hub's notebooks.
struct HubLoad {
  int running = 0;
  int starting = 0;
  double starts = 0;  // so far
};

// The dashboard, hub and other pods that answer users. Each replica has a CPU, memory and an API client.
class Services {
 public:
  // Told with a change of 1 when a service loses its last replica, and with -1 when it has one again.
  using OnOutage = std::function<void(size_t service, int change)>;

  Services(const ServicesConfig& config, ReplicaControllers& controllers, sim::Seed seed);
  void start(const OnOutage& on_outage);

  // One after another; false at the first that fails and is not optional.
  sim::Task<bool> send(const Requests& requests, Caller caller);
  // The same without waiting for the answer.
  void post(const Requests& requests, Caller caller);
  // Again and again, with a pause of a second after each answer.
  sim::Task<> repeat(const Requests& requests, Caller caller);
  // While the count is above zero, the service runs but does not listen.
  void count_refusal(size_t service, int change) { all_[service].refusals += change; }
  void set_load(size_t hub, HubLoad load);

  Service& operator[](size_t service) { return all_[service].service; }
  bool all_up() const { return std::ranges::none_of(all_, &Running::down); }
  sim::Duration cpu_used(size_t service);
  MemoryUse memory_used(size_t service) const { return all_[service].memory; }
  // Whether the tabs of people who are at work go on polling. A bill needs them only if an autoscaler sees their load.
  bool sessions_poll = true;

 private:
  struct Running {
    Running(const ServiceConfig& of, ReplicaControllers& controllers, sim::Seed seed)
        : config(of),
          service(of.set, of.usable, controllers, seed),
          flow(controllers.cluster.control_plane.new_flow(of.client.level)),
          restarts((seed / "restarts").stream()) {}

    bool listens() const { return !down && refusals == 0; }

    const ServiceConfig& config;
    Service service;
    Flow flow;  // its replicas share one account
    sim::Stream restarts;
    sim::Duration used_on_control_plane;
    MemoryUse memory;
    HubLoad load;
    bool down = false;
    int refusals = 0;
  };

  sim::Task<bool> answer(Running& running, Service::Backend& backend, const RequestConfig& request, int times);
  sim::Task<bool> compute(Running& running, Service::Backend& backend, const RequestConfig& request, int times);
  sim::Task<bool> take_turns(Running& running, Service::Backend& backend, const RequestConfig& request, int times);
  sim::Task<bool> call_from_loop(const EventLoopConfig& config, Service::Backend& backend, const Call& call);
  double search_weight(const Running& running, const RequestConfig& request);
  static void apply_load(Running& running);
  static void check_memory(Running& running, Service::Backend& backend);

  const ServicesConfig& config_;
  ControlPlane& control_plane_;
  ApiClient direct_;
  sim::Stream jitter_;
  std::deque<Running> all_;
  std::vector<HubLoad> hubs_;
  HubLoad total_;
};

}  // namespace models
