#pragma once

#include <set>

#include "models/replicas/replica_set.hpp"
#include "models/workloads/batch/batch_config.hpp"

namespace models {

// A job queue, a negotiator and a collector, with slots on worker pods.
class BatchPool final : ReplicaSet::Program {
 public:
  BatchPool(const BatchConfig& config, size_t index, const Calendar& calendar, ReplicaControllers& controllers,
            sim::Seed seed);

  // When every job has completed, or at the pool's timeout.
  sim::Task<> all_ended();
  // Reports the jobs that have not completed.
  void cut_off();
  void submit_again(const Repeat& repeat);

  WorkloadSample::Jobs jobs() const;

 private:
  struct Submitter {
    const JobsConfig& config;
    sim::Seed seed;
    std::vector<Arrival> jobs;
    std::set<size_t> idle;  // oldest first
    int running = 0;        // as far as the queue knows
  };
  struct Slot {
    Submitter* owner = nullptr;  // of its claim
    size_t job = 0;
    sim::Time started;
    sim::Process claim;
  };
  struct Worker {
    ReplicaSet::Replica& replica;
    std::vector<Slot> slots;
    double rank;  // the negotiator's preference, which has nothing to do with age
    int busy = 0;
    sim::Cores cpu;
    sim::Bytes memory;
    sim::Duration cpu_used;
    sim::Time counted;
    sim::Process joining;

    sim::Duration cpu_used_by_now() const;
  };

  void on_ready(ReplicaSet::Replica& replica) override;
  void on_deleted(ReplicaSet::Replica& replica) override;
  std::vector<double> listed_slots() const;
  sim::Task<> join(Worker& worker);
  sim::Task<> submit(Submitter& submitter);
  sim::Task<> negotiate();
  Submitter* most_deserving();
  static void take_job(Slot& slot);
  void count_claim(Worker& worker, const Submitter& owner, int change);
  sim::Task<> hold_claim(Worker& worker, Slot& slot);
  sim::Task<> annotate(Worker& worker);
  static sim::Task<> requeue(Submitter& owner, size_t job, sim::Duration delay);
  sim::Task<> list_vanished(int busy);

  const BatchConfig& config_;
  size_t index_;
  ReplicaControllers& controllers_;
  ApiClient annotations_;
  std::deque<Submitter> submitters_;
  std::map<size_t, Worker> workers_;  // by replica
  std::vector<Worker*> listed_;       // by rank
  int vanished_busy_ = 0;             // slots that the collector still lists
  int vanished_idle_ = 0;
  size_t unfinished_ = 0;
  sim::Time last_submission_;
  sim::Condition submitted_;
  sim::Condition drained_;
  ReplicaSet replicas_;
};

}  // namespace models
