#pragma once

#include <algorithm>

#include "sim/job_speeds.hpp"
#include "sim/kernel.hpp"

namespace sim {

// Processor sharing: every job in service gets an equal share, and at most one core. It stands for a machine, or
// for a container with `capacity` as its limit. Jobs are kept by the virtual time at which they end, so that an
// arrival or departure costs O(log n) however overloaded it is.
class Cpu {
 public:
  class [[nodiscard]] Job : Heap::Item {
   public:
    Job(Cpu& cpu, Duration work, Duration limit) : cpu_(cpu), work_(work), limit_(limit) {}
    Job(const Job&) = delete;
    ~Job() {
      if (frame_) cpu_.remove(*this);
    }

    bool await_ready() const { return work_.value <= 0 || (cpu_.jobs_.empty() && cpu_.run_alone(work_, limit_)); }
    void await_suspend(std::coroutine_handle<> frame) {
      frame_ = frame;
      cpu_.add(*this);
      if (limit_.is_finite()) deadline_.resume(limit_, frame, true);
    }
    // Whether it finished in time.
    bool await_resume() {
      deadline_.clear();
      const bool late = static_cast<bool>(frame_);
      if (late) cpu_.remove(*this);
      return !late;
    }

   private:
    friend class Cpu;
    Cpu& cpu_;
    Duration work_;
    Duration limit_;
    std::coroutine_handle<> frame_;  // while in service
    Timer deadline_;
  };

  explicit Cpu(Cores capacity) : capacity_(capacity.value), speeds_(capacity.value) {}

  Job run(Duration work, Duration limit = Duration::infinite()) { return {*this, work, limit}; }

  // Steady load that nobody waits for. It slows jobs as it would if it were jobs too: see JobSpeeds.
  void set_background(Cores load);

  Cores capacity() const { return {capacity_}; }
  size_t jobs() const { return jobs_.size(); }
  // Core-seconds used so far.
  Duration used() const { return {used_ + (now() - updated_).value * busy_cores()}; }

 private:
  double busy_cores() const { return std::min(capacity_, background_ + speed_ * static_cast<double>(jobs_.size())); }
  // Does the whole job at once, if nothing else happens meanwhile.
  bool run_alone(Duration work, Duration limit) {
    const double speed = speeds_.of(1);
    const Duration span = work / speed;
    const Duration used_before = used();
    if (span >= limit || !Kernel::current().skip(span)) return false;
    used_ = used_before.value + span.value * std::min(capacity_, background_ + speed);
    updated_ = now();
    return true;
  }
  void add(Job& job);
  void remove(Job& job);
  void advance();
  void plan();
  static void finish_first(void* context);

  double capacity_;
  JobSpeeds speeds_;
  double background_ = 0;
  double speed_ = 0;         // of each job
  double virtual_time_ = 0;  // work given to a job that has been in service throughout
  double used_ = 0;
  Time updated_;
  uint64_t arrivals_ = 0;
  Heap jobs_;
  Timer next_end_;
};

}  // namespace sim
