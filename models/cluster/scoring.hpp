#pragma once

// kube-scheduler's decision rules (pkg/scheduler, 1.29), on plain values and in its integer arithmetic.

#include <algorithm>
#include <cmath>

#include "models/cluster/pod.hpp"

namespace models {

// `requested` includes the new pod.
inline int least_allocated(const Resources& requested, const Resources& allocatable) {
  const auto score = [&](Resource r) {
    return std::max<int64_t>(allocatable[r] - requested[r], 0) * 100 / allocatable[r];
  };
  return static_cast<int>((score(Resource::cpu) + score(Resource::memory)) / 2);
}

inline int most_allocated(const Resources& requested, const Resources& allocatable) {
  const auto score = [&](Resource r) { return std::min(requested[r], allocatable[r]) * 100 / allocatable[r]; };
  return static_cast<int>((score(Resource::cpu) + score(Resource::memory)) / 2);
}

inline int balanced_allocation(const Resources& requested, const Resources& allocatable) {
  const auto share = [&](Resource r) { return std::min(requested.share_of(allocatable, r), 1.0); };
  return static_cast<int>(100 * (1 - std::abs(share(Resource::cpu) - share(Resource::memory)) / 2));
}

// `held` sums, over the pod's images that the node has, size times the part of all nodes that have it.
inline int image_locality(sim::Bytes held, size_t containers) {
  const sim::Bytes least = sim::mebibytes(23);
  const sim::Bytes most = sim::mebibytes(1000) * static_cast<double>(std::max<size_t>(containers, 1));
  return static_cast<int>(100 * ((std::clamp(held, least, most) - least) / (most - least)));
}

// With the weights of zero-to-jupyterhub's user scheduler, or the stock ones.
inline int node_score(Scoring scoring, const Resources& requested, const Resources& unstated,
                      const Resources& allocatable, int locality) {
  if (scoring == Scoring::pack) return 121 * most_allocated(requested + unstated, allocatable) + 11 * locality;
  return least_allocated(requested + unstated, allocatable) + balanced_allocation(requested, allocatable) + locality;
}

// The search stops once it has found this many nodes that fit.
inline size_t feasible_nodes_to_find(size_t nodes) {
  if (nodes < 100) return nodes;
  const size_t percent = nodes / 125 < 45 ? 50 - nodes / 125 : 5;
  return std::max<size_t>(100, nodes * percent / 100);
}

}  // namespace models
