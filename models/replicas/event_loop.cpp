#include "models/replicas/event_loop.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace models {

sim::Sleep EventLoop::turn(sim::Duration cpu, sim::Duration blocked) {
  const sim::Duration length = std::max((cpu + blocked) / (1 - background_), cpu / (limit_.value - background_));
  recent_work_ = recent_work() + length.value;
  last_booked_ = sim::now();
  booked_cpu_ += cpu;
  booked_time_ += length;
  free_at_ = std::max(free_at_, sim::now()) + length;
  return sim::sleep_until(free_at_);
}

void EventLoop::set_background(sim::Cores load) {
  constexpr double most = 0.98;  // as on a Cpu, requests keep a little
  background_used_ += (sim::now() - std::exchange(background_set_, sim::now())) * background_;
  background_ = std::min(load.value, most * std::min(limit_.value, 1.0));
}

double EventLoop::recent_work() const { return recent_work_ * std::exp((last_booked_ - sim::now()).value); }

double EventLoop::idle_share() const { return std::max(1 - recent_work(), 0.0) * (1 - background_); }

sim::Duration EventLoop::used() const {
  const double still_to_run = is_idle() ? 0 : (free_at_ - sim::now()) / booked_time_;
  return booked_cpu_ * (1 - still_to_run) + background_used_ + (sim::now() - background_set_) * background_;
}

}  // namespace models
