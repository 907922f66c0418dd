#include "models/autoscaling/cluster_autoscaler.hpp"

#include <span>

namespace models {

void declare(Section& section, ClusterAutoscalerConfig& config) {
  const char* flags = "Cluster Autoscaler 1.35 flags";
  section.field("scan_interval", config.scan_interval, {"How often it looks.", "10s", flags, {.least = 1}});
  section.choice("expander", config.expander, {"least-waste", "random", "most-pods", "price", "priority"},
                 {"How it chooses among pools. For priority, the first pool listed wins.", "least-waste", flags});
  section.field("priority_cutoff", config.priority_cutoff,
                {"Pods below this priority neither bring a node nor keep one.", "-10", flags, {.least = -1e8}});
  section.field("enforce_min", config.enforce_min, {"It grows a pool to a raised minimum by itself.", "false", flags});
  section.field("scale_down", config.scale_down, {"Whether it removes nodes.", "true", flags});
  section.field("utilization_threshold", config.utilization_threshold,
                {"A node with no more than this requested may go.", "0.5", flags, {.unit = Unit::share}});
  section.field("unneeded_time", config.unneeded_time, {"How long a node must have been removable.", "10m", flags});
  section.field("delay_after_add", config.delay_after_add,
                {"No node goes this soon after any was added.", "10m", flags});
}

sim::Task<> ClusterAutoscaler::run() {
  co_await sim::sleep(config_.scan_interval * stream_.uniform());
  while (true) {
    if (!cluster_.control_plane.has_quorum()) {
      // It has lost its lease.
    } else if (scale_up()) {
      may_scale_down_ = sim::now() + config_.delay_after_add;
    } else if (config_.scale_down) {
      scale_down();
    }
    co_await sim::sleep(config_.scan_interval);
  }
}

bool ClusterAutoscaler::scale_up() {
  Specs pods;
  bool settled = false;
  for (const PodRef& pod : cluster_.unschedulable()) {
    if (pod->spec->priority < config_.priority_cutoff) continue;
    pods.push_back(pod->spec);
    // More pods are likely to follow a new one, so it waits a little (core/static_autoscaler.go).
    settled |= sim::now() - pod->created >= sim::seconds(pod->spec->requests[Resource::gpus] > 0 ? 30 : 2);
  }
  if (!settled) return false;
  pods = without_room(pods, cluster_.nodes);

  // Each zone of a pool is a node group of its own. Pods that can run in any are balanced over them.
  const bool tied = std::ranges::any_of(pods, [](const PodSpec* pod) { return pod->zone.has_value(); });
  struct {
    size_t pool = 0;
    std::optional<size_t> zone;
    int nodes = 0;
    double cost = 0;
  } best;
  for (size_t pool = 0; pool < cluster_.config.pools.size(); ++pool) {
    const PoolConfig& config = cluster_.config.pools[pool];
    for (const size_t zone : std::span(config.zones).first(tied ? config.zones.size() : 1)) {
      if (tied && cluster_.nodes.zone_is_down(zone)) continue;
      const Estimate estimate = estimate_nodes(pods, pool, zone, config.room(), cluster_.nodes.headroom(pool));
      if (estimate.nodes == 0) continue;
      const double cost = cost_of(pool, estimate);
      if (best.nodes == 0 || cost < best.cost)
        best = {pool, tied ? std::optional(zone) : std::nullopt, estimate.nodes, cost};
    }
  }
  for (int i = 0; i < best.nodes; ++i) cluster_.nodes.launch(best.pool, best.zone);
  return best.nodes > 0;
}

double ClusterAutoscaler::cost_of(size_t pool, const Estimate& estimate) {
  using enum ClusterAutoscalerConfig::Expander;
  switch (config_.expander) {
    case least_waste:
      return estimate.waste;
    case random:
      return stream_.uniform();
    case most_pods:
      return -estimate.pods;
    case price:
      return cluster_.config.pools[pool].machine.prices.on_demand.value_or(INFINITY) * estimate.nodes / estimate.pods;
    case priority:
      break;
  }
  return static_cast<double>(pool);
}

bool ClusterAutoscaler::is_underused(const Node& node) const {
  const Resources& allocatable = cluster_.config.pools[node.pool].allocatable;
  Resources requested = allocatable - node.free;
  for (const PodRef& pod : node.pods) {
    if (pod->spec->priority < config_.priority_cutoff) {
      requested -= pod->spec->requests;
    } else if (!pod->spec->has_controller || pod->spec->do_not_disrupt) {
      return false;
    }
  }
  const auto share = [&](Resource resource) { return requested.share_of(allocatable, resource); };
  const double utilization =
      allocatable[Resource::gpus] > 0 ? share(Resource::gpus) : std::max(share(Resource::cpu), share(Resource::memory));
  return utilization <= config_.utilization_threshold;
}

void ClusterAutoscaler::scale_down() {
  Nodes& nodes = cluster_.nodes;
  if (std::exchange(version_seen_, nodes.version()) == nodes.version() && sim::now() < next_due_) return;
  next_due_ = sim::Time::infinite();
  bool any_spare = false;
  for (size_t pool = 0; pool < cluster_.config.pools.size(); ++pool) any_spare |= nodes.above_min(pool);
  if (!std::exchange(any_unneeded_, any_spare) && !any_spare) return;
  Relocation relocation(nodes);
  std::vector<Node*> due;
  const auto expendable = [&](const PodRef& pod) { return pod->spec->priority < config_.priority_cutoff; };
  for (size_t i = 0; i < nodes.ready().size(); ++i) {
    Node& node = *nodes.ready()[i];
    if (!nodes.above_min(node.pool) || !is_underused(node) ||
        !(std::ranges::all_of(node.pods, expendable) || relocation.can_empty(i))) {
      node.unneeded_since.reset();
      continue;
    }
    node.unneeded_since = node.unneeded_since.value_or(sim::now());
    const sim::Time date = std::max(*node.unneeded_since + config_.unneeded_time, may_scale_down_);
    next_due_ = std::min(next_due_, date);
    if (sim::now() >= date) due.push_back(&node);
  }
  // Ten at a time, of which one may need draining.
  int removals = 10;
  int drains = 1;
  for (Node* node : due) {
    if (!nodes.above_min(node->pool) || (!node->pods.empty() && drains-- <= 0)) continue;
    nodes.drain(*node);
    if (--removals == 0) break;
  }
}

}  // namespace models
