#pragma once

#include "models/cluster/stateful_set.hpp"
#include "models/observations/observations.hpp"
#include "models/platform/quota.hpp"

namespace models {

// Fills in a Visit: all of a user's time is charged to one kind of wait or another.
class Stopwatch {
 public:
  explicit Stopwatch(Party party) : since_(sim::now()) {
    visit.group = party.group;
    visit.meeting = party.meeting;
    visit.arrived = visit.ended = since_;
  }

  void enter(Wait wait) {
    visit.waits[static_cast<size_t>(current_)] += sim::now() - since_;
    visit.ended = since_ = sim::now();
    current_ = wait;
  }

  Visit visit;

 private:
  Wait current_ = Wait::browser;
  sim::Time since_;
};

// One user's notebook server, through all its starts and stops.
struct Server {
  enum class State { stopped, starting, running };
  enum class Idled { no, culled, too_old, suspended };

  size_t index = 0;
  const PodSpec* spec = nullptr;
  sim::Seed seed;  // of the current visit
  uint64_t user = 0;
  Party party;  // of the current visit
  bool first_time = false;
  bool cullable = true;
  sim::Bytes home_read;
  Namespace* space = nullptr;  // if anything counts its pods
  const Quota* quota = nullptr;
  VolumeState volume;

  State state = State::stopped;
  uint32_t starts = 0;
  bool launched = false;  // this start has reached its StatefulSet or made its pod
  PodRef pod;
  Stopwatch* stopwatch = nullptr;  // while the user waits for the pod
  sim::Condition changed;

  sim::Time running_since;
  sim::Time last_active;    // infinite while in use
  Idled idled = Idled::no;  // what the culler did to it, until it starts again
  sim::Bytes workspace;     // what it wrote when it was suspended
  uint8_t mishaps = 0;      // those already reported in this session

  bool pod_is_ready() const { return pod && pod->is_ready(); }
};

}  // namespace models
