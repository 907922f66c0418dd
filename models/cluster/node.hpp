#pragma once

#include <memory>
#include <vector>

#include "models/cluster/control_plane.hpp"
#include "models/cluster/images.hpp"
#include "models/cluster/pod.hpp"
#include "sim/network.hpp"

namespace models {

// A slot in a pool, which a machine fills from the time that it is asked for until it is removed.
struct Node {
  enum class State { absent, booting, ready, draining, not_ready };

  Resources free;  // allocatable less requests
  size_t pool = 0;
  size_t position = 0;  // among the ready or the booting nodes

  State state = State::absent;
  bool spot = false;
  bool dead = false;  // it stays `ready` until that is noticed
  sim::Time down_until;
  size_t zone = 0;
  uint64_t serial = 0;  // of the machine, within the pool
  Resources unstated;
  std::vector<PodRef> pods;
  std::array<Resources, purpose_count> held;  // what its pods request, by Pod::purpose()
  sim::Cores cpu_wanted;
  sim::Bytes memory_used;
  sim::Time changed;  // when a pod last came or went
  std::optional<sim::Time> unneeded_since;

  sim::Seed seed;
  sim::Network::Endpoint link{};
  sim::Network::Endpoint disk{};
  sim::Process life;  // its boot, or its failure
  sim::Process reclaim;
  sim::Process disk_pressure;
  // The kubelet's client outlives the machine, since a last status call may still be on its way.
  std::unique_ptr<ApiClient> client;
  std::unique_ptr<ImageStore> images;
  std::shared_ptr<sim::Semaphore> attaches;

  bool exists() const { return state != State::absent; }
};

// One machine. Hold this, not a Node&, across a wait: by then another machine may have taken the Node's slot.
struct Instance {
  explicit Instance(Node& of) : node(&of), serial(of.serial) {}
  bool exists() const { return node->exists() && node->serial == serial; }
  bool is(Node::State state) const { return exists() && node->state == state; }

  Node* node;
  uint64_t serial;
};

// Or until it is gone.
inline sim::Task<> until_booted(Instance machine) {
  while (machine.is(Node::State::booting)) co_await sim::sleep(sim::seconds(1));
}

}  // namespace models
