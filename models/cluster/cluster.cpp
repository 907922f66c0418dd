#include "models/cluster/cluster.hpp"

namespace models {

Cluster::Cluster(const ClusterConfig& cluster_config, const std::vector<ImageConfig>& images,
                 std::vector<double> objects, Observer& run_observer, sim::Seed seed, const MakePlacer& make_placer)
    : config(cluster_config),
      observer(run_observer),
      control_plane(config.control_plane, std::move(objects)),
      registry(config.pulls, images, network),
      volumes(config.volumes, control_plane, network),
      nodes(*this, seed / "nodes"),
      kubelet(config.kubelet, *this),
      scheduler(config.scheduler, *this, seed / "scheduler"),
      stateful_sets(config.controller_manager, *this, seed / "stateful sets"),
      own_placer_(make_placer ? make_placer(*this) : nullptr) {
  for (size_t pool = 0; pool < config.pools.size(); ++pool) {
    for (int i = 0; i < config.pools[pool].initial && nodes.headroom(pool) > 0; ++i) nodes.add_running(pool);
  }
}

Cluster::~Cluster() { sim::Kernel::current().cancel_all(); }

PodRef Cluster::create_pod(const PodTemplate& from) {
  PodRef pod = make_pod(from);
  control_plane.count_pods(1);
  const std::optional<size_t> zone =
      pod->volume != nullptr && !config.volumes.spans_zones ? pod->volume->zone : std::nullopt;
  if (zone && config.volumes.ties_users && config.placer.kubernetes) pod->spec = &in_zone(*pod->spec, *zone);
  if (zone && nodes.zone_is_down(*zone)) {
    pod->startup.start(wait_for_zone(*pod));
  } else {
    placer_of(*pod->spec).add(pod);
  }
  pod->enter(PodPhase::pending);
  return pod;
}

Placer& Cluster::placer_of(const PodSpec& spec) {
  return own_placer_ && (spec.role == Role::notebook || spec.role == Role::workload) ? *own_placer_ : scheduler;
}

const PodSpec& Cluster::in_zone(const PodSpec& spec, size_t zone) {
  PodSpec& zonal = zonal_specs_.try_emplace({&spec, zone}, spec).first->second;
  zonal.zone = zone;
  return zonal;
}

bool Cluster::report_unschedulable(const PodRef& pod) {
  if (pod->failed_attempts++ > 0) return false;
  unschedulable_.push_back(pod);
  became_unschedulable.notify_all();
  return true;
}

const std::vector<PodRef>& Cluster::unschedulable() {
  std::erase_if(unschedulable_, [](const PodRef& pod) { return !pod->needs_node(); });
  return unschedulable_;
}

// A block volume cannot leave its zone.
sim::Task<> Cluster::wait_for_zone(Pod& pod) {
  while (nodes.zone_is_down(*pod.volume->zone)) co_await nodes.zone_returned().wait();
  pod.startup.detach();
  placer_of(*pod.spec).add(pod.shared_from_this());
}

PodRef Cluster::create_running_pod(const PodTemplate& from) {
  const PodSpec& spec = *from.spec;
  Node* node = scheduler.choose(spec);
  for (size_t pool = 0; node == nullptr && pool < config.pools.size(); ++pool) {
    if (config.holds(pool, spec) && nodes.headroom(pool) > 0) node = &nodes.add_running(pool, spec.zone);
  }
  if (node == nullptr) return create_pod(from);
  PodRef pod = make_pod(from);
  pod->phase = PodPhase::ready;
  control_plane.count_pods(1);
  place(pod, *node);
  return pod;
}

void Cluster::delete_pod(const PodRef& pod) {
  if (pod->phase == PodPhase::terminating) return;
  pod->startup.cancel();
  if (!pod->spec->allowed_pools.empty()) control_plane.count_pods(-1);  // or it ran outside the scenario
  if (pod->node != nullptr) {
    if (pod->lost && pod->volume != nullptr)
      pod->volume->detached = std::min(sim::now() + config.volumes.force_detach, pod->node->down_until);
    kubelet.use(*pod, {}, {});
    sim::spawn(kubelet.stop(pod, *pod->node->client));
  }
  pod->enter(PodPhase::terminating);
}

void Cluster::place(const PodRef& pod, Node& node) {
  if (!pod->spec->requests.fits_in(node.free)) throw std::logic_error("a pod was placed beyond a node's allocatable");
  node.free -= pod->spec->requests;
  node.unstated += pod->spec->unstated;
  node.pods.push_back(pod);
  node.held[pod->purpose()] += pod->spec->requests;
  nodes.touch(node);
  node.changed = pod->scheduled = sim::now();
  pod->node = &node;
  pod->lost = node.dead;
  if (pod->volume != nullptr) pod->volume->zone = node.zone;
}

void Cluster::start_on(Node& node, const PodRef& pod) {
  place(pod, node);
  pod->startup.start(kubelet.start(*pod));
}

void Cluster::set_activity(Pod& pod, Activity activity) {
  pod.node->held[pod.purpose()] -= pod.spec->requests;
  pod.activity = activity;
  pod.node->held[pod.purpose()] += pod.spec->requests;
}

void Cluster::lose(Pod& pod) {
  if (pod.phase == PodPhase::terminating || std::exchange(pod.lost, true)) return;
  pod.startup.cancel();
  pod.answering = sim::Time::infinite();
  kubelet.use(pod, {}, {});
  if (pod.watcher != nullptr) pod.watcher->on_lost(pod);
}

void Cluster::room_appeared() {
  scheduler.room_appeared();
  if (own_placer_) own_placer_->room_appeared();
}

void Cluster::report_hold(const Pod& pod) {
  if (pod.spec->role != Role::notebook) return;
  const size_t pool = pod.node->pool;
  observer.on(NodeHeld{pod.party, pool, pod.spec->requests.largest_share_of(config.pools[pool].room()),
                       sim::now() - pod.scheduled});
}

void Cluster::release(Pod& pod) {
  if (pod.node == nullptr) return;
  report_hold(pod);
  Node& node = *std::exchange(pod.node, nullptr);
  node.free += pod.spec->requests;
  node.unstated -= pod.spec->unstated;
  node.held[pod.purpose()] -= pod.spec->requests;
  nodes.touch(node);
  node.changed = sim::now();
  node.pods.erase(std::ranges::find(node.pods, &pod, &PodRef::get));
  nodes.remove_if_drained(node);
  room_appeared();
}

Shortage Cluster::shortage_for(const PodSpec& spec) const {
  Shortage shortage = Shortage::no_suitable_pool;
  for (size_t pool = 0; pool < config.pools.size(); ++pool) {
    if (!config.holds(pool, spec)) continue;
    const auto is_coming = [&](const Node* node) { return node->pool == pool && spec.may_run_in(pool, node->zone); };
    if (nodes.headroom(pool) > 0 || std::ranges::any_of(nodes.booting(), is_coming)) return Shortage::node_boot;
    if (nodes.is_impaired(pool)) {
      shortage = Shortage::outage;
    } else if (shortage != Shortage::quota && shortage != Shortage::outage) {
      shortage = nodes.room_below_max(pool) > 0 ? Shortage::quota : Shortage::pool_full;
    }
  }
  return shortage;
}

}  // namespace models
