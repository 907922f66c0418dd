// Pods, and the Notebook objects of Kubeflow and OpenShift AI.
#include <algorithm>

#include "analysis/import/site.hpp"
#include "kubernetes/objects.hpp"

namespace analysis::importing {
namespace {

std::string platform_of(const Setting& metadata) {
  const auto is_marked = [&](const char* part, std::string_view mark) {
    return std::ranges::any_of(metadata[part].keys(),
                               [&](const std::string& key) { return key.find(mark) != std::string::npos; });
  };
  if (is_marked("labels", "opendatahub.io/") || is_marked("annotations", "opendatahub.io/")) return "openshift-ai";
  if (is_marked("annotations", "hub.jupyter.org/") || metadata["labels"]["component"].text() == "singleuser-server") {
    return "jupyterhub";
  }
  return is_marked("labels", "notebook-name") ? "kubeflow" : "";
}

models::Resources requests_of(const Setting& spec) {
  const Setting overhead = spec["overhead"];
  return pod_requests({}, spec["containers"], spec["initContainers"]) +
         models::Resources::of(overhead["cpu"].cores().value_or(sim::Cores{}),
                               overhead["memory"].kubernetes_bytes().value_or(sim::Bytes{}));
}

Size size_of(const Setting& spec, const Setting& object) {
  const auto containers = spec["containers"].items();
  // An injected proxy may come first.
  const auto notebook =
      std::ranges::find_if(containers, [](const Setting& one) { return !one["name"].text().ends_with("-proxy"); });
  if (containers.empty()) object.fail("a notebook has no containers; save it again with `kubectl get -o yaml`");
  const Setting& own = notebook == containers.end() ? containers.front() : *notebook;
  Size size{.resources = read_resources(own["resources"]),
            .image = own["image"].text(),
            .weight = 1,
            .place = object.place()};
  size.others = requests_of(spec) - size.resources.requests();
  size.constraints = read_constraints(spec);
  return size;
}

void count_in(std::vector<Size>& sizes, const Size& size) {
  const auto alike = std::ranges::find_if(
      sizes, [&](const Size& other) { return same_pod(size, other) && size.image == other.image; });
  if (alike == sizes.end()) {
    sizes.push_back(size);
  } else {
    ++alike->weight;
  }
}

}  // namespace

void read_pod(const Setting& object, Site& site) {
  const Setting metadata = object["metadata"];
  const Setting spec = object["spec"];
  const std::string phase = object["status"]["phase"].text();
  const std::string component = metadata["labels"]["component"].text();
  const bool notebook = kubernetes::is_marked_as_users(metadata.node()) &&
                        kubernetes::could_be_users(metadata.node()) && !component.starts_with("dask");
  if (notebook) {
    site.user_names.insert(kubernetes::pod_owner(metadata.node()));
    site.notebook_namespaces.insert(metadata["namespace"].text());
  }
  if (phase == "Succeeded" || phase == "Failed") {
    site.skip("pod", "finished");
  } else if (notebook) {
    if (site.platform.empty()) site.platform = platform_of(metadata);
    count_in(site.running, size_of(spec, object));
  } else if (component == "user-placeholder" || component.ends_with("image-puller")) {
    site.skip("placeholder or image-puller pod", "the chart's values describe them");
  } else if (spec["nodeName"].filled()) {
    const bool system = std::ranges::any_of(metadata["ownerReferences"].items(), [](const Setting& owner) {
      return owner["kind"].text() == "DaemonSet" || owner["kind"].text() == "Node";
    });
    NodeLoad& load = site.load[spec["nodeName"].text()];
    (system ? load.system : load.other) += requests_of(spec) + models::Resources::of({}, {}, 0, 1);
    // A list of one namespace may hold a DaemonSet, but not the cluster's own.
    const std::string space = metadata["namespace"].text();
    site.has_system_pods |= system && (space == "kube-system" || space.starts_with("openshift-"));
  } else {
    site.skip("pod", "not a notebook, and on no node");
  }
}

void read_notebook(const Setting& object, Site& site) {
  const Setting metadata = object["metadata"];
  site.user_names.insert(kubernetes::pod_owner(metadata.node()));
  site.notebook_namespaces.insert(metadata["namespace"].text());
  if (site.platform.empty()) site.platform = platform_of(metadata) == "openshift-ai" ? "openshift-ai" : "kubeflow";
  if (metadata["annotations"]["kubeflow-resource-stopped"].given()) return site.skip("Notebook", "stopped");
  Size size = size_of(object["spec"]["template"]["spec"], object);
  if (size.others->fits_in({})) size.others.reset();  // a webhook adds the proxy to the pod
  count_in(site.declared, size);
}

}  // namespace analysis::importing
