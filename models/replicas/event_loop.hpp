#pragma once

#include "sim/kernel.hpp"

namespace models {

// One thread that runs callbacks to their end in order of arrival, as Python's asyncio does. A request needs several
// turns, and each waits for all that are ready before it. So under load a cheap request is as slow as a costly one.
class EventLoop {
 public:
  explicit EventLoop(sim::Cores limit) : limit_(limit) {}

  // Books one callback, which computes for `cpu` and blocks for `blocked`. It runs even if the caller is cancelled.
  sim::Sleep turn(sim::Duration cpu, sim::Duration blocked);
  // Steady load that nobody waits for.
  void set_background(sim::Cores load);

  bool is_idle() const { return free_at_ <= sim::now(); }
  // Over about the last second.
  double idle_share() const;
  // Core-seconds so far.
  sim::Duration used() const;

 private:
  double recent_work() const;

  sim::Cores limit_;
  double background_ = 0;
  sim::Time background_set_;
  sim::Duration background_used_;
  sim::Time free_at_;
  sim::Duration booked_cpu_;
  sim::Duration booked_time_;
  double recent_work_ = 0;  // seconds, each fading at the rate of one a second
  sim::Time last_booked_;
};

}  // namespace models
