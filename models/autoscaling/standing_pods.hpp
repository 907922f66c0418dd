#pragma once

#include "models/cluster/cluster.hpp"

namespace models {

// Pods that are kept at a count and do nothing but take room: placeholders, and the platform's own.
// The first `count` are running when the simulation starts.
class StandingPods {
 public:
  // Told when the pod of this index stops or starts being Ready.
  using Listener = std::function<void(size_t index, bool ready)>;

  StandingPods(const PodSpec& spec, int count, Cluster& cluster, sim::Seed seed, Listener listener = {})
      : spec_(spec), cluster_(cluster), seed_(seed), listener_(std::move(listener)) {
    for (; count_ < count; ++count_) member(count_).set.start_running(template_of(count_));
  }

  void resize(int count) {
    for (; count_ < count; ++count_) member(count_).set.start(template_of(count_));
    while (count_ > count) member(--count_).set.stop();
  }

 private:
  struct Member final : PodWatcher {
    Member(StandingPods& of, size_t place) : all(of), index(place), set(of.cluster_.stateful_sets.create()) {}
    void on_pod(Pod& pod) override {
      if (ready == pod.is_ready()) return;
      ready = pod.is_ready();
      if (all.listener_) all.listener_(index, ready);
    }
    void on_lost(Pod& pod) override { on_pod(pod); }

    StandingPods& all;
    size_t index;
    StatefulSetController::Set& set;
    bool ready = true;
  };

  Member& member(size_t index) {
    if (index == members_.size()) members_.emplace_back(*this, index);
    return members_[index];
  }
  PodTemplate template_of(size_t index) { return {&spec_, &member(index), seed_ / index}; }

  const PodSpec& spec_;
  Cluster& cluster_;
  sim::Seed seed_;
  Listener listener_;
  std::deque<Member> members_;
  int count_ = 0;
};

}  // namespace models
