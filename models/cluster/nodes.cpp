#include "models/cluster/nodes.hpp"

#include "models/cluster/cluster.hpp"

namespace models {

void declare(Section& section, CloudQuota& quota) {
  section.field("cpu", quota.cpu, {"Virtual CPUs."});
  section.field("gpus", quota.gpus, {"GPUs."});
  section.field("nodes", quota.nodes, {"Machines."});
  section.field("addresses", quota.addresses, {"Free addresses in the nodes' subnets: 251 in a /24 on AWS."});
}

int CloudQuota::room_for(const Machine& machine, const std::vector<PoolConfig>& pools,
                         const std::function<int(size_t)>& size_of) const {
  double room = 1e9;
  const auto limit = [&](double quota, double (*need)(const Machine&)) {
    if (need(machine) == 0) return;
    for (size_t i = 0; i < pools.size(); ++i) quota -= size_of(i) * need(pools[i].machine);
    room = std::min(room, std::floor(quota / need(machine)));
  };
  if (cpu) limit(cpu->value, [](const Machine& each) { return each.cpu.value; });
  if (gpus) limit(*gpus, [](const Machine& each) { return 1.0 * each.gpus; });
  if (nodes) limit(*nodes, [](const Machine& /*each*/) { return 1.0; });
  if (addresses) limit(*addresses, [](const Machine& each) { return 1.0 * each.addresses; });
  return static_cast<int>(std::max(room, 0.0));
}

Nodes::Nodes(Cluster& cluster, sim::Seed seed)
    : cluster_(cluster), seed_(seed), zone_outages_(cluster.config.zones.size()) {
  sim::Network& network = cluster.network;
  for (const PoolConfig& config : cluster.config.pools) {
    Pool& pool = pools_.emplace_back();
    pool.wanted = pool.min = config.min;
    pool.max = config.max;
    pool.in_zone.resize(zone_outages_.size());
    for (int i = 0; i < config.most + config.surge; ++i) {
      Node& node = pool.places.emplace_back();
      node.pool = pools_.size() - 1;
      node.link = network.add_endpoint({network.add_link(*config.machine.network)});
      node.disk = network.add_endpoint({network.add_link(cluster.config.pulls.disk_bandwidth)});
      pool.vacant.push_back(&node);
    }
    std::ranges::reverse(pool.vacant);
  }
}

bool Nodes::can_launch(size_t pool) const {
  const bool sold_out = sim::now() < pools_[pool].spot_from && !cluster_.config.pools[pool].spot.falls_back;
  return pools_[pool].outages == 0 && pools_[pool].suspensions == 0 && !sold_out &&
         !std::ranges::all_of(cluster_.config.pools[pool].zones, [&](size_t zone) { return zone_is_down(zone); });
}

int Nodes::headroom(size_t pool, bool surge) const {
  if (!can_launch(pool)) return 0;
  const int room = surge ? static_cast<int>(pools_[pool].places.size()) - pools_[pool].size : room_below_max(pool);
  const ClusterConfig& config = cluster_.config;
  return std::min(
      room, config.quota.room_for(config.pools[pool].machine, config.pools, [&](size_t i) { return pools_[i].size; }));
}

std::vector<Node*> Nodes::in_pool(size_t pool) {
  std::vector<Node*> nodes;
  for (Node& node : pools_[pool].places) {
    if (node.exists()) nodes.push_back(&node);
  }
  return nodes;
}

void Nodes::count_hours(size_t pool) {
  Pool& state = pools_[pool];
  const double hours = (sim::now() - std::exchange(state.counted, sim::now())) / sim::hours(1);
  usage_.pools.resize(pools_.size());
  Usage::Pool& usage = usage_.pools[pool];
  sum_at(usage.hours_with, state.size - state.spot) += hours;
  usage.spot_hours += hours * state.spot;
  usage.peak = std::max(usage.peak, state.size);
  if (pool == 0) usage_.hours += hours;
}

Usage& Nodes::usage() {
  for (size_t pool = 0; pool < pools_.size(); ++pool) count_hours(pool);
  return usage_;
}

Node& Nodes::allocate(size_t index, std::optional<size_t> zone) {
  count_hours(index);
  Pool& pool = pools_[index];
  const PoolConfig& config = cluster_.config.pools[index];
  Node& node = *pool.vacant.back();
  pool.vacant.pop_back();
  node.free = config.room();
  node.unneeded_since.reset();
  node.zone = zone.value_or(
      std::ranges::min(config.zones, {}, [&](size_t one) { return std::pair(zone_is_down(one), pool.in_zone[one]); }));
  ++pool.in_zone[node.zone];
  node.serial = pool.launched++;
  node.seed = seed_ / config.name / node.serial;
  node.images =
      std::make_unique<ImageStore>(cluster_.registry, node.link, node.disk, config.machine.memory, [this, &node] {
        touch(node);
        if (!node.disk_pressure.running() && node.images->size() > room_for_images(node, images_collected_from))
          node.disk_pressure.start(relieve_disk(node));
      });
  node.attaches = std::make_shared<sim::Semaphore>(cluster_.config.volumes.attaches_per_node);
  node.spot = sim::now() >= pool.spot_from && pool.spot + 1 <= config.spot.share * (pool.size + 1) + 1e-9;
  pool.spot += node.spot ? 1 : 0;
  if (node.spot) node.reclaim.start(await_reclaim(node));
  if (!node.client)
    node.client = std::make_unique<ApiClient>(cluster_.control_plane, Level::system, cluster_.config.kubelet.client);
  cluster_.observer.on(PoolResized{index, ++pool.size});
  return node;
}

void Nodes::enter(Node& node, Node::State state) {
  using State = Node::State;
  Pool& pool = pools_[node.pool];
  const Node::State before = std::exchange(node.state, state);
  const auto change = [&](Node::State counted) { return (state == counted ? 1 : 0) - (before == counted ? 1 : 0); };
  pool.booting += change(State::booting);
  pool.draining += change(State::draining);
  cluster_.control_plane.count_nodes(-change(State::absent) - change(State::booting));
  if (before == State::booting || before == State::ready) {
    std::vector<Node*>& list = before == State::ready ? ready_ : booting_;
    list[node.position] = list.back();
    list[node.position]->position = node.position;
    list.pop_back();
    if (before == State::ready) {
      log_change(node.position);
      log_change(list.size());
    }
  }
  if (state == State::booting || state == State::ready) {
    std::vector<Node*>& list = state == State::ready ? ready_ : booting_;
    node.position = list.size();
    list.push_back(&node);
  }
  ++range_changes_;
  if (state != State::ready) return;
  touch(node);
  node.changed = sim::now();
  cluster_.room_appeared();
}

Node& Nodes::add_running(size_t pool, std::optional<size_t> zone) {
  Node& node = allocate(pool, zone);
  for (size_t image = 0; cluster_.config.pools[pool].warm && image < cluster_.registry.images.size(); ++image) {
    if (node.images->size_with(image) <= room_for_images(node, images_collected_from)) node.images->preload(image);
  }
  enter(node, Node::State::ready);
  return node;
}

Node& Nodes::launch(size_t pool, std::optional<size_t> zone) {
  const PoolConfig& config = cluster_.config.pools[pool];
  Node& node = allocate(pool, zone);
  enter(node, Node::State::booting);
  node.life.start(
      boot(node, config.boot_time.sample(node.seed / "boot") + config.gpu_start_time.sample(node.seed / "gpus")));
  return node;
}

sim::Task<> Nodes::boot(Node& node, sim::Duration time) {
  co_await sim::sleep(time);
  co_await node.client->insist(Call{Verb::create});
  enter(node, Node::State::ready);
  cluster_.observer.on(NodeBooted{time});
  for (const size_t image : cluster_.config.pools[node.pool].pre_pulled) {
    if (!node.images->has(image)) co_await node.images->pull(image, node.seed / "pre-pull" / image);
  }
}

void Nodes::cordon(Node& node) {
  if (!node.exists() || node.state == Node::State::draining) return;
  pools_[node.pool].dead -= node.dead ? 1 : 0;  // it counts as draining from now on
  enter(node, Node::State::draining);
  remove_if_drained(node);
}

void Nodes::drain(Node& node) {
  for (const PodRef& pod : std::vector(node.pods)) cluster_.delete_pod(pod);
  cordon(node);
}

void Nodes::remove_if_drained(Node& node) {
  if (node.state != Node::State::draining || !node.pods.empty()) return;
  enter(node, Node::State::absent);
  node.dead = false;
  node.life.cancel();
  node.reclaim.cancel();
  node.disk_pressure.cancel();
  node.images.reset();
  count_hours(node.pool);
  Pool& pool = pools_[node.pool];
  pool.spot -= node.spot ? 1 : 0;
  --pool.in_zone[node.zone];
  pool.vacant.push_back(&node);
  cluster_.observer.on(PoolResized{node.pool, --pool.size});
  restore(node.pool);
}

void Nodes::restore(size_t pool) {
  while (pools_[pool].size < pools_[pool].wanted && headroom(pool) > 0) launch(pool);
}

void Nodes::set_range(size_t pool, int min, int max) {
  Pool& state = pools_[pool];
  state.wanted = state.min = std::min(min, max);
  ++range_changes_;
  if (max < std::exchange(state.max, max)) {
    std::vector<Node*> nodes = in_pool(pool);
    std::ranges::stable_sort(nodes, {}, [](const Node* node) { return node->pods.size(); });
    for (Node* node : nodes) {
      if (state.size - state.draining > max) drain(*node);
    }
  }
  restore(pool);
}

void Nodes::hold_min(size_t pool, int min) {
  Pool& state = pools_[pool];
  state.min = std::min(min, state.max);
  state.wanted = std::min(state.min, cluster_.config.pools[pool].min);
  ++range_changes_;
  restore(pool);
}

void Nodes::fail(Node& node, sim::Duration length) {
  if (!length.is_finite() && cluster_.config.pools[node.pool].owned) length = cluster_.config.nodes.repair_time;
  if (node.state == Node::State::booting) return cordon(node);
  node.down_until = std::max(node.dead ? node.down_until : sim::Time{}, sim::now() + length);
  if (std::exchange(node.dead, true)) return;
  pools_[node.pool].dead += node.state == Node::State::draining ? 0 : 1;
  for (const PodRef& pod : std::vector(node.pods)) cluster_.lose(*pod);
  node.life.start(stay_down(node));
}

sim::Task<> Nodes::stay_down(Node& node) {
  const NodeConfig& config = cluster_.config.nodes;
  const sim::Time noticed = sim::now() + config.failure_noticed;
  co_await sim::sleep_until(std::min(noticed, node.down_until));
  if (node.state == Node::State::ready) enter(node, Node::State::not_ready);
  co_await sim::sleep_until(std::min(noticed + config.eviction_delay, node.down_until));
  co_await node.client->insist(Call{Verb::update});  // nothing is evicted without a quorum
  for (const PodRef& pod : std::vector(node.pods)) cluster_.delete_pod(pod);
  while (node.down_until.is_finite() && sim::now() < node.down_until) co_await sim::sleep_until(node.down_until);
  if (node.down_until.is_finite() && node.state == Node::State::not_ready) {
    node.dead = false;
    --pools_[node.pool].dead;
    enter(node, Node::State::ready);
  } else {
    node.life.detach();
    cordon(node);
  }
}

void Nodes::count_outage(size_t pool, int change) {
  pools_[pool].outages += change;
  restore(pool);
}

void Nodes::count_zone_outage(size_t zone, int change) {
  zone_outages_[zone] += change;
  zone_returned_.notify_all();
  for (size_t pool = 0; pool < pools_.size(); ++pool) restore(pool);
}

void Nodes::count_suspension(size_t pool, int change) {
  pools_[pool].suspensions += change;
  if (change < 0) return restore(pool);
  for (Node* node : in_pool(pool)) drain(*node);
}

}  // namespace models
