#pragma once

// What the models tell recorders. Nothing flows back: a recorder cannot change a run.

#include <array>
#include <vector>

#include "models/observations/usage.hpp"
#include "models/observations/workload_observations.hpp"
#include "sim/units.hpp"

namespace models {

// Where a user's time goes, from the first click.
enum class Wait { browser, request, slot, retry, controller, node, volume, pull, start, poll, quota };
inline constexpr std::array wait_names{"browser", "request", "slot",  "retry", "controller", "node",
                                       "volume",  "pull",    "start", "poll",  "quota"};

// clang-format off
enum class Failure {
  none, throttled, server_limit, request_failed, start_timeout, http_timeout, spawner_down, evicted, still_waiting,
  over_quota, start_failed};
// clang-format on
inline constexpr std::array failure_names{"ready",         "throttled",    "server_limit", "request_failed",
                                          "start_timeout", "http_timeout", "spawner_down", "evicted",
                                          "still_waiting", "over_quota",   "start_failed"};

enum class Shortage { node_boot, pool_full, quota, no_suitable_pool, outage };
inline constexpr std::array shortage_names{"node_boot", "pool_full", "quota", "no_suitable_pool", "outage"};

// Who a user came with: a group and, if it has a timetable, one of its weekly classes.
struct Party {
  uint32_t group = 0;
  int meeting = -1;  // in Timetable::meetings
};

// One user's attempt to get to a notebook, retries included.
struct Visit {
  struct Step {
    sim::Duration total;
    sim::Duration think;
  };

  size_t group = 0;
  sim::Time arrived;
  sim::Time ended;
  Failure outcome = Failure::still_waiting;  // for a user who gave up, what last went wrong
  int retries = 0;
  int throttled = 0;
  int timeouts = 0;
  int over_quota = 0;
  bool found_running = false;  // the server, left from an earlier visit; so there was no start to time
  sim::Duration spawn_wait;
  sim::Duration pod_start;
  std::array<sim::Duration, wait_names.size()> waits;
  std::vector<Step> steps;  // those completed
  int meeting = -1;
};

struct ServersRunning {
  int count;
};

// At most once a session each.
enum class Mishap { culled, interrupted, out_of_memory, suspended };

// A session was without its server.
struct Absence {
  enum class Cause { interrupted, suspended };

  Cause cause;
  sim::Time began;  // for a suspended one, when its user came back to it
  sim::Time ended;
  bool recovered = false;
  bool manual = false;   // it waited for someone to restart it
  uint64_t session = 0;  // the same for each absence of one session
};
// A notebook's pod has left its node, or the run has ended.
struct NodeHeld {
  Party party;
  size_t pool;
  double share;  // of the node, by the resource that it requests most of
  sim::Duration time;
};

struct EventChanged {
  size_t event;
  bool in_progress;
};
struct SpawnerRestarted {};

struct HomeWritten {
  sim::Duration took;
};

struct PoolResized {
  size_t pool;
  int size;
};

struct NodeBooted {
  sim::Duration took;
};

// The kubelet took a pod off a node whose disk was full, or the provider took back a spot node.
enum class NodeMishap { disk_eviction, spot_reclaim };

struct ApiCounts {
  double gets = 0;
  double lists = 0;
  double writes = 0;
  double listed_objects = 0;
  double background = 0;
  double rejected = 0;
  double timed_out = 0;
  sim::Duration scan_cpu;  // of controllers, in their caches

  double requests() const { return gets + lists + writes + background; }
};

// So far.
struct MemoryUse {
  sim::Bytes peak;  // of the fullest node or replica
  int kills = 0;
};

// The state of things every few seconds. Counts and CPU are totals since the start.
struct Sample {
  struct Controller {
    size_t backlog;
    sim::Duration throttled;
  };

  sim::Time time;
  ApiCounts api;
  std::vector<sim::Duration> control_plane_cpu;  // by node
  std::vector<sim::Duration> service_cpu;        // by service, over its replicas
  std::vector<int> service_replicas;
  MemoryUse control_plane_memory;
  std::vector<MemoryUse> service_memory;
  std::vector<Controller> controllers;  // the platform's in order, then the StatefulSet controller
  sim::Duration scheduler_throttled;
  double status_polls = 0;
  double failed_starts = 0;
  sim::Duration usable;    // session time
  sim::Duration unusable;  // session time lost to interruptions, or by never getting in
  int recovering = 0;
  int most_pods_in_namespace = 0;
  int pulls_refused = 0;
  int running_users = 0;
  int waiting_users = 0;
  int pending_spawns = 0;
  int pods = 0;
  int ready_nodes = 0;
  int unschedulable = 0;                              // notebooks
  std::array<int, shortage_names.size()> short_of{};  // the same, by cause
};

// A look at every node and pod, which stands for the `span` before it.
struct Census {
  sim::Duration span;
  std::array<double, node_use_names.size()> nodes{};
  int working = 0;  // notebooks that want CPU
  double slowdown_sum = 0;
  double worst_slowdown = 1;
};

class Observer {
 public:
  virtual ~Observer() = default;
  // Who hears of Deployments, batch pools and pipelines.
  virtual WorkloadObserver& workloads() {
    static WorkloadObserver nobody;
    return nobody;
  }
  virtual void on(const Visit& /*visit*/) {}
  virtual void on(ServersRunning /*servers*/) {}
  virtual void on(Mishap /*mishap*/, Party /*party*/) {}
  virtual void on(const NodeHeld& /*held*/) {}
  virtual void on(const Absence& /*absence*/) {}
  virtual void on(EventChanged /*change*/) {}
  virtual void on(SpawnerRestarted /*restart*/) {}
  virtual void on(HomeWritten /*write*/) {}
  virtual void on(PoolResized /*pool*/) {}
  virtual void on(NodeBooted /*boot*/) {}
  virtual void on(NodeMishap /*mishap*/) {}
  // Once, at the end of the run.
  virtual void on(const Usage& /*usage*/) {}
  virtual void on(const Sample& /*sample*/) {}
  virtual void on(const Census& /*census*/) {}
};

}  // namespace models
