// Nodes, as `kubectl get nodes` gives them, and node groups, as an eksctl ClusterConfig does.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/import/site.hpp"
#include "kubernetes/objects.hpp"

namespace analysis::importing {
namespace {

models::Resources read_amounts(const Setting& amounts, const Setting& node) {
  const auto cpu = amounts["cpu"].cores();
  const auto memory = amounts["memory"].kubernetes_bytes();
  if (!cpu || !memory) {
    node.fail("a node has no status.allocatable with cpu and memory; save it with `kubectl get nodes -o yaml`");
  }
  return models::Resources::of(*cpu, *memory, read_gpus(amounts).value_or(0));
}

std::string distribution_of(const Setting& node, const Labels& labels) {
  const std::string version = node["status"]["nodeInfo"]["kubeletVersion"].text();
  if (labels.contains("node.openshift.io/os_id")) return "openshift";
  if (labels.contains("cloud.google.com/gke-nodepool") || version.find("-gke") != std::string::npos) return "gke";
  if (labels.contains("kubernetes.azure.com/cluster")) return "aks";
  const bool eks = labels.contains("eks.amazonaws.com/nodegroup") || labels.contains("alpha.eksctl.io/cluster-name");
  return eks || version.find("-eks") != std::string::npos ? "eks" : "kubernetes";
}

std::string group_of(const Setting& metadata, const Labels& labels) {
  std::string named = first_label(
      labels, {"alpha.eksctl.io/nodegroup-name", "eks.amazonaws.com/nodegroup", "cloud.google.com/gke-nodepool",
               "kubernetes.azure.com/agentpool", "agentpool", "karpenter.sh/nodepool", "karpenter.sh/provisioner-name",
               "kops.k8s.io/instancegroup", "doks.digitalocean.com/node-pool", "hub.jupyter.org/pool-name"});
  if (!named.empty()) return named;
  std::string machine = metadata["annotations"]["machine.openshift.io/machine"].text();  // NAMESPACE/SET-SUFFIX
  machine.erase(0, machine.find('/') + 1);
  if (machine.find("-worker-") != std::string::npos) return "";  // the installer's sets: one for each zone
  return machine.substr(0, machine.rfind('-'));
}

bool takes_pods(const Setting& node) {
  const auto is_down = [](const Setting& condition) {
    return condition["type"].text() == "Ready" && condition["status"].text() != "True";
  };
  return node["spec"]["unschedulable"].flag() != true &&
         std::ranges::none_of(node["status"]["conditions"].items(), is_down);
}

void read_images(const Setting& status, Pool& node) {
  const bool compressed = status["nodeInfo"]["containerRuntimeVersion"].text().starts_with("containerd");
  for (const Setting& image : status["images"].items()) {
    CachedImage cached{{}, {image["sizeBytes"].number().value_or(0)}, compressed};
    for (const Setting& name : image["names"].items()) cached.names.push_back(name.text());
    if (cached.size.value > 0) node.images.push_back(std::move(cached));
  }
}

// eksctl's own defaults: two m5.large, and bounds that follow the desired number.
Pool read_node_group(const Setting& group, Site& site) {
  const Setting scaling = group["scalingConfig"].over(group);
  const auto types = group["instancesDistribution"]["instanceTypes"].otherwise(group["instanceTypes"]).items();
  Pool pool{.group = group["name"].text(),
            .type = types.empty() ? group["instanceType"].text() : types.front().text(),
            .max_pods = group["maxPodsPerNode"].count(),
            .labels = read_labels(group["labels"]),
            .taints = read_taints(group["taints"]),
            .bounded = true};
  if (pool.type.empty() && group["instanceSelector"].filled()) {
    site.draft.assume({}, group.place() + ": instanceSelector is not resolved, so the machines are m5.large.");
  }
  if (pool.type.empty()) pool.type = "m5.large";
  if (pool.max_pods == 0) pool.max_pods.reset();
  const auto min = scaling["minSize"].count();
  const auto max = scaling["maxSize"].count();
  pool.initial = scaling["desiredCapacity"].count().value_or(min.value_or(std::min(2, max.value_or(2))));
  pool.min = min.value_or(pool.initial);
  pool.max = max.value_or(std::max(pool.initial, pool.min));
  if (pool.min > pool.initial || pool.initial > pool.max) group.fail("needs minSize <= desiredCapacity <= maxSize");
  pool.labels.insert({{"node.kubernetes.io/instance-type", pool.type},
                      {"beta.kubernetes.io/instance-type", pool.type},
                      {"alpha.eksctl.io/nodegroup-name", pool.group},
                      {"eks.amazonaws.com/nodegroup", pool.group},
                      {"kubernetes.io/os", "linux"}});
  if (types.size() > 1) site.draft.assume({}, "A node group with several instance types gets the first of them.");
  const auto on_demand = group["instancesDistribution"]["onDemandPercentageAboveBaseCapacity"].count();
  pool.spot = group["spot"].flag() == true || on_demand == 0;
  if (!pool.spot && on_demand.value_or(100) < 100)
    site.draft.leave_out("A node group's share of spot machines: give it as the pool's spot.");
  if (const auto size = group["volumeSize"].count(); size > 0) pool.disk = sim::gibibytes(*size);
  if (group["kubeletExtraConfig"].filled() || group["overrideBootstrapCommand"].filled()) {
    site.draft.leave_out("A node group's own kubelet settings; add `kubectl get nodes -o yaml` to count their effect.");
  }
  return pool;
}

}  // namespace

void read_node(const Setting& object, Site& site) {
  const Setting status = object["status"];
  const Setting allocatable = status["allocatable"];
  const Labels labels = read_labels(object["metadata"]["labels"]);
  Pool node{.group = group_of(object["metadata"], labels),
            .type = instance_type(labels),
            .capacity = read_amounts(status["capacity"].otherwise(allocatable), object),
            .allocatable = read_amounts(allocatable, object),
            .max_pods = allocatable["pods"].count(),
            .labels = labels,
            .taints = read_taints(object["spec"]["taints"]),
            .min = 1,
            .max = 1,
            .initial = 1,
            .nodes = {object["metadata"]["name"].text()},
            .attached_volumes = {static_cast<int>(status["volumesAttached"].items().size())}};
  for (const std::string& key : allocatable.keys()) {
    if (key.starts_with("attachable-volumes-")) node.max_volumes = allocatable[key].count();
  }
  read_images(status, node);
  if (site.cluster.empty() || site.cluster == "kubernetes") site.cluster = distribution_of(object, labels);
  if (kubernetes::is_control_plane(object["metadata"].node())) {
    site.control_plane.push_back(node);
    if (!node.taints.empty()) return;
    node.group = "control-plane";
  }
  if (takes_pods(object)) {
    site.nodes.push_back(std::move(node));
  } else {
    site.skip("node", "cordoned or not ready");
  }
}

void read_eksctl(const Setting& object, Site& site) {
  site.cluster = "eks";
  for (const char* key : {"nodeGroups", "managedNodeGroups"}) {
    for (const Setting& group : object[key].items()) site.node_groups.push_back(read_node_group(group, site));
  }
  for (const char* key : {"karpenter", "autoModeConfig", "fargateProfiles"}) {
    if (!object[key].filled()) continue;
    site.draft.leave_out(
        fmt::format("{} ({}): the file does not say which machines it brings.", key, object[key].place()));
  }
}

}  // namespace analysis::importing
