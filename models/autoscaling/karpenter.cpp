#include "models/autoscaling/karpenter.hpp"

#include <numeric>

namespace models {
namespace {

constexpr sim::Duration loop_period = sim::seconds(10);

// Unpriced machines rank after priced ones, by size.
std::pair<double, double> price_rank(const Machine& machine) {
  const std::optional<double>& price = machine.prices.on_demand;
  return {price.value_or(INFINITY), price ? 0 : machine.cpu.value};
}

}  // namespace

void declare(Section& section, KarpenterConfig& config) {
  const char* source = "Karpenter 1.14 options and NodePool defaults";
  section.field("batch_idle", config.batch_idle,
                {"A batch closes this long after its last pod.", "1s", source, {.least = 0.01}});
  section.field("batch_max", config.batch_max, {"Or this long after its first.", "10s", source});
  section.choice("consolidation", config.consolidation, {"WhenEmptyOrUnderutilized", "WhenEmpty"},
                 {"Which nodes it removes.", "WhenEmptyOrUnderutilized", source});
  section.field("consolidate_after", config.consolidate_after,
                {"How long no pod must have come to or left a node.", "0s", source, {.unlimited = true}});
  section.field("budget", config.budget,
                {"The share of nodes disrupted at once.", "10%", source, {.unit = Unit::share}});
}

Karpenter::Karpenter(const KarpenterConfig& config, Cluster& cluster)
    : config_(config), cluster_(cluster), by_price_(cluster.config.pools.size()) {
  std::iota(by_price_.begin(), by_price_.end(), 0);
  std::ranges::stable_sort(by_price_, {}, [&](size_t pool) { return price_rank(cluster.config.pools[pool].machine); });
}

sim::Task<> Karpenter::provision() {
  sim::Condition& new_pod = cluster_.became_unschedulable;
  while (true) {
    const sim::Duration retry = cluster_.unschedulable().empty() ? sim::Duration::infinite() : loop_period;
    co_await sim::notified(new_pod, retry);
    const sim::Time closes = sim::now() + config_.batch_max;
    for (bool more = true; more && sim::now() < closes;) {
      more = co_await sim::notified(new_pod, std::min(config_.batch_idle, closes - sim::now()));
    }
    Specs pods;
    for (const PodRef& pod : cluster_.unschedulable()) pods.push_back(pod->spec);
    if (cluster_.control_plane.has_quorum()) launch_for(without_room(pods, cluster_.nodes));
  }
}

bool Karpenter::join(Claim& claim, const PodSpec& pod) const {
  if (pod.zone && claim.zone.value_or(*pod.zone) != *pod.zone) return false;
  const std::optional<size_t> zone = either(claim.zone, pod.zone);
  Resources together = claim.requests + pod.requests;
  together[Resource::volumes] = 0;  // the limit of a node that does not exist yet is not known
  const auto suits = [&](size_t pool) {
    return cluster_.config.holds(pool, pod) && (!zone || cluster_.config.pools[pool].is_in(*zone)) &&
           together.fits_in(cluster_.config.pools[pool].room()) && cluster_.nodes.headroom(pool) > 0;
  };
  if (std::ranges::none_of(claim.pools, suits) || (zone && cluster_.nodes.zone_is_down(*zone))) return false;
  claim.zone = zone;
  std::erase_if(claim.pools, std::not_fn(suits));
  claim.requests = together;
  return true;
}

// One node at a time takes all that it can, so that pool bounds and quota are seen as they are used up.
void Karpenter::launch_for(Specs pods) {
  std::ranges::stable_sort(pods, std::greater{}, [](const PodSpec* pod) {
    return std::pair(pod->requests[Resource::cpu], pod->requests[Resource::memory]);
  });
  while (true) {
    Claim claim{by_price_};
    Specs left;
    for (const PodSpec* pod : pods) {
      if ((!left.empty() && left.back() == pod) || !join(claim, *pod)) left.push_back(pod);
    }
    if (left.size() == pods.size()) return;
    cluster_.nodes.launch(claim.pools.front(), claim.zone);
    pods = std::move(left);
  }
}

sim::Task<> Karpenter::disrupt() {
  while (true) {
    co_await sim::sleep(loop_period);
    if (std::exchange(version_seen_, cluster_.nodes.version()) != cluster_.nodes.version()) changed_ = sim::now();
    // Once every node has been quiet for long enough, looking again finds nothing new.
    const bool settled = sim::now() - changed_ > config_.consolidate_after + sim::hours(1);
    if (!settled && !replacing_ && cluster_.control_plane.has_quorum()) consolidate();
  }
}

bool Karpenter::may_go(const Node& node) const {
  // A new node is left alone for 20 s, and every decision is checked again after 15 s.
  const sim::Duration quiet = std::max(config_.consolidate_after + sim::seconds(15), sim::seconds(20));
  return node.state == Node::State::ready && cluster_.nodes.above_min(node.pool) &&
         sim::now() - node.changed >= quiet &&
         std::ranges::none_of(node.pods, [](const PodRef& pod) { return pod->spec->do_not_disrupt; });
}

void Karpenter::consolidate() {
  Nodes& nodes = cluster_.nodes;
  const double allowed = std::ceil(config_.budget * static_cast<double>(nodes.ready().size()));
  int removed = 0;
  for (Node* node : std::vector(nodes.ready())) {
    if (removed >= allowed || !node->pods.empty() || !may_go(*node)) continue;
    nodes.drain(*node);
    ++removed;
  }
  if (removed > 0 || allowed == 0 || config_.consolidation == KarpenterConfig::Consolidation::when_empty) return;
  Relocation relocation(nodes);
  for (size_t i = 0; i < nodes.ready().size(); ++i) {
    Node& node = *nodes.ready()[i];
    if (!may_go(node)) continue;
    if (relocation.can_empty(i)) return nodes.drain(node);
    if (replace_with_cheaper(node)) return;
  }
}

bool Karpenter::replace_with_cheaper(Node& node) {
  const auto rank = [&](size_t pool) { return price_rank(cluster_.config.pools[pool].machine); };
  Claim claim{by_price_};
  std::erase_if(claim.pools, [&](size_t pool) { return rank(pool) >= rank(node.pool); });
  if (!std::ranges::all_of(node.pods, [&](const PodRef& pod) { return join(claim, *pod->spec); })) return false;
  replacing_ = true;
  sim::spawn(drain_when_ready(Instance(node), Instance(cluster_.nodes.launch(claim.pools.front(), claim.zone))));
  return true;
}

sim::Task<> Karpenter::drain_when_ready(Instance old, Instance replacement) {
  co_await until_booted(replacement);
  if (replacement.is(Node::State::ready) && old.exists() && may_go(*old.node)) cluster_.nodes.drain(*old.node);
  replacing_ = false;
}

}  // namespace models
