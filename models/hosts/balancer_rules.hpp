#pragma once

#include <cstdint>
#include <span>

#include "sim/units.hpp"

// Which of several servers gets a new session, as functions of plain values.
namespace models {

// `none` is a server on its own.
enum class Balancing { none, sessions, system_load, user_hash };

// Linux's load average: an exponential mean of the runnable threads, sampled on a fixed beat.
struct LoadAverage {
  static constexpr sim::Duration beat = sim::seconds(5);

  void sample(double runnable, sim::Duration window);

  double value = 0;
};

struct ServerLoad {
  size_t sessions = 0;
  double load_average = 0;
  double cores = 1;
};

// An index into `servers`, which is not empty. The first wins a tie. No rule looks at memory.
size_t balance(Balancing method, std::span<const ServerLoad> servers, uint64_t user);

}  // namespace models
