#pragma once

#include <map>

#include "models/cluster/kubelet.hpp"
#include "models/cluster/nodes.hpp"
#include "models/cluster/scheduler.hpp"
#include "models/cluster/stateful_set.hpp"
#include "models/cluster/volumes.hpp"
#include "models/observations/observations.hpp"

namespace models {

struct ClusterConfig {
  double fee = 0;  // US dollars an hour
  PriceList prices;
  int load_balancers = 0;
  Machine infra;
  int infra_nodes = 0;
  ControlPlaneConfig control_plane;
  ControllerManagerConfig controller_manager;
  SchedulerConfig scheduler;
  KubeletConfig kubelet;
  NodeConfig nodes;
  PullConfig pulls;
  VolumeConfig volumes;
  CloudQuota quota;
  Names zones;
  std::vector<PoolConfig> pools;
  PlacerRules placer;

  // Whether the pod may run in the pool, and fits on an empty node there.
  bool holds(size_t pool, const PodSpec& spec) const {
    return spec.allowed_pools[pool] && (!spec.zone || pools[pool].is_in(*spec.zone)) &&
           spec.requests.fits_in(pools[pool].room());
  }
};
// Its `prices` have been declared before.
void declare(Section& section, ClusterConfig& config, const std::vector<ImageConfig>& images);

// Where the disk of a returning user is: the `index` of `count`. Nothing if no pool can have their pod.
std::optional<size_t> zone_of_disk(const ClusterConfig& cluster, const PodSpec& spec, uint32_t index, uint32_t count);

// The parts of Kubernetes, and the one path that every pod takes through them.
class Cluster {
 public:
  // Gives what places sessions and workloads, or null to leave them to kube-scheduler.
  using MakePlacer = std::function<std::unique_ptr<Placer>(Cluster&)>;

  Cluster(const ClusterConfig& cluster_config, const std::vector<ImageConfig>& images, std::vector<double> objects,
          Observer& run_observer, sim::Seed seed, const MakePlacer& make_placer = {});
  ~Cluster();

  // The caller has made the API call.
  PodRef create_pod(const PodTemplate& from);
  void delete_pod(const PodRef& pod);
  // For what is there before the run: no calls and no waiting, on a new node if need be. Pending if there is none.
  PodRef create_running_pod(const PodTemplate& from);

  // Charge a pod to a node, and free its place.
  void place(const PodRef& pod, Node& node);
  void release(Pod& pod);
  void report_hold(const Pod& pod);
  // Places it and starts it at once, where no binding goes through an API server.
  void start_on(Node& node, const PodRef& pod);

  static void set_activity(Pod& pod, Activity activity);
  // Its machine has died under it.
  void lose(Pod& pod);
  // A node came or a pod went.
  void room_appeared();

  Placer& placer_of(const PodSpec& spec);
  // The same kind of pod, for one zone only.
  const PodSpec& in_zone(const PodSpec& spec, size_t zone);
  // Counts a failed attempt to place it. Returns whether that was its first.
  bool report_unschedulable(const PodRef& pod);
  // The pods that were tried and found no node, oldest first. Autoscalers act on these.
  const std::vector<PodRef>& unschedulable();
  bool may_have_unschedulable() const { return !unschedulable_.empty(); }  // without a pass over them
  // Why a pod of this kind, having found no node, is waiting.
  Shortage shortage_for(const PodSpec& spec) const;

  const ClusterConfig& config;
  Observer& observer;
  sim::Network network;
  ControlPlane control_plane;
  Registry registry;
  Volumes volumes;
  Nodes nodes;
  Kubelet kubelet;
  Scheduler scheduler;
  StatefulSetController stateful_sets;
  sim::Condition became_unschedulable;

 private:
  sim::Task<> wait_for_zone(Pod& pod);

  std::map<std::pair<const PodSpec*, size_t>, PodSpec> zonal_specs_;
  std::vector<PodRef> unschedulable_;
  std::unique_ptr<Placer> own_placer_;
};

// What every node that is paid for is doing now, and how much its notebooks slow each other. Adds that to `usage`.
Census census_of(const Cluster& cluster, sim::Duration span, Usage& usage);

}  // namespace models
