#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "io/text.hpp"

namespace analysis {

std::string killed_for_memory(const models::Scenario& scenario, const Estimates& metrics) {
  const size_t count = std::max<size_t>(std::llround(metrics.value("usage.out_of_memory")), 1);
  std::string text = io::counted(count, "session") + " ran out of memory";
  for (const models::GroupConfig& group : scenario.groups) {
    const sim::Bytes rarely{group.usage.memory.shape.quantile(0.999)};
    const auto exceeded = [&](const auto& profile) { return profile.spec.memory_limit.value_or(rarely) < rarely; };
    if (group.count > 0 && std::ranges::any_of(group.profiles, exceeded))
      return text + fmt::format(" (some of users.{} pass their own limit, which no machine cures)", group.name);
  }
  return text;
}

std::string slowed_by_neighbours(const Estimates& metrics) {
  return fmt::format("crowded nodes made work take {} times as long", metrics["usage.slowdown.mean"].text());
}

}  // namespace analysis
