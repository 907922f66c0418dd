#pragma once

#include <array>
#include <coroutine>
#include <cstdint>

#include "sim/heap.hpp"
#include "sim/ring.hpp"
#include "sim/units.hpp"

namespace sim {

class Network;

// The clock and the calendar. One exists at a time, and it must outlive everything that waits on it.
class Kernel {
 public:
  Kernel();
  ~Kernel();
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

  static Kernel& current() { return *current_; }
  Time now() const { return now_; }

  // Until stop(), or until nothing is left to happen. An exception from a process comes out here.
  void run();
  void stop() {
    stopped_ = true;
    skips_left_ = 0;
  }
  // If nothing else is due within `delay`, the running process need not yield: the clock is moved on for it.
  bool skip(Duration delay) {
    const Time date = now_ + delay;
    bool clear = skips_left_ > 0 && date.is_finite();
    for (const Heap& heap : calendar_) clear &= heap.empty() || date.value < heap.top().key;
    if (!clear || (network_ != nullptr && network_is_due_by(date))) return false;
    --skips_left_;
    now_ = date;
    return true;
  }
  // Call it before destroying what the processes refer to.
  void cancel_all();

 private:
  friend class Timer;
  friend class Network;
  friend class Process;

  bool network_is_due_by(Time date);

  static inline Kernel* current_ = nullptr;
  Time now_;
  uint64_t submitted_ = 0;
  // Most events are milliseconds away, while most timers are minutes away. Kept apart, the busy heaps stay small.
  std::array<Heap, 3> calendar_;
  int skips_left_ = 0;
  Ring processes_;
  Network* network_ = nullptr;
  bool stopped_ = false;
};

inline Time now() { return Kernel::current().now(); }

// Calls back once at a date, unless it is cleared or destroyed first. Ties fire in the order they were set.
class Timer : Heap::Item {
 public:
  using Callback = void (*)(void*);

  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { clear(); }

  // A timer that will probably be cleared within moments is `brief`, however far off its date.
  void set(Duration delay, Callback callback, void* context, bool brief = false) {
    clear();
    if (!delay.is_finite()) return;
    Kernel& kernel = Kernel::current();
    callback_ = callback;
    context_ = context;
    heap_ = &kernel.calendar_[brief || delay.value < 0.1 ? 0 : delay.value < 20 ? 1 : 2];
    heap_->push(kernel.now_.value + (delay.value > 0 ? delay.value : 0), kernel.submitted_++, *this);
  }

  void resume(Duration delay, std::coroutine_handle<> waiting, bool brief = false) {
    set(delay, [](void* frame) { std::coroutine_handle<>::from_address(frame).resume(); }, waiting.address(), brief);
  }

  void clear() {
    if (heap_ != nullptr) heap_->erase(*this);
    heap_ = nullptr;
  }

 private:
  friend class Kernel;

  Heap* heap_ = nullptr;
  Callback callback_ = nullptr;
  void* context_ = nullptr;
};

class [[nodiscard]] Sleep {
 public:
  explicit Sleep(Duration delay) : delay_(delay) {}
  bool await_ready() const { return delay_.value <= 0 || Kernel::current().skip(delay_); }
  void await_suspend(std::coroutine_handle<> waiting) { timer_.resume(delay_, waiting); }
  void await_resume() const {}

 private:
  Duration delay_;
  Timer timer_;
};

// No delay does not yield; an infinite one never ends.
inline Sleep sleep(Duration delay) { return Sleep(delay); }
inline Sleep sleep_until(Time date) { return Sleep(date - now()); }

}  // namespace sim
