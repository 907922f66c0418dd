#include "models/platform/servers.hpp"

namespace models {
namespace {

Wait wait_in(PodPhase phase) {
  constexpr std::array waits{Wait::node,  Wait::volume, Wait::start,     Wait::pull,
                             Wait::start, Wait::poll,   Wait::controller};
  return waits[static_cast<size_t>(phase)];
}

}  // namespace

Servers::Servers(Owner owner, const std::vector<ControllerConfig>& controllers, size_t hubs, Cluster& cluster,
                 Services& services)
    : owner_(owner),
      cluster_(cluster),
      services_(services),
      hubs_(hubs),
      status_is_copied_(std::ranges::any_of(controllers, &ControllerConfig::shows_readiness)) {
  for (const ControllerConfig& config : controllers) {
    controllers_.emplace_back(config, cluster.control_plane,
                              [this, next = controllers_.size() + 1](Server& server) { pass_to(next, server); });
  }
}

Server& Servers::add() {
  size_t index = entries_.size();
  if (retired_.empty()) {
    entries_.emplace_back(*this);
  } else {
    index = retired_.back();
    retired_.pop_back();
    std::destroy_at(&entries_[index]);
    std::construct_at(&entries_[index], *this);
  }
  entries_[index].server.index = index;
  return entries_[index].server;
}

// Controllers go on referring to a server after it has stopped.
bool Servers::retire(Server& server) {
  if (owner_ != Owner::spawner || !controllers_.empty()) return false;
  retired_.push_back(server.index);
  return true;
}

void Servers::charge(const Server& server, bool add) {
  Namespace& space = *server.space;
  space.requests = add ? space.requests + server.spec->requests : space.requests - server.spec->requests;
  space.limits = add ? space.limits + server.spec->limits : space.limits - server.spec->limits;
  most_pods_in_namespace_ = std::max(most_pods_in_namespace_, static_cast<int>(space.requests[Resource::pods]));
}

int Servers::count(Server::State state) const {
  int sum = 0;
  for (size_t hub = 0; hub < hubs_.size(); ++hub) sum += count(state, hub);
  return sum;
}

void Servers::set_state(Server& server, Server::State state) {
  if (server.space != nullptr && (state == Server::State::starting || state == Server::State::stopped))
    charge(server, state == Server::State::starting);
  Hub& hub = hubs_[server.hub];
  --hub.counts[static_cast<size_t>(std::exchange(server.state, state))];
  ++hub.counts[static_cast<size_t>(state)];
  hub.starts += state == Server::State::starting ? 1 : 0;
  services_.set_load(
      server.hub, {count(Server::State::running, server.hub), count(Server::State::starting, server.hub), hub.starts});
  cluster_.observer.on(ServersRunning{running()});
  server.changed.notify_all();
}

void Servers::launch(Server& server) {
  ++server.starts;
  server.shown_ready = false;
  pass_to(0, server);
}

void Servers::pass_to(size_t controller, Server& server) {
  if (controller < controllers_.size()) return controllers_[controller].start(server);
  if (server.state != Server::State::starting || std::exchange(server.launched, true)) return;
  Entry& entry = entries_[server.index];
  const PodTemplate from{server.spec,
                         &entry,
                         server.seed / server.starts,
                         std::exchange(server.first_time, false),
                         server.spec->requests[Resource::volumes] > 0 ? &server.volume : nullptr,
                         server.user,
                         server.party};
  if (owner_ == Owner::spawner) {
    cluster_.create_pod(from);
    return;
  }
  if (entry.set == nullptr) entry.set = &cluster_.stateful_sets.create();
  entry.set->start(from);
}

void Servers::stop(Server& server) {
  if (server.state == Server::State::stopped) return;
  set_state(server, Server::State::stopped);
  const PodRef pod = std::exchange(server.pod, nullptr);
  if (!std::exchange(server.launched, false)) return;
  if (owner_ == Owner::stateful_set) {
    entries_[server.index].set->stop();
  } else if (pod) {
    cluster_.delete_pod(pod);
  }
}

void Servers::follow(Server& server, Pod& pod) {
  if (server.state == Server::State::stopped) return;
  const bool evicted = pod.phase == PodPhase::terminating;
  const bool restarting = pod.phase == PodPhase::running && pod.ready.value > 0;  // killed for memory
  server.pod = evicted ? nullptr : pod.shared_from_this();
  if (server.stopwatch != nullptr) server.stopwatch->enter(wait_in(pod.phase));
  if (pod.phase == PodPhase::pending || pod.phase >= PodPhase::running) {
    for (Controller& controller : controllers_) controller.pod_changed(server);
    if (pod.phase >= PodPhase::ready || restarting) server.changed.notify_all();
  }
  if ((evicted || pod.lost || restarting) && server.state == Server::State::running)
    report(server, Mishap::interrupted);
  if (evicted && owner_ == Owner::spawner) stop(server);  // nothing makes a bare pod again
}

void Servers::report(Server& server, Mishap mishap) {
  const auto bit = static_cast<uint8_t>(1U << static_cast<unsigned>(mishap));
  if ((server.mishaps & bit) == 0) cluster_.observer.on(mishap, server.party);
  server.mishaps |= bit;
}

}  // namespace models
