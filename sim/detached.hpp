#pragma once

#include <memory>

#include "sim/process.hpp"
#include "sim/waiting.hpp"

namespace sim {

// Work that a server finishes although its client has timed out or been cancelled.
class Detached {
 public:
  // The task's result; false after `limit`, or if cancel_all() ends the task.
  Task<bool> run(Task<bool> task, Duration limit) {
    const auto job = std::make_shared<Job>();
    jobs_.push_back(*job);
    job->process.start(finish(std::move(task), job));
    co_await notified(job->ended, limit);
    co_return job->result;
  }

  // Must not be called from one of the tasks.
  void cancel_all() {
    while (!jobs_.alone()) {
      const std::shared_ptr<Job> job = static_cast<Job&>(jobs_.next()).shared_from_this();
      job->process.cancel();
      job->end(false);
    }
  }

 private:
  struct Job : Ring, std::enable_shared_from_this<Job> {
    void end(bool outcome) {
      result = outcome;
      unlink();
      ended.notify_all();
    }

    Process process;
    Condition ended;
    bool result = false;
  };

  static Task<> finish(Task<bool> task, std::shared_ptr<Job> job) {
    const bool result = co_await task;
    job->end(result);
  }

  Ring jobs_;
};

}  // namespace sim
