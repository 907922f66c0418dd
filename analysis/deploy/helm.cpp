#include <algorithm>

#include <fmt/format.h>

#include "analysis/deploy/deploy.hpp"
#include "analysis/deploy/values.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using deploy::list;
using deploy::object;

// Empty if the scenario does not say where it comes from.
std::string image_of(const Study& study, const models::Capacity::Notebook& notebook) {
  const auto& sidecars = study.scenario.platform.pod.sidecars;
  for (const models::Container& container : notebook.profile->spec.containers) {
    const auto is_same = [&](const models::SidecarConfig& sidecar) {
      return sidecar.container.image == container.image;
    };
    if (container.image && std::ranges::none_of(sidecars, is_same))
      return study.scenario.images[*container.image].reference;
  }
  return "";
}

// KubeSpawner takes plain numbers: bytes, and cores.
object size_values(const Study& study, const models::Capacity::Notebook& notebook) {
  const models::PodSpec& spec = notebook.profile->spec;
  const models::ClusterConfig& cluster = study.scenario.cluster;
  models::Resources own = spec.requests;
  for (const models::SidecarConfig& sidecar : study.scenario.platform.pod.sidecars) {
    if (!sidecar.container.init) own -= sidecar.resources.requests();
  }
  const auto number = [](double value) { return value > 0 ? fmt::format("{}", value) : "null"; };
  const auto bytes = [](double value) { return value > 0 ? fmt::format("{:.0f}", value) : "null"; };
  list pools;
  list taints;
  std::string type;
  for (size_t pool = 0; pool < cluster.pools.size(); ++pool) {
    if (!cluster.holds(pool, spec)) continue;
    pools.emplace_back(object{{"name", deploy::name_of_pool(study, pool)}});
    type = pools.size() == 1 ? cluster.pools[pool].machine.type : "";
    std::ranges::copy(deploy::tolerations_for(cluster, pool), std::back_inserter(taints));
  }
  const bool several = notebook.group->profiles.size() > 1;
  const std::string image = image_of(study, notebook);
  return {{"has_image", !image.empty()},
          {"image", deploy::quoted(image)},
          {"title", deploy::quoted(notebook.group->name + (several ? ", " + notebook.profile->name : ""))},
          {"cpu", number(own.cpu().value)},
          {"memory", bytes(own.memory().value)},
          {"cpu_limit", number(spec.cpu_limit.value_or(sim::Cores{}).value)},
          {"memory_limit", bytes(spec.memory_limit.value_or(sim::Bytes{}).value)},
          {"has_gpus", own[models::Resource::gpus] > 0},
          {"gpus", std::to_string(own[models::Resource::gpus])},
          {"pools", pools},
          {"pinned", pools.size() < cluster.pools.size() && !pools.empty()},
          {"taints", taints},
          {"tainted", !taints.empty()},
          {"typed", !type.empty()},
          {"type", type}};
}

}  // namespace

std::string helm_values_of(const Study& designed) {
  const models::Scenario& scenario = designed.scenario;
  const models::PlatformConfig& platform = scenario.platform;
  if (designed.parameters.resolved["platform"]["preset"].text != "jupyterhub" || !scenario.cluster.placer.kubernetes ||
      scenario.groups.empty())
    return "";
  const models::Capacity capacity(scenario);
  list sizes;
  for (const models::Capacity::Notebook& notebook : capacity.notebooks())
    sizes.emplace_back(size_values(designed, notebook));
  // Sizes that were imported are in the user's own values, whose list of profiles a second one would replace.
  const bool imported = std::ranges::any_of(designed.parameters.rows, [](const models::Parameter& row) {
    return row.path.front() == "users" && row.provenance.origin == models::Origin::imported;
  });
  const auto limit = [](int count) { return std::to_string(count >= 1'000'000'000 ? 0 : count); };
  const auto seconds = [](sim::Duration time) { return fmt::format("{:.0f}", time.is_finite() ? time.value : 0); };
  constexpr std::array homes{"none", "dynamic", "static"};
  object values{{"spawn_limit", limit(platform.spawner.concurrent_limit)},
                {"server_limit", limit(platform.spawner.server_limit)},
                {"start_timeout", seconds(std::min(platform.spawner.start_timeout, sim::days(1)))},
                {"culls", platform.culler.timeout.is_finite() ? "true" : "false"},
                {"cull_timeout", seconds(platform.culler.timeout)},
                {"cull_every", seconds(platform.culler.every)},
                {"max_age", seconds(platform.culler.max_age)},
                {"home", homes[static_cast<size_t>(platform.pod.home)]},
                {"protected", platform.pod.do_not_disrupt},
                {"pre_puller", scenario.cluster.pulls.pre_puller ? "true" : "false"},
                {"own_sizes", !imported},
                {"several", sizes.size() > 1 && !imported},
                {"sizes", sizes}};
  if (sizes.size() == 1) values.emplace("only", sizes.front());
  return io::render("deploy/helm.yml", values);
}

}  // namespace analysis
