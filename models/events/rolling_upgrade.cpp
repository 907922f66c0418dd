#include "models/events/events.hpp"

namespace models {
namespace {

sim::Task<> retire(Instance old, sim::Duration grace, Nodes& nodes) {
  const auto in_use = [](const PodRef& pod) { return pod->spec->role == Role::notebook; };
  if (old.exists()) nodes.cordon(*old.node);
  const sim::Time deadline = sim::now() + grace;
  while (old.exists() && sim::now() < deadline && std::ranges::any_of(old.node->pods, in_use))
    co_await sim::sleep(tick);
  if (old.exists()) nodes.drain(*old.node);
  while (old.exists()) co_await sim::sleep(tick);
}

// Takes machines from the list until it is empty. One that the quota leaves no surge for is drained first.
sim::Task<> replace(std::vector<Instance>& old, bool surge, sim::Duration grace, Nodes& nodes) {
  while (!old.empty()) {
    const Instance machine = old.back();
    old.pop_back();
    if (!machine.exists()) continue;
    const size_t pool = machine.node->pool;
    if (surge && nodes.headroom(pool, true) > 0) {
      co_await until_booted(Instance(nodes.launch(pool)));
      co_await retire(machine, grace, nodes);
      continue;
    }
    const uint64_t launched = nodes.pool(pool).launched;
    co_await retire(machine, grace, nodes);
    while (nodes.pool(pool).outages > 0) co_await sim::sleep(tick);
    if (nodes.pool(pool).launched == launched && nodes.headroom(pool) > 0) nodes.launch(pool);
    const std::vector<Node*> all = nodes.in_pool(pool);
    if (!all.empty()) co_await until_booted(Instance(*std::ranges::max(all, {}, &Node::serial)));
  }
}

}  // namespace

sim::Task<> roll(const action::Upgrade& upgrade, Cluster& cluster) {
  // A provider that keeps etcd apart adds the new API server before it takes the old one away.
  const int lost = cluster.config.control_plane.separate_etcd ? 0 : 1;
  for (int i = 0; upgrade.control_plane_time.value > 0 && i < cluster.config.control_plane.count; ++i) {
    cluster.control_plane.lose(lost);
    co_await sim::sleep(upgrade.control_plane_time);
    cluster.control_plane.lose(-lost);
  }
  std::vector<std::vector<Instance>> pools;
  for (const size_t pool : upgrade.pools) {
    std::vector<Instance>& old = pools.emplace_back();
    for (Node* node : cluster.nodes.in_pool(pool)) old.emplace_back(*node);
  }
  for (std::vector<Instance>& old : pools) {
    std::deque<sim::Process> workers;
    for (int i = 0; i < upgrade.surge + upgrade.unavailable; ++i)
      workers.emplace_back(replace(old, i < upgrade.surge, upgrade.grace, cluster.nodes));
    while (std::ranges::any_of(workers, &sim::Process::running)) co_await sim::sleep(tick);
  }
}

}  // namespace models
