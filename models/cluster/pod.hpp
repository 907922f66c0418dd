#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kubernetes/resources.hpp"
#include "models/observations/observations.hpp"
#include "parameters/section.hpp"
#include "sim/distribution.hpp"
#include "sim/process.hpp"

namespace models {

struct Node;
struct Pod;

void declare(Section& section, ContainerResources& resources);

struct Probe {
  sim::Duration delay;
  std::optional<sim::Duration> period;  // no probe without one
};

struct Container {
  std::optional<size_t> image;  // without one there is nothing to pull
  bool always_pull = false;
  bool init = false;
  Probe readiness;
  sim::RandomDuration startup;  // until the program answers
};
// Its pull policy and probe.
void declare(Section& section, Container& container);

// Where a pod may run. What is absent comes from the group or the pipeline around it.
struct Placement {
  using Labels = std::vector<std::pair<std::string, std::string>>;

  std::optional<std::vector<size_t>> pools;  // all if absent or empty
  std::optional<Labels> node_selector;
  std::optional<Names> tolerations;
  std::optional<int> priority;

  Placement over(const Placement& base) const;
};
void declare(Section& section, Placement& placement, const Names& pools, const char* priority = nullptr);

enum class Role { notebook, placeholder, platform, workload };
enum class Scoring { spread, pack };

// What pods of one kind have in common.
struct PodSpec {
  Role role = Role::platform;
  Resources requests = Resources::of({}, {}, 0, 1);
  Resources unstated;  // what scoring counts for containers that request nothing
  std::vector<Container> containers;
  std::vector<bool> allowed_pools;
  std::optional<size_t> zone;
  int priority = 0;
  Scoring scoring = Scoring::spread;
  bool has_controller = true;  // the Cluster Autoscaler evicts no other
  bool do_not_disrupt = false;
  std::optional<sim::Cores> cpu_limit;
  std::optional<sim::Bytes> memory_limit;
  Resources limits;                         // summed over the containers that state them, as a quota counts
  std::optional<sim::Duration> time_limit;  // for a batch scheduler

  void add(Container container, const Resources& container_requests);
  bool may_run_in(size_t pool, size_t node_zone) const {
    return allowed_pools[pool] && zone.value_or(node_zone) == node_zone;
  }
};

class PodWatcher {
 public:
  // After every change of phase.
  virtual void on_pod(Pod& pod) = 0;
  virtual void on_out_of_memory() {}
  // Its machine has died. It keeps its phase until it is evicted.
  virtual void on_lost(Pod& /*pod*/) {}

 protected:
  ~PodWatcher() = default;
};

enum class PodPhase { pending, attaching, starting, pulling, running, ready, terminating };
enum class Activity { working, idle, abandoned };

inline constexpr size_t purpose_count = 6;

// Where a user's own volume is. It outlives their pods.
struct VolumeState {
  std::optional<size_t> zone;
  sim::Time detached;  // no pod can attach it sooner
};

// What to make a pod from, and whom to tell about it.
struct PodTemplate {
  const PodSpec* spec = nullptr;
  PodWatcher* watcher = nullptr;
  sim::Seed seed;
  bool new_volume = false;
  VolumeState* volume = nullptr;
  uint64_t user = 0;
  Party party;
};

struct Pod : std::enable_shared_from_this<Pod> {
  const PodSpec* spec = nullptr;
  PodWatcher* watcher = nullptr;
  sim::Seed seed;
  bool new_volume = false;
  VolumeState* volume = nullptr;
  uint64_t user = 0;  // the same for all of one person's pods, in every replication

  Party party;
  bool lost = false;
  PodPhase phase = PodPhase::pending;
  Node* node = nullptr;
  int failed_attempts = 0;  // at scheduling
  sim::Time created;
  sim::Time scheduled;
  sim::Time started;    // its first container that is not an init container
  sim::Time answering;  // when all its programs are up; known once running
  sim::Time ready;
  sim::Process startup;

  Activity activity = Activity::working;
  sim::Cores cpu_wanted;
  sim::Bytes memory_used;

  // A notebook's activity, and after those the other roles.
  size_t purpose() const {
    return spec->role == Role::notebook ? static_cast<size_t>(activity) : 2 + static_cast<size_t>(spec->role);
  }
  bool needs_node() const { return phase == PodPhase::pending && node == nullptr; }
  bool is_ready() const { return phase == PodPhase::ready && !lost; }
  void enter(PodPhase next) {
    phase = next;
    if (watcher != nullptr) watcher->on_pod(*this);
  }
};
using PodRef = std::shared_ptr<Pod>;

// Only the object; Cluster::create_pod() also sets it on its way.
PodRef make_pod(const PodTemplate& from);

}  // namespace models
