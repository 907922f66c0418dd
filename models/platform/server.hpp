#pragma once

#include "models/cluster/stateful_set.hpp"
#include "models/observations/observations.hpp"
#include "models/platform/quota.hpp"
#include "models/platform/services.hpp"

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
  // An orphan was starting when its spawner died, and has not been adopted or deleted yet.
  enum class State { stopped, starting, running, orphaned };
  enum class Idled { no, culled, too_old, suspended };

  size_t index = 0;
  size_t hub = 0;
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
  bool shown_ready = false;         // in the status that a controller writes
  sim::Process start;               // the spawner's work on it, which goes on if the user leaves
  Failure outcome = Failure::none;  // of the last start
  Stopwatch* stopwatch = nullptr;   // while the user waits for the pod
  sim::Condition changed;

  sim::Time running_since;
  sim::Duration pod_start;  // of the start that brought it up
  sim::Time last_active;    // infinite while in use
  Idled idled = Idled::no;  // what the culler did to it, until it starts again
  sim::Bytes workspace;     // what it wrote when it was suspended
  uint8_t mishaps = 0;      // those already reported in this session

  Caller caller() const { return {index, hub}; }
  bool pod_is_ready() const { return pod && pod->is_ready(); }
};

}  // namespace models
