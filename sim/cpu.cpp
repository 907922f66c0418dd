#include "sim/cpu.hpp"

namespace sim {

void Cpu::set_background(Cores load) {
  advance();
  background_ = load.value;
  speeds_.set_background(background_);
  plan();
}

void Cpu::add(Job& job) {
  advance();
  jobs_.push(virtual_time_ + job.work_.value, arrivals_++, job);
  plan();
}

void Cpu::remove(Job& job) {
  advance();
  jobs_.erase(job);
  job.frame_ = {};
  plan();
}

void Cpu::advance() {
  const double elapsed = (now() - updated_).value;
  virtual_time_ += elapsed * speed_;
  used_ += elapsed * busy_cores();
  updated_ = now();
}

void Cpu::plan() {
  if (jobs_.empty()) {
    speed_ = virtual_time_ = 0;
    next_end_.clear();
    return;
  }
  speed_ = speeds_.of(jobs_.size());
  next_end_.set({(jobs_.top().key - virtual_time_) / speed_}, finish_first, this);
}

void Cpu::finish_first(void* context) {
  auto& cpu = *static_cast<Cpu*>(context);
  auto& job = *static_cast<Job*>(cpu.jobs_.top().item);
  const std::coroutine_handle<> frame = job.frame_;
  cpu.remove(job);
  frame.resume();
}

}  // namespace sim
