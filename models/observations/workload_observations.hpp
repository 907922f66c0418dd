#pragma once

// What Deployments, batch pools and pipelines tell recorders.
// A `set` of replicas is an index into Scenario::replica_sets().

#include <array>
#include <vector>

#include "sim/units.hpp"

namespace models {

struct Rescaled {
  size_t set;
  int from;
  int to;
};

// For a pod that was created during the run.
struct ReplicaReady {
  size_t set;
  sim::Duration took;
  int ready;  // in the set, with this one
};

enum class RequestOutcome { answered, no_replica, refused, timed_out, cut_off };
inline constexpr std::array request_outcome_names{"answered", "no_replica", "refused", "timed_out", "cut_off"};

struct RequestEnded {
  size_t deployment;
  RequestOutcome outcome;
  sim::Duration took;
};

struct JobEnded {
  size_t pool;
  bool completed;
  sim::Duration waited;  // from submission until the start of its last attempt
};

struct JobKilled {
  size_t pool;
  sim::Duration lost;
  bool beside_idle;  // a worker with no job was spared
};

// Where a pipeline run's time goes, along the chain of steps that ended last.
enum class RunWait { parallelism, requeue, controller, node, overhead, work, crowding };
inline constexpr std::array run_wait_names{"parallelism", "requeue", "controller", "node",
                                           "overhead",    "work",    "crowding"};
using RunWaits = std::array<sim::Duration, run_wait_names.size()>;

enum class RunOutcome { succeeded, step_failed, out_of_memory, evicted, timed_out, unfinished };
inline constexpr std::array run_outcome_names{"succeeded", "step_failed", "out_of_memory",
                                              "evicted",   "timed_out",   "unfinished"};

struct RunEnded {
  size_t pipeline;
  RunOutcome outcome;
  sim::Duration took;
  RunWaits waits;
  int pods;
};

// `status` is from a run's end until the database shows it.
enum class RunCall { create, get, remove, status };
inline constexpr std::array run_call_names{"create", "get", "delete", "status"};

struct RunCallEnded {
  size_t pipeline;
  RunCall call;
  sim::Duration took;
};

// Comes just before each Sample.
struct WorkloadSample {
  struct Replicas {
    int wanted = 0;
    int placed = 0;
    int ready = 0;
    int unschedulable = 0;
  };
  struct Jobs {
    int idle = 0;
    int running = 0;
  };

  std::vector<Replicas> sets;
  std::vector<int> connections;  // by Deployment, on its fullest pod
  std::vector<Jobs> jobs;        // by pool
  std::vector<int> active_runs;  // by pipeline
  size_t workflow_backlog = 0;
  size_t persistence_backlog = 0;
  sim::Duration workflow_throttled;
};

class WorkloadObserver {
 public:
  virtual ~WorkloadObserver() = default;
  virtual void on(Rescaled /*change*/) {}
  virtual void on(ReplicaReady /*replica*/) {}
  virtual void on(RequestEnded /*request*/) {}
  virtual void on(JobEnded /*job*/) {}
  virtual void on(JobKilled /*job*/) {}
  virtual void on(const RunEnded& /*run*/) {}
  virtual void on(RunCallEnded /*call*/) {}
  virtual void on(const WorkloadSample& /*sample*/) {}
};

}  // namespace models
