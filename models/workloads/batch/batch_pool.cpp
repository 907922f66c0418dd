#include "models/workloads/batch/batch_pool.hpp"

namespace models {

BatchPool::BatchPool(const BatchConfig& config, size_t index, const Calendar& calendar, ReplicaControllers& controllers,
                     sim::Seed seed)
    : config_(config),
      index_(index),
      controllers_(controllers),
      annotations_(controllers.cluster.control_plane, Level::workload_low, {}),
      replicas_(config.workers, *this, controllers, seed / "pods") {
  replicas_.start();
  sim::spawn(negotiate());
  for (const JobsConfig& jobs : config.jobs) {
    const sim::Seed own = seed / "jobs" / jobs.name;
    Submitter& submitter =
        submitters_.emplace_back(Submitter{jobs, own, jobs.submissions.draw(calendar, own / "arrival")});
    unfinished_ += submitter.jobs.size();
    if (!submitter.jobs.empty()) last_submission_ = std::max(last_submission_, submitter.jobs.back().at);
    sim::spawn(submit(submitter));
  }
  MetricPath& metrics = controllers.metrics;
  const std::string& key = config.workers.key;
  metrics.expose(key, "slot_busy", MetricPath::whole, [this] { return listed_slots(); });
  metrics.expose_value(key, "jobs_idle", MetricPath::whole, [this] { return jobs().idle; });
  metrics.expose_value(key, "jobs_running", MetricPath::whole, [this] { return jobs().running; });
  metrics.expose_value(key, "jobs", MetricPath::whole, [this] { return jobs().idle + jobs().running; });
}

void BatchPool::submit_again(const Repeat& repeat) {
  for (size_t i = 0; i < config_.jobs.size(); ++i) {
    const sim::Seed seed = submitters_[i].seed / repeat.number;
    Submitter& submitter =
        submitters_.emplace_back(Submitter{config_.jobs[i], seed, config_.jobs[i].submissions.draw(repeat, seed)});
    unfinished_ += submitter.jobs.size();
    sim::spawn(submit(submitter));
  }
}

WorkloadSample::Jobs BatchPool::jobs() const {
  WorkloadSample::Jobs jobs;
  for (const Submitter& submitter : submitters_) {
    jobs.idle += static_cast<int>(submitter.idle.size());
    jobs.running += submitter.running;
  }
  return jobs;
}

// One series for each slot: 1 if it is busy.
std::vector<double> BatchPool::listed_slots() const {
  int busy = vanished_busy_;
  for (const Worker* worker : listed_) busy += worker->busy;
  std::vector<double> slots(listed_.size() * config_.slots + vanished_busy_ + vanished_idle_);
  std::fill_n(slots.begin(), busy, 1);
  return slots;
}

sim::Duration BatchPool::Worker::cpu_used_by_now() const {
  return cpu_used + (sim::now() - counted) * replica.pod->cpu_wanted.value;
}

void BatchPool::on_ready(ReplicaSet::Replica& replica) {
  const double rank = (replica.pod->seed / "rank").stream().uniform();
  Worker& worker =
      workers_.emplace(replica.index, Worker{replica, std::vector<Slot>(config_.slots), rank}).first->second;
  worker.joining.start(join(worker));
  MetricPath& metrics = controllers_.metrics;
  const std::string& key = config_.workers.key;
  metrics.expose_value(key, "cpu", replica.index, [&worker] { return worker.cpu_used_by_now().value; });
  metrics.expose_value(key, "memory", replica.index, [&worker] { return worker.memory.value; });
  metrics.expose_value(key, "busy_slots", replica.index, [&worker] { return worker.busy; });
}

sim::Task<> BatchPool::join(Worker& worker) {
  co_await sim::sleep_until(worker.replica.pod->answering);
  listed_.insert(std::ranges::upper_bound(listed_, worker.rank, {}, &Worker::rank), &worker);
}

void BatchPool::on_deleted(ReplicaSet::Replica& replica) {
  Worker& worker = workers_.at(replica.index);
  worker.joining.cancel();
  if (std::erase(listed_, &worker) == 0) return;
  const bool abrupt = replica.pod->lost || config_.shutdown == BatchConfig::Shutdown::abrupt;
  if (abrupt) sim::spawn(list_vanished(worker.busy));
  const bool beside_idle =
      std::ranges::any_of(listed_, [](const Worker* other) { return other->busy == 0 && !other->replica.leaving; });
  for (Slot& slot : worker.slots) {
    if (slot.owner == nullptr) continue;
    controllers_.observer.on(JobKilled{index_, sim::now() - slot.started, beside_idle});
    sim::spawn(requeue(*slot.owner, slot.job, abrupt ? config_.job_lease : sim::Duration{}));
  }
  worker.slots.clear();
}

sim::Task<> BatchPool::list_vanished(int busy) {
  vanished_busy_ += busy;
  vanished_idle_ += config_.slots - busy;
  co_await sim::sleep(config_.listing_lifetime);
  vanished_busy_ -= busy;
  vanished_idle_ -= config_.slots - busy;
}

sim::Task<> BatchPool::requeue(Submitter& owner, size_t job, sim::Duration delay) {
  co_await sim::sleep(delay);
  --owner.running;
  owner.idle.insert(job);
}

sim::Task<> BatchPool::submit(Submitter& submitter) {
  for (size_t job = 0; job < submitter.jobs.size(); ++job) {
    co_await sim::sleep_until(submitter.jobs[job].at);
    submitter.idle.insert(job);
    submitted_.notify_one();
  }
}

// Fair share with equal priorities: whoever has a job waiting and the fewest running.
BatchPool::Submitter* BatchPool::most_deserving() {
  Submitter* best = nullptr;
  for (Submitter& submitter : submitters_) {
    if (!submitter.idle.empty() && (best == nullptr || submitter.running < best->running)) best = &submitter;
  }
  return best;
}

sim::Task<> BatchPool::negotiate() {
  for (sim::Time earliest;; earliest = sim::now() + config_.cycle_delay) {
    co_await sim::notified(submitted_, config_.negotiation_interval);
    co_await sim::sleep_until(earliest);
    for (Worker* worker : listed_) {
      for (Slot& slot : worker->slots) {
        if (slot.owner != nullptr) continue;
        slot.owner = most_deserving();
        if (slot.owner == nullptr) break;
        take_job(slot);
        count_claim(*worker, *slot.owner, 1);
        slot.claim.start(hold_claim(*worker, slot));
      }
    }
  }
}

void BatchPool::take_job(Slot& slot) {
  Submitter& owner = *slot.owner;
  slot.job = owner.idle.extract(owner.idle.begin()).value();
  slot.started = sim::now();
  ++owner.running;
}

sim::Task<> BatchPool::hold_claim(Worker& worker, Slot& slot) {
  Submitter& owner = *slot.owner;
  const sim::Time expires = sim::now() + config_.claim_worklife;
  while (true) {
    const Arrival& job = owner.jobs[slot.job];
    const sim::Duration length = job.session.value_or(owner.config.duration.sample(owner.seed / slot.job));
    co_await controllers_.cluster.kubelet.compute(*worker.replica.pod, worker.cpu, length);
    controllers_.observer.on(JobEnded{index_, true, slot.started - job.at});
    --owner.running;
    if (--unfinished_ == 0) drained_.notify_all();
    if (owner.idle.empty() || sim::now() >= expires) break;
    take_job(slot);
  }
  slot.owner = nullptr;
  count_claim(worker, owner, -1);
}

void BatchPool::count_claim(Worker& worker, const Submitter& owner, int change) {
  worker.cpu_used = worker.cpu_used_by_now();
  worker.counted = sim::now();
  worker.busy += change;
  worker.cpu += owner.config.cpu * change;
  worker.memory += owner.config.memory * change;
  controllers_.cluster.kubelet.use(*worker.replica.pod, worker.cpu, {});
  if (config_.removal == BatchConfig::Removal::idle_first) sim::spawn(annotate(worker));
}

sim::Task<> BatchPool::annotate(Worker& worker) {
  co_await annotations_.insist(Call{Verb::update});
  worker.replica.deletion_cost = worker.busy;
}

sim::Task<> BatchPool::all_ended() {
  if (unfinished_ > 0) co_await sim::notified(drained_, last_submission_ + config_.timeout - sim::now());
}

void BatchPool::cut_off() {
  for (size_t job = 0; job < unfinished_; ++job) controllers_.observer.on(JobEnded{index_, false});
}

}  // namespace models
