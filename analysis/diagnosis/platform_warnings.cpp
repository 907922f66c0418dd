#include <map>

#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using models::GroupConfig;

// What one namespace could hold if all its owner's sessions ran at once.
double most_pods_in_namespace(const models::Scenario& scenario) {
  const bool shared = scenario.platform.spawner.quota.scope == models::QuotaPolicy::Scope::all;
  std::map<size_t, std::pair<double, double>> spaces;  // wanted and allowed, by the group that owns it
  for (size_t index = 0; index < scenario.groups.size(); ++index) {
    const GroupConfig& group = scenario.groups[index];
    size_t owner = index;
    while (scenario.groups[owner].namespace_of) owner = *scenario.groups[owner].namespace_of;
    auto& [wanted, allowed] = spaces[shared ? 0 : owner];
    wanted += group.sessions * std::ceil(1.0 * group.count / (shared ? 1 : std::max(scenario.groups[owner].count, 1)));
    allowed = std::max<double>(allowed, group.quota.pods.value_or(INT32_MAX));
  }
  double most = 0;
  for (const auto& [owner, pods] : spaces) most = std::max(most, std::min(pods.first, pods.second));
  return most;
}

}  // namespace

std::vector<std::string> platform_warnings(const models::Scenario& scenario) {
  const models::PlatformConfig& platform = scenario.platform;
  std::vector<std::string> warnings;
  if (!platform.caveat.empty()) warnings.push_back(platform.caveat);
  for (const GroupConfig& group : scenario.groups) {
    const int64_t room = seats_in(group.quota, group.largest_pod()).count;
    if (group.count == 0 || room >= group.sessions) continue;
    warnings.push_back(fmt::format("Each of users.{} starts {}, but the quota has room for {}; {}.", group.name,
                                   group.sessions, room, way_out(scenario, group)));
  }
  const auto check = [&](double size, std::optional<int> verified, const char* what) {
    if (!verified || size <= *verified) return;
    warnings.push_back(
        fmt::format("This design can reach {:.0f} {}, and {} has verified only {}. Test it before you rely on it.",
                    size, what, platform.verified.by.empty() ? "its vendor" : platform.verified.by, *verified));
  };
  int nodes = 0;
  for (size_t pool = 0; pool < scenario.cluster.pools.size(); ++pool)
    nodes += models::Capacity(scenario).holds_users(pool) ? scenario.cluster.pools[pool].most : 0;
  check(nodes, platform.verified.nodes, "nodes");
  check(most_pods_in_namespace(scenario), platform.verified.pods_in_namespace, "pods in one namespace");
  return warnings;
}

}  // namespace analysis
