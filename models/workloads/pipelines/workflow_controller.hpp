#pragma once

#include "models/cluster/cluster.hpp"
#include "models/observations/workload_observations.hpp"
#include "models/workloads/pipelines/pipeline_config.hpp"

namespace models {

// Turns runs into pods. Like any controller it acts on what it finds when it looks, not on each change.
class WorkflowController {
 public:
  // `on_write` hears of each write to a run's status, with the run's number.
  WorkflowController(const PipelineEngineConfig& config, Cluster& cluster, WorkloadObserver& observer,
                     std::function<void(size_t)> on_write);

  // The caller has made the API call. Runs are numbered from 0.
  size_t create(const PipelineConfig& pipeline, size_t pipeline_index, sim::Seed seed);
  // The garbage collector then deletes its pods.
  void remove(size_t run);
  std::optional<sim::Time> ended(size_t run) const { return runs_[run].ended; }
  // Reports the runs that have not ended.
  void cut_off();

  size_t backlog() const { return queue_.depth(); }
  sim::Duration throttled() const { return client_.throttled() + pod_tokens_.total_wait(); }

 private:
  struct Run;

  // The time from a run's creation until `until`, by what it was spent on.
  struct Chain {
    sim::Time until;
    RunWaits waits{};
    void extend(RunWait kind, sim::Time to = sim::now());
  };

  struct Step final : PodWatcher {
    enum class State { waiting, active, exited, succeeded, failed };

    Step(WorkflowController& by, Run& of, size_t place) : controller(by), run(of), index(place) {}
    void on_pod(Pod& changed) override;
    void on_out_of_memory() override;
    void on_lost(Pod& /*pod*/) override { working.cancel(); }

    WorkflowController& controller;
    Run& run;
    size_t index;
    State state = State::waiting;
    RunOutcome outcome = RunOutcome::succeeded;  // of its latest attempt
    int attempts = 0;
    bool held = false;  // by the run's parallelism
    PodRef pod;
    Chain chain;
    sim::Process working;
  };

  struct Run {
    Run(const PipelineConfig& of, size_t of_index, size_t place, sim::Seed own)
        : pipeline(of), pipeline_index(of_index), number(place), seed(own), key(place) {}

    const PipelineConfig& pipeline;
    size_t pipeline_index;
    size_t number;
    sim::Seed seed;
    sim::WorkQueue::Key key;
    sim::Time created = sim::now();
    std::optional<sim::Time> admitted;
    std::optional<sim::Time> queued;  // since when it has been due for a look
    std::optional<sim::Time> ended;
    std::deque<Step> steps;
    RunOutcome outcome = RunOutcome::succeeded;
    int active = 0;
    int pods = 0;
    bool changed = true;  // since its status was written
    bool expired = false;
    sim::Process requeueing;
    sim::Process deadline;
  };

  void admit();
  void enqueue(Run& run);
  void requeue(Run& run);
  sim::Task<> enqueue_later(Run& run);
  sim::Task<> expire(Run& run);
  sim::Task<> reconcile(Run& run);
  void note_exits(Run& run);
  sim::Task<> launch(Step& step, sim::Time queued);
  sim::Task<> work(Step& step);
  sim::Task<> fail(Step& step, RunOutcome cause);
  void exit(Step& step, RunOutcome outcome);
  static void account(Step& step);
  void report(Run& run, RunOutcome outcome, sim::Time queued);
  sim::Task<> collect(int pods);

  const PipelineEngineConfig& config_;
  Cluster& cluster_;
  WorkloadObserver& observer_;
  std::function<void(size_t)> on_write_;
  ApiClient client_;
  ApiClient garbage_collector_;
  sim::TokenBucket pod_tokens_;
  std::deque<Run> runs_;
  size_t next_to_admit_ = 0;
  int in_progress_ = 0;
  sim::WorkQueue queue_;
};

}  // namespace models
