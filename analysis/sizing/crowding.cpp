#include <fmt/format.h>

#include "analysis/sizing/size.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

using models::GroupConfig;
using models::Unit;

// What its sessions ask for, which plain servers ignore. Nothing if that is more than some of them may use.
std::optional<sim::Bytes> memory_asked(const GroupConfig& group) {
  const sim::Bytes asked = group.largest_pod().requests.memory();
  const auto allows = [&](const models::ProfileConfig& profile) {
    return profile.spec.memory_limit.value_or(asked) >= asked;
  };
  return asked.value > 0 && std::ranges::all_of(group.profiles, allows) ? std::optional(asked) : std::nullopt;
}

}  // namespace

Crowding crowding_checks(const Study& study) {
  Overlay reserving;
  if (!study.scenario.cluster.placer.reserves) reserving.set({"cluster", "manager"}, "kubernetes");
  const models::Scenario scenario = study.overlaid(reserving).scenario;
  Crowding crowding;
  for (const GroupConfig& group : scenario.groups) {
    if (group.usage.uses_memory() || group.count == 0) continue;
    const auto asked = memory_asked(group);
    if (!asked) {
      throw io::InputError(fmt::format(
          "{}: users.{}.usage.memory: is missing, and plain servers are sized by what sessions use; give it, as 2Gi",
          study.name, group.name));
    }
    crowding.overlay.set({"users", group.name, "usage", "memory"}, write_value(asked->value, Unit::bytes));
    crowding.notes.push_back(
        fmt::format("users.{} gives no usage.memory, so each session is taken to use the {} that it asks for.",
                    group.name, show_value(asked->value, Unit::bytes)));
  }
  std::vector<std::string> added;
  const auto require = [&](const char* family, const char* metric, const char* bound) {
    const auto covers = [&](const Objective& objective) { return objective.metric.starts_with(family); };
    if (std::ranges::any_of(study.objectives, covers)) return;
    crowding.overlay.set({"objectives", metric}, bound);
    added.push_back(fmt::format("{} {}", metric, bound));
  };
  if (std::ranges::any_of(scenario.groups,
                          [](const auto& group) { return group.count > 0 && group.usage.uses_cpu(); })) {
    require("usage.slowdown", "usage.slowdown.mean", "<= 1.1");
  } else {
    crowding.notes.emplace_back("No group gives usage.cpu, so a shortage of CPU on plain servers is not seen.");
  }
  if (scenario.registered_users() > 0) require("usage.out_of_memory", "usage.out_of_memory", "<= 0");
  if (!added.empty()) {
    crowding.notes.push_back(
        fmt::format("Plain servers never queue, so designs must also meet {}. Set your own bound "
                    "under objectives.",
                    fmt::join(added, " and ")));
  }
  return crowding;
}

}  // namespace analysis
