#include "models/cluster/pod_config.hpp"

#include <fmt/core.h>

namespace models {

void declare(Section& section, PodConfig& pod, const PodChoices& choices) {
  pod.container.image =
      section.reference("image", names_of(choices.images), {"Its image; without one, nothing is pulled."});
  declare(section, pod.resources);
  section.custom(
      "extended_resources", Parameter::Kind::table,
      {"Requests for what pools offer under this key, as in {example.com/fpga: 1}."},
      [&](const io::Node& node) { pod.resources.extended = parse_extended(node, extended_names(choices.pools)); });
  declare(section, pod.placement, names_of(choices.pools));
}

PodConfig PodConfig::over(const PodConfig& base) const {
  PodConfig merged{container, resources.over(base.resources), placement.over(base.placement)};
  merged.container.image = either(container.image, base.container.image);
  return merged;
}

PodSpec PodConfig::spec(Section& section, const PodChoices& choices) const {
  PodSpec spec{.role = Role::workload,
               .allowed_pools = allowed_pools(placement, choices.pools),
               .priority = placement.priority.value_or(0),
               .cpu_limit = resources.cpu_limit,
               .memory_limit = resources.memory_limit};
  spec.add(container, resources.requests());
  spec.requests = choices.placer.rounded(spec.requests);
  if (section.sound() && !choices.pools.empty() && std::ranges::count(spec.allowed_pools, true) == 0) {
    std::string labels;
    for (const auto& [key, value] : placement.node_selector.value_or(Placement::Labels()))
      labels += fmt::format(" {}: {}", key, value);
    section.reject("", labels.empty() ? "every pool has a taint that its pods do not tolerate; name one under pools"
                                      : "no pool that its pods may use has the labels" + labels +
                                            "; add them to a pool's labels, or change node_selector");
  }
  return spec;
}

}  // namespace models
