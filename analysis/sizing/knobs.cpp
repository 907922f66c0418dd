#include <cmath>

#include "analysis/sizing/size.hpp"
#include "analysis/sizing/space.hpp"

namespace analysis {
namespace {

// Level n multiplies those of the keys that the user can change by 2 to the n.
void add_limits(const Study& study, const models::Path& section, std::initializer_list<const char*> keys, int most,
                std::vector<Knob>& knobs) {
  std::vector<const char*> allowed;
  for (const char* key : keys) {
    if (!native_name(study, section / key).empty() && scaled(study.parameters.at(section / key), 2))
      allowed.push_back(key);
  }
  if (allowed.empty() || most <= 0) return;
  knobs.push_back({.most = most, .apply = [section, allowed](ScenarioEdit& edit, int level) {
                     for (const char* key : allowed) edit.scale(section, {key}, std::exp2(level));
                   }});
}

void add_replicas(const models::ReplicaConfig& set, std::vector<Knob>& knobs) {
  const models::Path path = set.path;
  const auto knob = [&](int given, int most, std::function<void(ScenarioEdit&, int)> apply) {
    knobs.push_back({std::min(given, set.is_outside() ? given : 2), given, most, !set.is_outside(), std::move(apply)});
  };
  const int most = std::max(set.most(), 4);
  if (!set.autoscaler)
    return knob(set.replicas, most, [path](ScenarioEdit& edit, int level) { edit.set(path / "replicas", level); });
  // Like a pool's, an autoscaler's maximum costs nothing until it is used.
  knob(set.autoscaler->spec.min, most, [path, given = set.most()](ScenarioEdit& edit, int level) {
    edit.set(path / "replicas", level);
    edit.set(path / "autoscaler" / "min", level);
    edit.set(path / "autoscaler" / "max", std::max(given, 2 * level));
  });
}

}  // namespace

std::vector<Knob> knobs_of(const Study& study) {
  const models::Scenario& scenario = study.scenario;
  std::vector<Knob> knobs;
  const std::vector<size_t>& listed = study.sizing.services;
  for (size_t index = 0; const models::ServiceConfig& service : scenario.platform.services.services) {
    // One that the scenario runs once may be unable to run twice.
    const bool may_scale = listed.empty() ? service.set.most() > 1 : std::ranges::count(listed, index) > 0;
    if (may_scale && !service.single_process && !service.on_control_plane) add_replicas(service.set, knobs);
    ++index;
  }
  if (!study.sizing.rate_limits) return knobs;
  constexpr int doublings = 3;
  const double over = models::Capacity(scenario).sessions() / scenario.platform.spawner.concurrent_limit;
  add_limits(study, {"platform", "spawner"}, {"concurrent_limit"},
             over > 1 ? static_cast<int>(std::ceil(std::log2(over))) : 0, knobs);
  for (const models::ControllerConfig& controller : scenario.platform.controllers)
    add_limits(study, {"platform", "controllers", controller.name}, {"qps", "burst", "workers"}, doublings, knobs);
  if (scenario.cluster.control_plane.count == 0 || scenario.cluster.control_plane.machine.is_managed()) return knobs;
  add_limits(study, {"cluster", "controller_manager"}, {"qps", "burst", "workers"}, doublings, knobs);
  add_limits(study, {"cluster", "scheduler"}, {"qps", "burst"}, doublings, knobs);
  add_limits(study, {"cluster", "volumes"}, {"qps", "burst", "attachers", "provisioners"}, doublings, knobs);
  return knobs;
}

}  // namespace analysis
