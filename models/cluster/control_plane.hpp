#pragma once

#include <array>
#include <deque>
#include <span>

#include "models/cluster/machine.hpp"
#include "models/observations/observations.hpp"
#include "sim/cpu.hpp"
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
};

// The priority levels of API Priority and Fairness that a notebook platform loads.
enum class Level { system, workload_high, workload_low };

// CPU over API server, etcd, controllers and everything else on the control plane that the load sets to work.
struct ControlPlaneCosts {
  sim::Cores base;
  sim::Cores per_node;
  sim::Cores per_pod;
  sim::Duration read;
  sim::Duration write;
  sim::Duration listed_object;
};

struct ControlPlaneConfig {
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
};
void declare(Section& section, ControlPlaneConfig& config);

// The part of the requests that node `index` of `count` serves: a straight line from 1 + skew to 1 - skew.
double load_share(int index, int count, double skew);
bool has_quorum(const ControlPlaneConfig& config, int lost);
// The seats that a LIST occupies (kubernetes/apiserver before 1.34).
int list_seats(double objects);

// The control-plane nodes, each with an API server and an etcd member on one CPU.
class ControlPlane {
 public:
  // `objects` holds the sizes that the collections start with.
  ControlPlane(const ControlPlaneConfig& config, std::vector<double> objects);

  // False if it was refused with 429 or timed out.
  sim::Task<bool> serve(Call call, Level level);
  // For work other than API calls that runs on these nodes.
  sim::Cpu& next_cpu() { return next_member().cpu; }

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

 private:
  struct Member {
    explicit Member(const ControlPlaneConfig& config);
    sim::Cpu cpu;
    std::array<sim::Semaphore, 3> levels;
    double share_end = 1;
  };

  int up() const { return std::max(config_.count - lost_, 0); }
  void deal_shares();
  Member& next_member();
  sim::Task<bool> outlast_failure(Level level);
  double size_of(int collection);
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
  sim::Duration etcd_work_;  // since the steady load was last set
};

struct RateLimit {
  double qps = 0;  // 0: none
  int burst = 0;
};
void declare(Section& section, RateLimit& limit, const char* qps, const char* burst, const char* source,
             const char* bears_on = nullptr);

// A client-go client: a token bucket that delays, in front of the API server.
class ApiClient {
 public:
  ApiClient(ControlPlane& control_plane, Level level, RateLimit limit)
      : control_plane_(control_plane), level_(level), tokens_(limit.qps, limit.burst) {}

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
  Level level_;
  sim::TokenBucket tokens_;
  int unsent_events_ = 0;
  sim::Process event_sender_;
};

}  // namespace models
