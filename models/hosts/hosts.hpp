#pragma once

#include <memory>

#include "models/cluster/launcher.hpp"

namespace models {

class Cluster;

// Who decides where a session runs.
struct HostsConfig {
  enum class Manager { kubernetes };

  Manager manager{};

  // Whether a session's requests set anything aside.
  bool reserves() const { return manager == Manager::kubernetes; }
};
void declare(Section& cluster, HostsConfig& config);

// None under Kubernetes.
std::unique_ptr<Launcher> make_launcher(const HostsConfig& config, Cluster& cluster, sim::Seed seed);

}  // namespace models
