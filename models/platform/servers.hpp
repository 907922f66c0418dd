#pragma once

#include "models/platform/controllers.hpp"

namespace models {

enum class Owner { spawner, stateful_set };

// Turns the wish for a server into a pod and back, and follows what happens to that pod.
class Servers {
 public:
  Servers(Owner owner, const std::vector<ControllerConfig>& controllers, size_t hubs, Cluster& cluster,
          Services& services);

  Server& add();
  // A stopped server that will never start again. Its place may be given to another.
  bool retire(Server& server);
  // Through the controllers, if there are any.
  void launch(Server& server);
  void set_state(Server& server, Server::State state);
  void stop(Server& server);
  void report(Server& server, Mishap mishap);

  size_t size() const { return entries_.size(); }
  Server& operator[](size_t index) { return entries_[index].server; }
  int starting() const { return count(Server::State::starting); }
  int running() const { return count(Server::State::running); }
  int count(Server::State state, size_t hub) const { return hubs_[hub].counts[static_cast<size_t>(state)]; }
  // What a page that asks would be told.
  bool shows_ready(const Server& server) const {
    return server.pod_is_ready() && (server.shown_ready || !status_is_copied_);
  }
  int most_pods_in_namespace() const { return most_pods_in_namespace_; }
  const std::deque<Controller>& controllers() const { return controllers_; }

 private:
  struct Entry final : PodWatcher {
    explicit Entry(Servers& servers) : all(servers) {}
    void on_pod(Pod& pod) override { all.follow(server, pod); }
    void on_lost(Pod& pod) override { all.follow(server, pod); }
    void on_out_of_memory() override { all.report(server, Mishap::out_of_memory); }

    Servers& all;
    Server server;
    StatefulSetController::Set* set = nullptr;
  };

  struct Hub {
    std::array<int, 4> counts{};  // by state
    double starts = 0;
  };

  int count(Server::State state) const;
  void charge(const Server& server, bool add);
  void pass_to(size_t controller, Server& server);
  void follow(Server& server, Pod& pod);

  Owner owner_;
  Cluster& cluster_;
  Services& services_;
  std::deque<Entry> entries_;
  std::vector<size_t> retired_;
  std::deque<Controller> controllers_;
  std::vector<Hub> hubs_;
  bool status_is_copied_;
  int most_pods_in_namespace_ = 0;
};

}  // namespace models
