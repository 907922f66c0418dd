#pragma once

#include "models/cluster/images.hpp"
#include "models/cluster/placer.hpp"
#include "models/cluster/pool.hpp"

namespace models {

// What a pod's keys may refer to.
struct PodChoices {
  const std::vector<ImageConfig>& images;
  const std::vector<PoolConfig>& pools;
  const PlacerRules& placer;
};

// What a workload or a group of users asks for: one container, and where it may run.
struct PodConfig {
  Container container;
  ContainerResources resources;
  Placement placement;

  // With `base` wherever this says nothing.
  PodConfig over(const PodConfig& base) const;
  // Rejects the section if no pool admits the pod.
  PodSpec spec(Section& section, const PodChoices& choices) const;
};
// Its image, resources and placement.
void declare(Section& section, PodConfig& pod, const PodChoices& choices);

}  // namespace models
