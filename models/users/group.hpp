#pragma once

#include "models/load/arrivals.hpp"
#include "models/platform/platform.hpp"

namespace models {

// What a session really uses, as against what it requests.
struct UsageConfig {
  sim::Distribution<sim::Cores> cpu;
  sim::Cores idle_cpu;
  sim::Distribution<sim::Bytes> memory;
  sim::RandomDuration working;
  sim::RandomDuration idle;
  sim::Bytes home_read;
  sim::Bytes home_write;
  std::vector<Surge> surges;  // of cpu

  // Over its bursts and pauses.
  sim::Cores mean_cpu() const {
    const double busy = working.mean() / (working.mean() + idle.mean());
    return cpu.mean() * busy + idle_cpu * (1 - busy);
  }
  bool uses_cpu() const { return cpu.mean().value > 0; }
  bool uses_memory() const { return memory.mean().value > 0; }
};

struct ProfileConfig {
  std::string name;
  double weight = 1;
  PodSpec spec;
};

struct GroupConfig {
  std::string name;
  int count = 0;
  bool count_ignored = false;  // the scenario gave one, and its trace another
  ArrivalConfig arrival;
  sim::Time start;
  std::vector<ProfileConfig> profiles;  // at least one
  size_t kind = 0;
  size_t hub = 0;  // 0 is the platform's own, and the rest follow PlatformConfig::hubs
  int sessions = 1;
  sim::RandomDuration session_gap;
  Quota quota;
  std::optional<size_t> namespace_of;  // an earlier group
  sim::RandomDuration session;
  sim::RandomDuration patience;
  Persistence persistence;
  double first_time = 0;
  double abandon = 0;
  UsageConfig usage;

  const PodSpec& largest_pod() const;
};
void declare(Section& section, GroupConfig& group, const PlatformConfig& platform, const PodChoices& choices,
             const Names& earlier_groups);

}  // namespace models
