#pragma once

#include <memory>
#include <vector>

#include "models/cluster/control_plane.hpp"
#include "models/cluster/images.hpp"
#include "models/cluster/pod.hpp"
#include "sim/network.hpp"

namespace models {

// A place in a pool, which a machine fills from the time that it is asked for until it is removed.
struct Node {
  enum class State { absent, booting, ready, draining, not_ready };

  Resources free;  // allocatable less requests; first, with the score, because the scheduler reads little else
  size_t pool = 0;
  struct {
    const PodSpec* spec = nullptr;
    uint64_t image_version = 0;
    int value = 0;
  } score;  // as last computed; forgotten when the node changes

  State state = State::absent;
  bool dead = false;  // it stays `ready` until that is noticed
  sim::Time down_until;
  size_t zone = 0;
  uint64_t serial = 0;  // of the machine, within the pool
  Resources unstated;
  std::vector<PodRef> pods;
  sim::Cores cpu_wanted;
  sim::Bytes memory_used;
  sim::Time changed;  // when a pod last came or went
  std::optional<sim::Time> unneeded_since;

  sim::Seed seed;
  sim::Network::Endpoint link{};
  sim::Network::Endpoint disk{};
  sim::Process life;  // its boot, or its failure
  // The kubelet's client outlives the machine, since a last status call may still be on its way.
  std::unique_ptr<ApiClient> client;
  std::unique_ptr<ImageStore> images;

  bool exists() const { return state != State::absent; }
};

}  // namespace models
