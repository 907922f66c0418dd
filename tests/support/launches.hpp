#pragma once

#include "models/cluster/cluster.hpp"
#include "tests/support/scenarios.hpp"

namespace test {

// A scenario's cluster with no platform in front: the test makes the pods, and sees where and when each starts.
class Launches : models::PodWatcher {
 public:
  struct Start {
    std::string group;
    std::string pool;
    double at;
    models::PodRef pod;
  };

  explicit Launches(const std::string& scenario, const Settings& settings = {})
      : scenario_(study(scenario, settings).scenario),
        cluster_(scenario_.cluster, scenario_.images, scenario_.platform.services.initial_objects(0), observer_, {},
                 [this](models::Cluster& cluster) {
                   return make_placer(scenario_.hosts, cluster, sim::Seed() / "launcher");
                 }) {}
  virtual ~Launches() = default;

  void submit(const std::string& group, uint64_t user = 0) {
    const auto& groups = scenario_.groups;
    cluster_.create_pod(
        {.spec = &groups[models::index_of(group, names_of(groups))].largest_pod(), .watcher = this, .user = user});
  }
  void pass(sim::Duration time) {
    sim::spawn(stop_after(time));
    kernel_.run();
  }
  models::Cluster& cluster() { return cluster_; }
  const std::vector<Start>& starts() const { return starts_; }

 private:
  sim::Task<> stop_after(sim::Duration time) {
    co_await sim::sleep(time);
    kernel_.stop();
  }

  void on_pod(models::Pod& pod) override {
    if (pod.phase != models::PodPhase::starting) return;
    const auto is_own = [&](const models::GroupConfig& group) { return &group.largest_pod() == pod.spec; };
    starts_.push_back({std::ranges::find_if(scenario_.groups, is_own)->name,
                       scenario_.cluster.pools[pod.node->pool].name, sim::now().value, pod.shared_from_this()});
  }

  sim::Kernel kernel_;
  models::Scenario scenario_;
  models::Observer observer_;
  models::Cluster cluster_;
  std::vector<Start> starts_;
};

}  // namespace test
