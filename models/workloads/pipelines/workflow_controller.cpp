#include "models/workloads/pipelines/workflow_controller.hpp"

namespace models {

WorkflowController::WorkflowController(const PipelineEngineConfig& config, Cluster& cluster, WorkloadObserver& observer,
                                       std::function<void(size_t)> on_write)
    : config_(config),
      cluster_(cluster),
      observer_(observer),
      on_write_(std::move(on_write)),
      client_(cluster.control_plane, Level::workload_low, config.controller.client),
      garbage_collector_(cluster.control_plane, Level::workload_high, cluster.config.controller_manager.client),
      pod_tokens_(config.controller.pods_per_second, 1),
      queue_(config.controller.workers, [this](size_t run) { return reconcile(runs_[run]); }) {}

void WorkflowController::Chain::extend(RunWait kind, sim::Time to) {
  if (to > until) waits[static_cast<size_t>(kind)] += to - std::exchange(until, to);
}

size_t WorkflowController::create(const PipelineConfig& pipeline, size_t pipeline_index, sim::Seed seed) {
  Run& run = runs_.emplace_back(pipeline, pipeline_index, runs_.size(), seed);
  for (size_t i = 0; i < pipeline.steps.size(); ++i) run.steps.emplace_back(*this, run, i).chain.until = run.created;
  run.deadline.start(expire(run));
  admit();
  return run.number;
}

void WorkflowController::admit() {
  for (; next_to_admit_ < runs_.size() && in_progress_ < config_.controller.parallelism; ++next_to_admit_) {
    Run& run = runs_[next_to_admit_];
    if (run.expired) continue;
    run.admitted = sim::now();
    ++in_progress_;
    enqueue(run);
  }
}

void WorkflowController::enqueue(Run& run) {
  if (!run.queued) run.queued = sim::now();
  queue_.add(run.key);
}

void WorkflowController::requeue(Run& run) {
  if (!run.requeueing.running()) run.requeueing.start(enqueue_later(run));
}

sim::Task<> WorkflowController::enqueue_later(Run& run) {
  co_await sim::sleep(config_.controller.requeue_delay);
  enqueue(run);
}

sim::Task<> WorkflowController::expire(Run& run) {
  co_await sim::sleep(run.pipeline.timeout);
  run.expired = true;
  enqueue(run);
}

sim::Task<> WorkflowController::reconcile(Run& run) {
  const sim::Time queued = std::exchange(run.queued, std::nullopt).value_or(sim::now());
  if (run.ended) co_return;
  const bool expired = run.expired;
  for (Step& step : run.steps) {
    if (!expired || step.state != Step::State::active) continue;
    co_await client_.insist(Call{Verb::update});
    co_await fail(step, RunOutcome::timed_out);
  }
  note_exits(run);
  const auto succeeded = [&](size_t index) { return run.steps[index].state == Step::State::succeeded; };
  for (Step& step : run.steps) {
    if (step.state != Step::State::waiting) continue;
    if (expired && run.outcome == RunOutcome::succeeded) run.outcome = RunOutcome::timed_out;
    // After a failure nothing new starts, but what is running may finish.
    if (run.outcome != RunOutcome::succeeded || !std::ranges::all_of(run.pipeline.steps[step.index].after, succeeded))
      continue;
    if (run.active < run.pipeline.parallelism) {
      co_await launch(step, queued);
    } else {
      step.held = true;
    }
  }
  const bool over = run.active == 0;
  if (over) {
    report(run, run.outcome, queued);
    run.deadline.cancel();
  }
  if (!std::exchange(run.changed, false) && !over) co_return;
  co_await client_.insist(Call{Verb::update});
  on_write_(run.number);
  if (!over) {
    requeue(run);  // its own write is a change too
  } else if (run.admitted) {
    --in_progress_;
    admit();
  }
}

void WorkflowController::note_exits(Run& run) {
  for (Step& step : run.steps) {
    if (step.state != Step::State::exited) continue;
    --run.active;
    sim::spawn(client_.insist(Call{Verb::update}));  // labels the pod as completed
    if (step.outcome == RunOutcome::succeeded) {
      step.state = Step::State::succeeded;
    } else if (step.attempts <= run.pipeline.steps[step.index].work.retries) {
      step.state = Step::State::waiting;
    } else {
      step.state = Step::State::failed;
      if (run.outcome == RunOutcome::succeeded) run.outcome = step.outcome;
    }
  }
}

sim::Task<> WorkflowController::launch(Step& step, sim::Time queued) {
  Run& run = step.run;
  const PipelineStep& config = run.pipeline.steps[step.index];
  for (const size_t earlier : config.after) {
    if (run.steps[earlier].chain.until > step.chain.until) step.chain = run.steps[earlier].chain;
  }
  step.chain.extend(RunWait::parallelism, *run.admitted);
  step.chain.extend(std::exchange(step.held, false) ? RunWait::parallelism : RunWait::requeue, queued);
  co_await pod_tokens_.take();
  co_await client_.insist(Call{Verb::create});
  step.chain.extend(RunWait::controller);
  step.state = Step::State::active;
  ++run.active;
  ++run.pods;
  step.pod = cluster_.create_pod({&config.pod, &step, run.seed / step.index / ++step.attempts});
}

void WorkflowController::Step::on_pod(Pod& changed) {
  if (state != State::active) return;
  if (changed.phase == PodPhase::running) working.start(controller.work(*this));
  if (changed.phase == PodPhase::terminating) {
    controller.exit(*this, RunOutcome::evicted);
    working.cancel();
  }
  run.changed = true;
  controller.requeue(run);
}

// The step's own process may be the one that asked for the memory, and cannot be cancelled from within.
void WorkflowController::Step::on_out_of_memory() { sim::spawn(controller.fail(*this, RunOutcome::out_of_memory)); }

sim::Task<> WorkflowController::fail(Step& step, RunOutcome cause) {
  if (step.state != Step::State::active) co_return;
  exit(step, cause);
  step.working.cancel();
}

sim::Task<> WorkflowController::work(Step& step) {
  Pod& pod = *step.pod;
  const StepWork& work = step.run.pipeline.steps[step.index].work;
  cluster_.kubelet.use(pod, work.cpu, work.memory.sample(pod.seed / "memory"));
  co_await cluster_.kubelet.compute(pod, work.cpu, work.duration.sample(pod.seed / "duration"));
  cluster_.kubelet.use(pod, {}, {});
  account(step);
  co_await sim::sleep(config_.finish_time.sample(pod.seed / "finish"));
  step.chain.extend(RunWait::overhead);
  const bool fails = (pod.seed / "failure").stream().chance(work.failure_rate);
  exit(step, fails ? RunOutcome::step_failed : RunOutcome::succeeded);
}

// Brings the chain of a step up to now, however far its pod has come.
void WorkflowController::account(Step& step) {
  const Pod& pod = *step.pod;
  const StepWork& work = step.run.pipeline.steps[step.index].work;
  const bool started = step.working.running();
  const bool placed = pod.node != nullptr;
  step.chain.extend(RunWait::node, placed ? pod.scheduled : sim::now());
  step.chain.extend(RunWait::overhead, started ? pod.started : sim::now());
  step.chain.extend(RunWait::work, std::min(pod.started + work.duration.sample(pod.seed / "duration"), sim::now()));
  step.chain.extend(RunWait::crowding);
}

void WorkflowController::exit(Step& step, RunOutcome outcome) {
  account(step);
  step.state = Step::State::exited;
  step.outcome = outcome;
  cluster_.delete_pod(step.pod);
  // It frees its node, but stays in the API as a finished pod.
  cluster_.control_plane.count_pods(1);
  step.run.changed = true;
  requeue(step.run);
}

void WorkflowController::report(Run& run, RunOutcome outcome, sim::Time queued) {
  Chain chain = std::ranges::max_element(run.steps, {}, [](const Step& step) { return step.chain.until.value; })->chain;
  chain.extend(RunWait::parallelism, run.admitted.value_or(sim::now()));
  chain.extend(RunWait::requeue, queued);
  chain.extend(RunWait::controller);
  run.ended = sim::now();
  observer_.on(RunEnded{run.pipeline_index, outcome, sim::now() - run.created, chain.waits, run.pods});
}

void WorkflowController::cut_off() {
  for (Run& run : runs_) {
    if (run.ended) continue;
    for (Step& step : run.steps) {
      if (step.state == Step::State::active) account(step);
    }
    report(run, RunOutcome::unfinished, run.queued.value_or(sim::now()));
  }
}

void WorkflowController::remove(size_t run) { sim::spawn(collect(runs_[run].pods)); }

sim::Task<> WorkflowController::collect(int pods) {
  for (; pods > 0; --pods) {
    co_await garbage_collector_.insist(Call{Verb::remove});
    cluster_.control_plane.count_pods(-1);
  }
}

}  // namespace models
