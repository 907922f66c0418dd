#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/units.hpp"

namespace models {

// The last three are the extended resources that a scenario's pools name, in that order.
enum class Resource { cpu, memory, gpus, pods, volumes, extended_1, extended_2, extended_3 };
inline constexpr std::array all_resources{Resource::cpu,        Resource::memory,    Resource::gpus,
                                          Resource::pods,       Resource::volumes,   Resource::extended_1,
                                          Resource::extended_2, Resource::extended_3};
inline constexpr auto first_extended = static_cast<size_t>(Resource::extended_1);

constexpr std::string_view name_of(Resource resource) {
  return std::array{"cpu", "memory", "gpus", "pods", "volumes", "an extended resource"}[std::min(
      static_cast<size_t>(resource), first_extended)];
}

// What the scheduler counts, in its own whole units: millicores, bytes and counts.
struct Resources {
  std::array<int64_t, all_resources.size()> amounts{};

  static Resources of(sim::Cores cpu, sim::Bytes memory, int gpus = 0, int pods = 0, int volumes = 0) {
    return {{std::llround(cpu.value * 1000), std::llround(memory.value), gpus, pods, volumes}};
  }

  int64_t& operator[](Resource resource) { return amounts[static_cast<size_t>(resource)]; }
  int64_t operator[](Resource resource) const { return amounts[static_cast<size_t>(resource)]; }
  sim::Cores cpu() const { return {static_cast<double>((*this)[Resource::cpu]) / 1000}; }
  sim::Bytes memory() const { return {static_cast<double>((*this)[Resource::memory])}; }

  Resources& operator+=(const Resources& other) {
    for (size_t i = 0; i < amounts.size(); ++i) amounts[i] += other.amounts[i];
    return *this;
  }
  Resources& operator-=(const Resources& other) {
    for (size_t i = 0; i < amounts.size(); ++i) amounts[i] -= other.amounts[i];
    return *this;
  }
  Resources operator+(const Resources& other) const { return Resources(*this) += other; }
  Resources operator-(const Resources& other) const { return Resources(*this) -= other; }

  // Equality fits.
  bool fits_in(const Resources& room) const {
    bool fits = true;
    for (size_t i = 0; i < amounts.size(); ++i) fits &= amounts[i] <= room.amounts[i];
    return fits;
  }

  double share_of(const Resources& whole, Resource resource) const {
    return whole[resource] > 0 ? static_cast<double>((*this)[resource]) / static_cast<double>(whole[resource]) : 0;
  }
  double largest_share_of(const Resources& whole) const {
    double share = 0;
    for (const Resource resource : all_resources) share = std::max(share, share_of(whole, resource));
    return share;
  }
};

template <class T>
const std::optional<T>& either(const std::optional<T>& own, const std::optional<T>& inherited) {
  return own ? own : inherited;
}

// The `requests` and `limits` of a container.
struct ContainerResources {
  std::optional<sim::Cores> cpu_request;
  std::optional<sim::Bytes> memory_request;
  std::optional<sim::Cores> cpu_limit;
  std::optional<sim::Bytes> memory_limit;
  std::optional<int> gpus;
  std::optional<Resources> extended;

  // As in Kubernetes, a limit with no request is the request. Takes no pod slot.
  Resources requests() const {
    return Resources::of(cpu_request.value_or(cpu_limit.value_or(sim::Cores{})),
                         memory_request.value_or(memory_limit.value_or(sim::Bytes{})), gpus.value_or(0)) +
           extended.value_or(Resources{});
  }

  ContainerResources over(const ContainerResources& base) const {
    return {either(cpu_request, base.cpu_request),
            either(memory_request, base.memory_request),
            either(cpu_limit, base.cpu_limit),
            either(memory_limit, base.memory_limit),
            either(gpus, base.gpus),
            either(extended, base.extended)};
  }
};

struct Seats {
  int64_t count;
  Resource limit;  // the first resource that runs out
};

inline Seats seats_in(const Resources& room, const Resources& pod) {
  Seats seats{INT64_MAX, Resource::pods};
  for (const Resource resource : all_resources) {
    if (pod[resource] == 0) continue;
    const int64_t count = std::max<int64_t>(room[resource], 0) / pod[resource];
    if (count < seats.count) seats = {count, resource};
  }
  return seats;
}

}  // namespace models
