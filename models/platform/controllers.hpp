#pragma once

#include <map>

#include "models/platform/server.hpp"
#include "models/platform/services.hpp"

namespace models {

struct ControllerConfig {
  std::string name;
  int workers = 1;
  RateLimit client;
  sim::RandomDuration lag;
  std::vector<Call> on_start;
  std::vector<Call> on_first_start;
  sim::RandomDuration first_start_hold;
  std::vector<Call> on_pod_change;
  int events = 0;
  bool shows_readiness = false;
};
void declare(Section& section, ControllerConfig& config, const ServicesConfig& services);

// One of the platform's own controllers. A start passes through each in turn before it has a pod.
class Controller {
 public:
  Controller(const ControllerConfig& config, ControlPlane& control_plane, std::function<void(Server&)> pass_on);

  void start(Server& server);
  void pod_changed(Server& server);

  Sample::Controller load() const;

 private:
  struct Object {
    sim::WorkQueue::Key key;
    Server* server = nullptr;
    bool to_start = false;
    bool pod_changed = false;
  };

  Object& object_of(Server& server);
  ApiClient& client_for(int collection);
  sim::Task<> insist(const std::vector<Call>& calls);
  sim::Task<> notice(Object& object, sim::Duration lag);
  sim::Task<> reconcile(Object& object);

  const ControllerConfig& config_;
  ControlPlane& control_plane_;
  Flow flow_;
  std::map<int, ApiClient> clients_;  // by collection
  std::function<void(Server&)> pass_on_;
  std::deque<Object> objects_;
  sim::WorkQueue queue_;
};

}  // namespace models
