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
  section.field("shows_readiness", config.shows_readiness,
                {"The front end reads the status that its on_pod_change calls write, and not the pod.", "false"});
  if (section.sound() && config.shows_readiness && config.on_pod_change.empty())
    section.reject("shows_readiness", "needs the calls that write the status; give on_pod_change");
}

Controller::Controller(const ControllerConfig& config, ControlPlane& control_plane,
                       std::function<void(Server&)> pass_on)
    : config_(config),
      control_plane_(control_plane),
      flow_(control_plane.new_flow(Level::workload_low)),
      pass_on_(std::move(pass_on)),
      queue_(config.workers, [this](size_t index) { return reconcile(objects_[index]); }) {}

// controller-runtime makes a client, with its own rate limit, for each kind of object.
ApiClient& Controller::client_for(int collection) {
  return clients_.try_emplace(collection, control_plane_, flow_, config_.client).first->second;
}

sim::Task<> Controller::insist(const std::vector<Call>& calls) {
  for (const Call& call : calls) co_await client_for(call.collection).insist(call);
}

// Nothing waits for events, so their client's delay does not count.
Sample::Controller Controller::load() const {
  Sample::Controller load{queue_.depth(), {}};
  for (const auto& [collection, client] : clients_) {
    if (collection != event_collection) load.throttled += client.throttled();
  }
  return load;
}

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
      co_await insist(config_.on_first_start);
      co_await sim::sleep(config_.first_start_hold.sample(server.seed / config_.name / "hold"));
    }
    co_await insist(config_.on_start);
    client_for(event_collection).record_events(config_.events);
    pass_on_(server);
  }
  if (!std::exchange(object.pod_changed, false)) co_return;
  const bool ready = server.pod_is_ready();
  co_await insist(config_.on_pod_change);
  if (config_.shows_readiness) server.shown_ready = ready;
  server.changed.notify_all();
}

}  // namespace models
