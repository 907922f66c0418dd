// What befalls a running node by itself: its disk fills up, or the provider takes it back.
#include <algorithm>
#include <cmath>

#include "models/cluster/cluster.hpp"

namespace models {
namespace {

std::vector<bool> images_in_use(const Node& node, size_t images) {
  std::vector<bool> used(images);
  for (const PodRef& pod : node.pods) {
    for (const Container& container : pod->spec->containers) {
      if (container.image && pod->phase != PodPhase::terminating) used[*container.image] = true;
    }
  }
  return used;
}

}  // namespace

sim::Bytes Nodes::room_for_images(const Node& node, double share_of_disk) const {
  return cluster_.config.pools[node.pool].disk * share_of_disk - cluster_.config.nodes.system_disk;
}

// The kubelet first removes images that no pod uses, and then evicts pods to free theirs.
sim::Task<> Nodes::relieve_disk(Node& node) {
  constexpr sim::Duration housekeeping = sim::seconds(10);
  constexpr sim::Duration pressure_period = sim::minutes(5);
  const auto is_full = [&] {
    node.images->collect(images_in_use(node, cluster_.registry.images.size()),
                         room_for_images(node, images_collected_down_to));
    touch(node);
    return node.images->size() > room_for_images(node, pods_evicted_from);
  };
  sim::Time pressure_ends;
  do {
    co_await sim::sleep(housekeeping);
    std::vector<PodRef> pods = node.pods;
    std::ranges::stable_sort(pods, {}, [](const PodRef& pod) { return pod->spec->priority; });
    for (auto pod = pods.begin(); is_full() && pod != pods.end(); ++pod) {
      if ((*pod)->phase == PodPhase::terminating || (*pod)->spec->role == Role::placeholder) continue;
      if (node.state == Node::State::ready) enter(node, Node::State::not_ready);
      pressure_ends = sim::now() + pressure_period;
      cluster_.observer.on(NodeMishap::disk_eviction);
      cluster_.delete_pod(*pod);
    }
  } while (sim::now() < pressure_ends);
  if (node.state == Node::State::not_ready && !node.dead) enter(node, Node::State::ready);
}

sim::Task<> Nodes::await_reclaim(Node& node) {
  const SpotConfig& spot = cluster_.config.pools[node.pool].spot;
  if (spot.reclaims == 0) co_return;
  const double months = std::log((node.seed / "reclaim").stream().uniform()) / std::log(1 - spot.reclaims);
  co_await sim::sleep(one_month * months);
  cluster_.observer.on(NodeMishap::spot_reclaim);
  pools_[node.pool].spot_from = sim::now() + spot.shortage;
  sim::spawn(end_spot_shortage(node.pool));
  const Instance machine(node);
  node.reclaim.detach();
  cordon(node);
  co_await sim::sleep(spot.notice);
  if (machine.exists()) drain(node);
}

sim::Task<> Nodes::end_spot_shortage(size_t pool) {
  co_await sim::sleep_until(pools_[pool].spot_from);
  restore(pool);
}

}  // namespace models
