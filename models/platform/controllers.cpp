#include "models/platform/controllers.hpp"

#include "models/cluster/doubts.hpp"

namespace models {

void declare(Section& section, ControllerConfig& config, const ServicesConfig& services) {
  const char* runtime = "controller-runtime up to 0.20";
  section.field("workers", config.workers,
                {"Notebooks reconciled at once.", "1", runtime, {.most = 1000, .positive = true}});
  declare(section, config.client, "20", "30", runtime, "wait.controller");
  section.field("lag", config.lag,
                {"Before it acts on a start; holds no worker.",
                 "0s",
                 assumed,
                 {.fit = true, .bears_on = "wait.controller", .doubt = doubt::controller}});
  services.declare_calls(section, "on_start", config.on_start, "Its calls at every start.");
  services.declare_calls(section, "on_first_start", config.on_first_start, "And before those, for a new user.");
  section.field("first_start_hold", config.first_start_hold,
                {"How long a new user then holds the worker.",
                 "0s",
                 assumed,
                 {.bears_on = "wait.controller", .doubt = doubt::controller}});
  services.declare_calls(section, "on_pod_change", config.on_pod_change,
                         "Its calls when it finds that the pod has changed.");
  section.field("events", config.events, {"Events that it issues for each start.", "0", assumed, {.most = 1000}});
}

Controller::Controller(const ControllerConfig& config, ControlPlane& control_plane,
                       std::function<void(Server&)> pass_on)
    : config_(config),
      client_(control_plane, Level::workload_low, config.client),
      pass_on_(std::move(pass_on)),
      queue_(config.workers, [this](size_t index) { return reconcile(objects_[index]); }) {}

Controller::Object& Controller::object_of(Server& server) {
  while (objects_.size() <= server.index) objects_.push_back({sim::WorkQueue::Key(objects_.size())});
  objects_[server.index].server = &server;
  return objects_[server.index];
}

void Controller::start(Server& server) {
  sim::spawn(notice(object_of(server), config_.lag.sample(server.seed / config_.name / server.starts)));
}

sim::Task<> Controller::notice(Object& object, sim::Duration lag) {
  co_await sim::sleep(lag);
  object.to_start = true;
  queue_.add(object.key);
}

void Controller::pod_changed(Server& server) {
  if (config_.on_pod_change.empty()) return;
  Object& object = object_of(server);
  object.pod_changed = true;
  queue_.add(object.key);
}

sim::Task<> Controller::reconcile(Object& object) {
  Server& server = *object.server;
  if (std::exchange(object.to_start, false) && server.state == Server::State::starting) {
    if (server.first_time) {
      co_await client_.insist(config_.on_first_start);
      co_await sim::sleep(config_.first_start_hold.sample(server.seed / config_.name / "hold"));
    }
    co_await client_.insist(config_.on_start);
    client_.record_events(config_.events);
    pass_on_(server);
  }
  if (std::exchange(object.pod_changed, false)) co_await client_.insist(config_.on_pod_change);
}

}  // namespace models
