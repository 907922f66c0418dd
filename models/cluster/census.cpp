#include "models/cluster/cluster.hpp"

namespace models {
namespace {

constexpr std::array<NodeUse, purpose_count> use_by_purpose{NodeUse::working,   NodeUse::idle_notebooks,
                                                            NodeUse::abandoned, NodeUse::placeholders,
                                                            NodeUse::platform,  NodeUse::workloads};

using Holdings = std::array<Resources, purpose_count>;

// Where nothing is reserved, a pod holds what it uses, as far as the node has it to give.
Holdings used_on(const Node& node, const Resources& room) {
  const double crowding = std::max(node.cpu_wanted / room.cpu(), 1.0);
  Holdings held = node.held;
  for (const PodRef& pod : node.pods) {
    if (pod->spec->role == Role::notebook)
      held[pod->purpose()] += Resources::of(pod->cpu_wanted / crowding, pod->memory_used);
  }
  return held;
}

// A pod's part of a node is that of the resource which is most used there.
void count_room(const Holdings& holdings, const Resources& room, bool above_min, Census& census) {
  Resources used;
  for (const Resources& held : holdings) used += held;
  Resource fullest = Resource::cpu;
  double most = 0;
  for (const Resource resource : all_resources) {
    const double share = used[resource] > 0 ? used.share_of(room, resource) : 0;
    if (share > most) fullest = resource;
    most = std::max(most, share);
  }
  NodeUse rest = above_min ? NodeUse::scale_down_delay : NodeUse::pool_minimum;
  for (size_t purpose = 0; purpose < purpose_count; ++purpose) {
    const Resources& held = holdings[purpose];
    if (held[Resource::pods] == 0) continue;
    const NodeUse use = use_by_purpose[purpose];
    census.nodes[static_cast<size_t>(use)] += held.share_of(room, fullest);
    if (rest != NodeUse::partly_filled)
      rest = use == NodeUse::placeholders || use == NodeUse::platform ? use : NodeUse::partly_filled;
  }
  census.nodes[static_cast<size_t>(rest)] += std::max(1 - most, 0.0);
}

void count_work(const Node& node, const Kubelet& kubelet, Census& census) {
  for (const PodRef& pod : node.pods) {
    if (pod->spec->role != Role::notebook || pod->activity != Activity::working || pod->cpu_wanted.value == 0) continue;
    const double slowdown = kubelet.slowdown(*pod, pod->cpu_wanted);
    ++census.working;
    census.slowdown_sum += slowdown;
    census.worst_slowdown = std::max(census.worst_slowdown, slowdown);
  }
}

}  // namespace

Census census_of(const Cluster& cluster, sim::Duration span) {
  const Nodes& nodes = cluster.nodes;
  Census census{span};
  std::vector<std::pair<Resources, bool>> pools;
  size_t paid_for = 0;
  for (const PoolConfig& pool : cluster.config.pools) {
    paid_for += nodes.pool(pools.size()).size;
    pools.emplace_back(pool.room(), nodes.above_min(pools.size()));
  }
  census.nodes[static_cast<size_t>(NodeUse::booting)] = static_cast<double>(nodes.booting().size());
  census.nodes[static_cast<size_t>(NodeUse::out_of_service)] =
      static_cast<double>(paid_for - nodes.booting().size() - nodes.ready().size());
  for (const Node* node : nodes.ready()) {
    const auto& [room, above_min] = pools[node->pool];
    if (cluster.config.placer.reserves) {
      count_room(node->held, room, above_min, census);
    } else {
      count_room(used_on(*node, room), room, above_min, census);
    }
    if (node->cpu_wanted.value > 0) count_work(*node, cluster.kubelet, census);
  }
  return census;
}

}  // namespace models
