#include "sim/kernel.hpp"

#include <stdexcept>

#include "sim/network.hpp"
#include "sim/process.hpp"

namespace sim {

Kernel::Kernel() {
  if (current_ != nullptr) throw std::logic_error("a second sim::Kernel was created while one exists");
  current_ = this;
}

Kernel::~Kernel() {
  cancel_all();
  current_ = nullptr;
}

void Kernel::cancel_all() {
  while (!processes_.alone()) Process::destroy(processes_.next());
}

bool Kernel::network_is_due_by(Time date) { return network_->next_date() <= date; }

void Kernel::run() {
  // Without optimisation, a coroutine that never yields deepens the stack at each call.
  constexpr int most_skips = 64;
  stopped_ = false;
  while (!stopped_) {
    Heap* first = calendar_.data();
    for (Heap& other : calendar_) {
      if (!other.empty() && (first->empty() || other.top() < first->top())) first = &other;
    }
    const Heap& heap = *first;
    const Time local = heap.empty() ? Time::infinite() : Time{heap.top().key};
    if (network_ != nullptr && network_->next_date() < local) {
      now_ = network_->next_date();
      network_->catch_up();
      continue;
    }
    if (heap.empty()) return;
    now_ = local;
    auto& timer = *static_cast<Timer*>(heap.top().item);
    timer.clear();
    skips_left_ = most_skips;
    timer.callback_(timer.context_);
  }
}

}  // namespace sim
