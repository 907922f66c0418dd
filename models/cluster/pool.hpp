#pragma once

#include <algorithm>

#include "models/cluster/images.hpp"
#include "models/cluster/machine.hpp"
#include "models/cluster/node_config.hpp"
#include "models/cluster/pod.hpp"
#include "models/cluster/prices.hpp"

namespace models {

// A count that changes at set moments.
using Schedule = std::vector<std::pair<Moment, int>>;
void declare(Section& section, Schedule& schedule, const char* help);

// Machines that the provider sells cheaply and takes back.
struct SpotConfig {
  double share = 0;     // of the pool's nodes
  double reclaims = 0;  // the share of them that are taken back in a month
  sim::Duration notice;
  sim::Duration shortage;
  bool falls_back = true;
};

struct PoolConfig {
  std::string name;
  Machine machine;
  int min = 0;
  int max = 0;
  int initial = 0;
  int most = 0;          // max, or more if an event raises it
  int surge = 0;         // what upgrades may add to that
  bool resized = false;  // by an event
  std::vector<size_t> zones;
  bool warm = true;
  Schedule schedule;
  bool schedule_resizes = false;
  std::optional<sim::Duration> lead;
  sim::RandomDuration boot_time;
  sim::RandomDuration gpu_start_time;  // after the boot
  bool owned = false;
  int committed = 0;
  SpotConfig spot;
  sim::Bytes disk;
  std::vector<size_t> pre_pulled;  // images
  Names extended;                  // the names of the extended resources of this pool and of those before it
  Names taints;
  std::vector<std::pair<std::string, std::string>> labels;
  Resources allocatable;
  Resources system;  // what DaemonSets request of it

  Resources room() const { return allocatable - system; }
  bool admits(const Placement& placement, size_t own_index) const;
  bool is_in(size_t zone) const { return std::ranges::count(zones, zone) > 0; }
};
// What a pool's keys rest on.
struct PoolContext {
  const NodeConfig& nodes;
  const Names& zones;
  const std::vector<ImageConfig>& images;
  const PriceList& prices;
  bool pre_puller;
  Names extended;  // of the pools so far
};

void declare(Section& section, PoolConfig& pool, PoolContext& context);

inline Names extended_names(const std::vector<PoolConfig>& pools) {
  return pools.empty() ? Names() : pools.back().extended;
}
// From a map of those names to counts. Throws ValueError.
Resources parse_extended(const io::Node& map, const Names& names);

std::vector<bool> allowed_pools(const Placement& placement, const std::vector<PoolConfig>& pools);

}  // namespace models
