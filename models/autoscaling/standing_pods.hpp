#pragma once

#include "models/cluster/cluster.hpp"

namespace models {

// Pods that are kept at a count and do nothing but take room: placeholders, and each user's own.
// The first `count` are running when the simulation starts.
class StandingPods {
 public:
  // They are dealt to `zones` in turn, if there are any.
  StandingPods(const PodSpec& spec, int count, Cluster& cluster, sim::Seed seed, std::vector<size_t> zones = {})
      : spec_(spec), cluster_(cluster), seed_(seed), zones_(std::move(zones)) {
    for (; count_ < count; ++count_) set_of(count_).start_running(template_of(count_));
  }

  void resize(int count) {
    for (; count_ < count; ++count_) set_of(count_).start(template_of(count_));
    while (count_ > count) set_of(--count_).stop();
  }

 private:
  StatefulSetController::Set& set_of(size_t index) {
    if (index == sets_.size()) sets_.push_back(&cluster_.stateful_sets.create());
    return *sets_[index];
  }
  PodTemplate template_of(size_t index) {
    return {zones_.empty() ? &spec_ : &cluster_.in_zone(spec_, zones_[index % zones_.size()]), nullptr, seed_ / index};
  }

  const PodSpec& spec_;
  Cluster& cluster_;
  sim::Seed seed_;
  std::vector<size_t> zones_;
  std::vector<StatefulSetController::Set*> sets_;
  int count_ = 0;
};

}  // namespace models
