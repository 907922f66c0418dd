#include "models/autoscaling/packing.hpp"

#include "models/cluster/nodes.hpp"

namespace models {
namespace {

std::vector<Bin> bins_of(const std::vector<Node*>& nodes) {
  std::vector<Bin> bins;
  bins.reserve(nodes.size());
  for (const Node* node : nodes) bins.push_back({node->pool, node->zone, node->free});
  return bins;
}

// The index of the first bin from `from` on that takes the pod; the number of bins if none does.
size_t put(const PodSpec& pod, std::vector<Bin>& bins, size_t from) {
  while (from < bins.size() &&
         !(pod.requests.fits_in(bins[from].free) && pod.may_run_in(bins[from].pool, bins[from].zone)))
    ++from;
  if (from < bins.size()) bins[from].free -= pod.requests;
  return from;
}

}  // namespace

Specs first_fit(const Specs& pods, std::vector<Bin>& bins) {
  Specs left;
  size_t bin = 0;
  for (size_t i = 0; i < pods.size(); ++i) {
    bin = put(*pods[i], bins, i > 0 && pods[i] == pods[i - 1] ? bin : 0);  // what refused its twin refuses it
    if (bin == bins.size()) left.push_back(pods[i]);
  }
  return left;
}

Estimate estimate_nodes(Specs pods, size_t pool, size_t zone, const Resources& room, int most) {
  Resources empty = room;
  empty[Resource::volumes] = INT32_MAX;
  const auto size = [&](const Resources& amount) {
    return amount.share_of(room, Resource::cpu) + amount.share_of(room, Resource::memory);
  };
  std::erase_if(pods, [&](const PodSpec* pod) { return !pod->requests.fits_in(room) || !pod->may_run_in(pool, zone); });
  std::ranges::stable_sort(pods, std::greater{}, [&](const PodSpec* pod) { return size(pod->requests); });
  std::vector<Bin> bins(std::min<size_t>(most, pods.size()), {pool, zone, empty});
  Estimate estimate{.pods = static_cast<int>(pods.size() - first_fit(pods, bins).size())};
  for (const Bin& bin : bins) {
    if (bin.free[Resource::pods] == empty[Resource::pods]) break;
    ++estimate.nodes;
    estimate.waste += size(bin.free);
  }
  estimate.waste /= std::max(estimate.nodes, 1);
  return estimate;
}

Specs without_room(const Specs& pods, const Nodes& nodes) {
  std::vector<Bin> ready = bins_of(nodes.ready());
  std::vector<Bin> booting = bins_of(nodes.booting());
  for (Bin& bin : booting) bin.free[Resource::volumes] = INT32_MAX;
  return first_fit(first_fit(pods, ready), booting);
}

bool Relocation::can_empty(size_t ready_index) {
  const Node& node = *nodes_.ready()[ready_index];
  if (bins_.empty()) bins_ = bins_of(nodes_.ready());
  Resources& own = bins_[ready_index].free;
  if (own.amounts != node.free.amounts) return false;  // other pods are to move here
  own = {};
  std::vector<std::pair<size_t, const PodSpec*>> moves;
  for (const PodRef& pod : node.pods) {
    const size_t bin = put(*pod->spec, bins_, 0);
    if (bin == bins_.size()) break;
    moves.emplace_back(bin, pod->spec);
  }
  if (moves.size() == node.pods.size()) return true;
  for (const auto& [bin, spec] : moves) bins_[bin].free += spec->requests;
  own = node.free;
  return false;
}

}  // namespace models
