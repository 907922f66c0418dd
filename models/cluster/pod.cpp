#include "models/cluster/pod.hpp"

#include "sim/kernel.hpp"

namespace models {

void declare(Section& section, ContainerResources& resources) {
  section.section("requests", "What the scheduler sets aside.", [&](Section& requests) {
    requests.field("cpu", resources.cpu_request, {"CPU request; the limit if absent."});
    requests.field("memory", resources.memory_request, {"Memory request; the limit if absent."});
    requests.field("gpus", resources.gpus, {"Whole GPUs.", {.most = 64}});
  });
  section.section("limits", "The most that it can use.", [&](Section& limits) {
    limits.field("cpu", resources.cpu_limit, {"CPU limit.", {.positive = true}});
    limits.field("memory", resources.memory_limit, {"Memory limit.", {.positive = true}});
    const char* cause = "is below the request, which Kubernetes refuses; raise it or lower the request";
    if (resources.cpu_limit && resources.cpu_limit < resources.cpu_request) limits.reject("cpu", cause);
    if (resources.memory_limit && resources.memory_limit < resources.memory_request) limits.reject("memory", cause);
  });
}

void declare(Section& section, Container& container) {
  section.field("always_pull", container.always_pull,
                {"Pull policy Always: ask the registry even when the image is cached.", "false"});
  section.section("readiness", "Its readiness probe.", [&](Section& probe) {
    probe.field("delay", container.readiness.delay,
                {"initialDelaySeconds.", "0s", "Kubernetes probe defaults", {.bears_on = "wait.start"}});
    probe.field("period", container.readiness.period,
                {"periodSeconds; no probe if absent.", {.least = 1, .bears_on = "wait.start"}});
  });
}

Placement Placement::over(const Placement& base) const {
  return {either(pools, base.pools), either(node_selector, base.node_selector), either(tolerations, base.tolerations),
          either(priority, base.priority)};
}

void declare(Section& section, Placement& placement, const Names& pools, const char* priority) {
  const auto own = section.references("pools", pools, {"Run only in these pools, tolerating their taints."});
  if (section.has("pools")) placement.pools = own;
  section.custom("node_selector", Parameter::Kind::table, {"Labels that the pool must have."},
                 [&](const io::Node& node) {
                   placement.node_selector = Placement::Labels();
                   for (const io::Node& label : node.children)
                     placement.node_selector->emplace_back(label.key, label.text);
                 });
  if (Names taints; section.field("tolerations", taints, {"Taints that it tolerates."})) placement.tolerations = taints;
  section.field("priority", placement.priority,
                {"A pod that fits nowhere evicts pods of lower priority. Kubernetes' default is 0.",
                 priority,
                 "zero-to-jupyterhub values.yaml",
                 {.least = -1e8}});
}

void PodSpec::add(Container container, const Resources& container_requests) {
  if (!container.init) {
    requests += container_requests;
    // kube-scheduler, util/pod_resources.go
    if (container_requests[Resource::cpu] == 0) unstated += Resources::of({0.1}, {});
    if (container_requests[Resource::memory] == 0) unstated += Resources::of({}, sim::mebibytes(200));
  }
  containers.insert(container.init ? containers.begin() : containers.end(), std::move(container));
}

PodRef make_pod(const PodTemplate& from) {
  PodRef pod = std::make_shared<Pod>();
  pod->spec = from.spec;
  pod->watcher = from.watcher;
  pod->seed = from.seed;
  pod->new_volume = from.new_volume;
  pod->volume = from.volume;
  pod->user = from.user;
  pod->party = from.party;
  pod->created = sim::now();
  return pod;
}

}  // namespace models
