#pragma once

#include <deque>
#include <span>

#include "models/cluster/machine.hpp"
#include "models/cluster/priority_levels.hpp"
#include "models/observations/observations.hpp"
#include "sim/cpu.hpp"
#include "sim/detached.hpp"
#include "sim/process.hpp"
#include "sim/token_bucket.hpp"
#include "sim/waiting.hpp"

namespace models {

enum class Verb : uint8_t { get, list, create, update, remove };

// The kinds of object that LISTs scan. The cluster keeps count of the first two; a platform may name more.
enum Collection : int { no_collection = -1, pod_collection, event_collection, first_platform_collection };

struct Call {
  Verb verb;
  int collection = no_collection;
  sim::Bytes object_size;  // in a platform's collection
  bool allocates_address = false;
};

// Whose requests these are. A level shares its seats fairly among its flows.
struct Flow {
  Level level;
  uint64_t id;
};

// CPU over API server, etcd, controllers and everything else on the control plane that the load sets to work.
struct ControlPlaneCosts {
  sim::Cores base;
  sim::Cores per_node;
  sim::Cores per_pod;
  sim::Duration read;
  sim::Duration write;
  sim::Duration listed_object;
};

// Resident memory of the API server, etcd, the controllers and the scheduler on one node.
struct ControlPlaneMemory {
  sim::Bytes base;
  sim::Bytes per_node;
  sim::Bytes per_pod;
  double list_factor = 0;
  sim::Bytes others;
};

struct ControlPlaneConfig {
  enum class ListSeats { objects, bytes };
  int count = 0;  // 0: there is no Kubernetes, and API calls are free
  bool separate_etcd = false;
  sim::Duration leader_lease;
  Machine machine;
  double skew = 0;
  ControlPlaneCosts costs;
  double etcd_share = 0;
  sim::Duration commit_latency;
  double background_requests = 0;
  sim::Duration lease_interval;
  int max_in_flight = 0;
  sim::Duration request_timeout;
  sim::Duration event_retention;
  ListSeats list_seats{};
  bool lists_from_cache = false;
  sim::Bytes pod_size;
  sim::Bytes event_size;
  ControlPlaneMemory memory_use;
  sim::Duration restart_time;

  // What control_plane.memory.peak can reach before the API server is killed. A provider grows a managed one.
  sim::Bytes memory_room() const {
    return machine.is_managed() ? sim::Bytes::infinite() : std::max(machine.memory - memory_use.others, sim::Bytes{});
  }
};
void declare(Section& section, ControlPlaneConfig& config);

// The part of the requests that node `index` of `count` serves: a straight line from 1 + skew to 1 - skew.
double load_share(int index, int count, double skew);
bool has_quorum(const ControlPlaneConfig& config, int lost);
// The seats that a LIST asks for; its level may allow fewer.
int list_seats(const ControlPlaneConfig& config, double objects, sim::Bytes size);

// The control-plane nodes, each with an API server and an etcd member on one CPU.
class ControlPlane {
 public:
  // `objects` holds the sizes that the collections start with.
  ControlPlane(const ControlPlaneConfig& config, std::vector<double> objects);

  // False if it was refused with 429 or timed out.
  sim::Task<bool> serve(Call call, Flow flow);
  Flow new_flow(Level level) { return {level, ++flows_}; }
  // For work other than API calls that runs on these nodes.
  sim::Cpu& next_cpu() { return next_member().cpu; }
  // A controller searches its cache. Nobody waits for that.
  void add_scan(sim::Duration work) {
    steady_work_ += work;
    counts_.scan_cpu += work;
  }

  // Nodes and pods load the control plane steadily, as a rate rather than call by call.
  void count_nodes(int change) { nodes_ += change; }
  void count_pods(int change) { objects_[pod_collection] += change; }

  // Takes nodes out of service, or with a negative change brings them back. The coolest go first, which makes no
  // difference: the load is dealt afresh among those that are left.
  void lose(int change);
  bool has_quorum() const { return models::has_quorum(config_, lost_); }

  const ControlPlaneConfig& config() const { return config_; }
  int collections() const { return static_cast<int>(objects_.size()); }
  int pods() const { return static_cast<int>(objects_[pod_collection]); }
  const ApiCounts& counts() const { return counts_; }
  sim::Duration cpu_used(size_t node) const { return members_[node].cpu.used(); }
  MemoryUse memory_used() const { return memory_; }
  // The objects in a collection now.
  double size_of(int collection);
  // How often steady load is brought up to date. A bill can do with less than a run.
  sim::Duration upkeep_step = sim::seconds(5);

 private:
  struct Member {
    explicit Member(const ControlPlaneConfig& config);
    sim::Cpu cpu;
    PriorityLevels levels;
    sim::Semaphore address_lock{1};
    sim::Bytes listing;  // stored size of the LISTs in flight
    int kills = 0;
    double share_end = 1;
  };

  int up() const { return std::max(config_.count - lost_, 0); }
  void deal_shares();
  Member& next_member();
  sim::Task<bool> outlast_failure(Level level);
  sim::Bytes object_size(Call call) const;
  sim::Task<bool> write(Member& member, sim::Duration limit);
  sim::Task<bool> allocate_address(Member& member);
  void check_memory(Member& member);
  sim::Task<> restart(int count);
  void store(Call call);
  sim::Task<> carry_steady_load();

  const ControlPlaneConfig& config_;
  std::deque<Member> members_;
  std::vector<double> objects_;
  std::deque<sim::Time> event_dates_;
  ApiCounts counts_;
  double turn_ = 0;
  int nodes_ = 0;
  int lost_ = 0;
  sim::Time leaderless_until_;
  sim::Duration steady_work_;  // since the steady load was last set
  uint64_t flows_ = 0;
  sim::Detached allocations_;
  MemoryUse memory_;
  sim::Process restarting_;
};

struct RateLimit {
  double qps = 0;  // 0: none
  int burst = 0;
};
void declare(Section& section, RateLimit& limit, const char* qps, const char* burst, const char* source,
             const char* bears_on = nullptr);

// A client of the API server: a token bucket that delays, as in client-go, and a pool of connections.
class ApiClient {
 public:
  ApiClient(ControlPlane& control_plane, Level level, RateLimit limit)
      : ApiClient(control_plane, control_plane.new_flow(level), limit) {}
  ApiClient(ControlPlane& control_plane, Flow flow, RateLimit limit, int connections = INT32_MAX)
      : control_plane_(control_plane), flow_(flow), tokens_(limit.qps, limit.burst), connections_(connections) {}

  // One after another; stops at the first that fails.
  sim::Task<bool> send(std::span<const Call> calls);
  // Retries until each succeeds, as controllers do.
  sim::Task<> insist(std::span<const Call> calls);
  sim::Task<> insist(Call call);
  // Events leave through one sender, which shares the bucket and drops them when far behind.
  void record_events(int count);

  sim::Duration throttled() const { return tokens_.total_wait(); }

 private:
  sim::Task<> send_events();

  ControlPlane& control_plane_;
  Flow flow_;
  sim::TokenBucket tokens_;
  sim::Semaphore connections_;  // only send() makes calls side by side
  int unsent_events_ = 0;
  sim::Process event_sender_;
};

}  // namespace models
