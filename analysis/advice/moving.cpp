#include "analysis/advice/architecture.hpp"
#include "analysis/sizing/machines.hpp"
#include "analysis/study/edit.hpp"

namespace analysis {
namespace {

using models::Path;
using Manager = models::HostsConfig::Manager;

// What the scenario would have for this key if it said nothing itself.
std::string inherited(const Study& study, const models::Parameter& row) {
  std::string value = row.spec.fallback != nullptr ? io::to_flow_yaml(io::parse_yaml(row.spec.fallback, row.key)) : "";
  for (const auto& preset : study.layers.chosen_presets()) {
    if (const io::Node& node = models::node_at(preset->root, row.path); !node.is_null()) value = io::to_flow_yaml(node);
  }
  return value;
}

// Values that only repeat the old cluster's presets, as all of a resolved scenario's do, follow the new presets.
Study with_new_presets(const Study& study, const Overlay& move) {
  models::Layers layers = study.layers;
  std::vector<Path> repeated{{"cluster", "manager"}, {"cluster", "control_plane", "count"}};
  for (const models::Parameter& row : study.parameters.rows) {
    const bool preset = row.path.back() == "preset" && row.path.size() == 2;
    if (!row.value.is_null() && !preset && io::to_flow_yaml(row.value) == inherited(study, row))
      repeated.push_back(row.path);
  }
  layers.forget(repeated);
  layers.add({.name = study.name, .root = move.root()});
  return Study::load(study.name, layers);
}

}  // namespace

// A scenario that is on Kubernetes or Slurm already keeps its own kind of it.
bool is_on(const Study& study, const Architecture& architecture) {
  if (architecture.manager == Manager::balancer)
    return study.parameters.resolved["cluster"]["preset"].text == architecture.preset;
  return study.scenario.hosts.manager == architecture.manager;
}

Overlay moved_to(const Study& study, const Architecture& architecture) {
  if (is_on(study, architecture)) return {};
  ScenarioEdit edit(study);
  edit.set({"cluster", "preset"}, architecture.preset);
  const size_t pool = pool_to_size(study);
  edit.fix_pool(pool, architecture.min_nodes);
  // The platform's own processes would leave a smaller machine no room.
  const models::Machine& own = study.scenario.cluster.pools[pool].machine;
  const auto larger = std::ranges::find_if(models::common_machines(), [&](const models::Machine& machine) {
    return machine.family == own.family && machine.cpu.value >= 4;
  });
  if (own.cpu.value < 4 && larger != models::common_machines().end())
    edit.set(edit.pool_key(pool, "type"), larger->type);
  if (architecture.manager != Manager::kubernetes) {
    edit.remove({"autoscaling", "placeholders"});
    edit.remove({"sizing", "strategies"});
    if (study.scenario.autoscaling.kind == models::AutoscalingConfig::Kind::karpenter)
      edit.remove({"autoscaling", "kind"});
  }
  // The scenario's choice of method is for several servers.
  if (architecture.manager == Manager::balancer && architecture.min_nodes == 1)
    edit.set({"cluster", "balancer", "method"}, "none");

  // The overlay must give the same on top of the scenario as it is written, whatever that spells out.
  const Study moved = with_new_presets(study, edit.overlay);
  for (const models::Parameter& row : study.parameters.rows) {
    const io::Node& wanted = moved.parameters.value_at(row.path);
    const bool entry = row.kind == models::Parameter::Kind::section && wanted.is_null();
    if (!study.layers.gives(row.path) || (!row.is_leaf() && !entry)) continue;
    const Path parent(row.path.begin(), row.path.end() - 1);
    if (moved.parameters.value_at(parent).is_map() &&
        io::to_flow_yaml(wanted) != io::to_flow_yaml(study.parameters.value_at(row.path)))
      edit.set(row.path, wanted);
  }
  return edit.overlay;
}

}  // namespace analysis
