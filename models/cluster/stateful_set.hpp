#pragma once

#include <deque>

#include "models/cluster/control_plane.hpp"
#include "models/cluster/pod.hpp"
#include "sim/work_queue.hpp"

namespace models {

class Cluster;

struct ControllerManagerConfig {
  RateLimit client;
  int workers = 0;
  double stale_reads = 0;
  sim::Duration scan_cost;
};
void declare(Section& section, ControllerManagerConfig& config);

// StatefulSets of at most one pod, as notebook controllers make them.
//
// The controller acts on what it finds, not on each change. A set passes through three states (no pod, a pod, a
// ready pod) and its status is written whenever a sync finds a new one. With a backlog the second sync comes after
// the pod is ready, so one write is saved, and no sync follows its own write closely enough to conflict with it.
class StatefulSetController {
 public:
  class Set final : PodWatcher {
   public:
    Set(StatefulSetController& controller, size_t index) : controller_(controller), key_(index) {}

    // Scales to one; the controller replaces the pod if it is evicted.
    void start(const PodTemplate& from);
    // The same for a pod that is running when the simulation starts.
    void start_running(const PodTemplate& from);
    void stop();

   private:
    friend class StatefulSetController;
    enum class Status { unwritten, no_pod, has_pod, ready };

    void on_pod(Pod& pod) override;
    void on_out_of_memory() override;
    void on_lost(Pod& pod) override;

    StatefulSetController& controller_;
    sim::WorkQueue::Key key_;
    PodTemplate template_;
    PodRef pod_;
    bool wanted_ = false;
    bool outdated_ = false;  // the pod is from before the last stop
    Status written_ = Status::unwritten;
    sim::Time written_at_{-1};
  };

  StatefulSetController(const ControllerManagerConfig& config, Cluster& cluster, sim::Seed seed);

  Set& create() { return sets_.emplace_back(*this, sets_.size()); }
  size_t backlog() const { return queue_.depth(); }
  sim::Duration throttled() const { return client_.throttled(); }

 private:
  sim::Task<> sync(Set& set);

  const ControllerManagerConfig& config_;
  Cluster& cluster_;
  ApiClient client_;
  sim::Stream races_;
  std::deque<Set> sets_;
  sim::WorkQueue queue_;
};

}  // namespace models
