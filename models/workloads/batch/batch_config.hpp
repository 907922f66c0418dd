#pragma once

#include "models/load/arrivals.hpp"
#include "models/replicas/replica_config.hpp"

namespace models {

// The jobs of one submitter.
struct JobsConfig {
  std::string name;
  Submissions submissions;
  sim::RandomDuration duration;
  sim::Cores cpu;
  sim::Bytes memory;
};

struct BatchConfig {
  enum class Removal { stock, idle_first };
  enum class Shutdown { graceful, abrupt };

  std::string name;
  ReplicaConfig workers;
  int slots = 1;
  Removal removal{};
  Shutdown shutdown{};
  sim::Duration negotiation_interval;
  sim::Duration cycle_delay;
  sim::Duration claim_worklife;
  sim::Duration job_lease;
  sim::Duration listing_lifetime;
  sim::Duration timeout;
  std::vector<JobsConfig> jobs;
};
void declare(Section& section, BatchConfig& config, const ReplicaChoices& choices);
std::vector<Exported> exported_by_batch_pool(const std::string& name);

}  // namespace models
