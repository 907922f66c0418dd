#include "models/cluster/cluster.hpp"

namespace models {
namespace {

constexpr std::array<NodeUse, purpose_count> use_by_purpose{NodeUse::working,   NodeUse::idle_notebooks,
                                                            NodeUse::abandoned, NodeUse::placeholders,
                                                            NodeUse::platform,  NodeUse::workloads};

using Uses = std::array<double, node_use_names.size()>;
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

// A pod's part of a node is that of the resource which is most used there. Returns how full it is.
double count_room(const Holdings& holdings, const Resources& room, NodeUse when_empty, Uses& uses) {
  Resources used;
  for (const Resources& held : holdings) used += held;
  Resource fullest = Resource::cpu;
  double most = 0;
  for (const Resource resource : all_resources) {
    const double share = used[resource] > 0 ? used.share_of(room, resource) : 0;
    if (share > most) fullest = resource;
    most = std::max(most, share);
  }
  NodeUse rest = when_empty;
  for (size_t purpose = 0; purpose < purpose_count; ++purpose) {
    const Resources& held = holdings[purpose];
    if (held[Resource::pods] == 0) continue;
    const NodeUse use = use_by_purpose[purpose];
    uses[static_cast<size_t>(use)] += held.share_of(room, fullest);
    if (rest != NodeUse::partly_filled)
      rest = use == NodeUse::placeholders || use == NodeUse::platform ? use : NodeUse::partly_filled;
  }
  uses[static_cast<size_t>(rest)] += std::max(1 - most, 0.0);
  return most;
}

// Where nothing is reserved, sessions count alike.
void count_holders(const Node& node, const Resources& room, double hours, Usage::Pool& usage) {
  const PodSpec* previous = nullptr;
  double share = 0;
  for (const PodRef& pod : node.pods) {
    if (pod->spec->role != Role::notebook) continue;
    if (std::exchange(previous, pod->spec) != pod->spec) share = pod->spec->requests.largest_share_of(room);
    usage.held_by(pod->party.group, pod->party.meeting + 1) += share * hours;
  }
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

Census census_of(const Cluster& cluster, sim::Duration span, Usage& usage) {
  const Nodes& nodes = cluster.nodes;
  const std::vector<PoolConfig>& pools = cluster.config.pools;
  const double hours = span / sim::hours(1);
  Census census{span};
  std::vector<Uses> uses(pools.size());
  std::vector<int> ready(pools.size());
  std::vector<double> filled(pools.size());
  for (const Node* node : nodes.ready()) {
    const size_t pool = node->pool;
    const Resources room = pools[pool].room();
    const NodeUse when_empty = nodes.above_min(pool)                    ? NodeUse::scale_down_delay
                               : nodes.pool(pool).min > pools[pool].min ? NodeUse::pre_warmed
                                                                        : NodeUse::pool_minimum;
    ++ready[pool];
    filled[pool] +=
        count_room(cluster.config.placer.reserves ? node->held : used_on(*node, room), room, when_empty, uses[pool]);
    count_holders(*node, room, hours, usage.pools[pool]);
    if (node->cpu_wanted.value > 0) count_work(*node, cluster.kubelet, census);
  }
  for (size_t pool = 0; pool < pools.size(); ++pool) {
    const Nodes::Pool& state = nodes.pool(pool);
    usage.pools[pool].peak_filled = std::max(usage.pools[pool].peak_filled, filled[pool]);
    uses[pool][static_cast<size_t>(NodeUse::booting)] = state.booting;
    uses[pool][static_cast<size_t>(NodeUse::out_of_service)] = state.size - state.booting - ready[pool];
    for (size_t use = census.nodes.size(); use-- > 0;) {
      census.nodes[use] += uses[pool][use];
      sum_at(usage.pools[pool].uses, use) += uses[pool][use] * hours;
    }
  }
  return census;
}

}  // namespace models
