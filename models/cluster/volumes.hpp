#pragma once

#include "models/cluster/control_plane.hpp"
#include "models/cluster/pod.hpp"
#include "sim/network.hpp"

namespace models {

struct VolumeConfig {
  int provisioners = 0;
  int attachers = 0;
  RateLimit client;
  sim::RandomDuration provision_time;
  sim::RandomDuration attach_time;
  sim::RandomDuration mount_time;
  sim::Duration force_detach;
  sim::Bandwidth shared_throughput;
  int attaches_per_node = 0;
  sim::Bytes size;
  std::optional<sim::Bytes> shared_size;
  bool spans_zones = false;
  std::vector<size_t> zones;  // of returning users' disks; empty for those of their pools
  bool ties_users = false;    // a pod can start only in the zone of its disk
};
void declare(Section& section, VolumeConfig& config, const Names& zones);

// The CSI sidecars, which all pods' volumes queue for, and the file server behind shared home directories.
class Volumes {
 public:
  Volumes(const VolumeConfig& config, ControlPlane& control_plane, sim::Network& network);

  // Provisions the pod's volume if it is new, then attaches and mounts it.
  sim::Task<> prepare(const Pod& pod);
  sim::Task<> use_shared_home(sim::Network::Endpoint node, sim::Bytes size) {
    return network_.transfer(file_server_, node, size);
  }
  sim::Task<> back_up(sim::Bytes size) { return network_.transfer(file_server_, archive_, size); }

 private:
  const VolumeConfig& config_;
  sim::Network& network_;
  sim::Network::Endpoint file_server_;
  sim::Network::Endpoint archive_;
  ApiClient provisioner_;
  ApiClient attacher_;
  sim::Semaphore provisioners_;
  sim::Semaphore attachers_;
};

}  // namespace models
