#pragma once

#include "models/replicas/replica_config.hpp"

namespace models {

struct DeploymentConfig {
  std::string name;
  ReplicaConfig replicas;
  Curve load;  // requests a second
  std::vector<Surge> surges;

  // Of a request
  sim::RandomDuration cpu;
  sim::RandomDuration wait;
  sim::Duration timeout;

  // Of a pod
  sim::Cores usable;
  int max_connections = 0;
  sim::Duration keep_alive;
  sim::Duration grace;
  int idle_files = 0;
  double files_per_connection = 0;
  sim::Bytes idle_memory;
  sim::Bytes memory_per_connection;
};
void declare(Section& section, DeploymentConfig& config, const ReplicaChoices& choices);
std::vector<Exported> exported_by_deployment(const std::string& name);

}  // namespace models
