#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "sim/units.hpp"

namespace models {

// What a paid-for node, or a part of one, is doing.
// clang-format off
enum class NodeUse {
  working, platform, idle_notebooks, abandoned, placeholders, partly_filled, pool_minimum, scale_down_delay, booting,
  workloads, out_of_service, pre_warmed};
// clang-format on
inline constexpr std::array node_use_names{"working",      "platform",      "idle_notebooks", "abandoned",
                                           "placeholders", "partly_filled", "pool_minimum",   "scale_down_delay",
                                           "booting",      "workloads",     "out_of_service", "pre_warmed"};

// A list of sums that grows as it is added to.
inline double& sum_at(std::vector<double>& sums, size_t index) {
  sums.resize(std::max(sums.size(), index + 1));
  return sums[index];
}

// The machine time of a stretch of simulation, in hours. A bill is this times prices.
struct Usage {
  struct Pool {
    std::vector<double> hours_with;  // by the number of nodes that were not spot machines
    double spot_hours = 0;
    int peak = 0;            // nodes
    double peak_filled = 0;  // the nodes that its pods would fill with no room between them
    // These two are sampled, so only their proportions count.
    std::vector<double> uses;               // by NodeUse
    std::vector<std::vector<double>> held;  // what notebooks took, by group and then by meeting from -1 on

    double& held_by(size_t group, size_t meeting) {
      held.resize(std::max(held.size(), group + 1));
      return sum_at(held[group], meeting);
    }
  };

  void add(const Usage& other, double times = 1) {
    const auto add_all = [&](std::vector<double>& to, const std::vector<double>& from) {
      for (size_t i = from.size(); i-- > 0;) sum_at(to, i) += times * from[i];
    };
    hours += times * other.hours;
    pools.resize(std::max(pools.size(), other.pools.size()));
    for (size_t index = 0; index < other.pools.size(); ++index) {
      Pool& own = pools[index];
      const Pool& more = other.pools[index];
      add_all(own.hours_with, more.hours_with);
      add_all(own.uses, more.uses);
      own.spot_hours += times * more.spot_hours;
      own.peak = std::max(own.peak, more.peak);
      own.peak_filled = std::max(own.peak_filled, more.peak_filled);
      own.held.resize(std::max(own.held.size(), more.held.size()));
      for (size_t group = 0; group < more.held.size(); ++group) add_all(own.held[group], more.held[group]);
    }
  }

  double hours = 0;
  std::vector<Pool> pools;
};

}  // namespace models
