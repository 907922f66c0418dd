// ResourceQuotas.
#include <algorithm>

#include "analysis/import/site.hpp"

namespace analysis::importing {
namespace {

template <class T>
void tighten(std::optional<T>& limit, const std::optional<T>& other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

io::Node written_quota(const models::Quota& quota) {
  io::Node map = io::Node::map();
  if (quota.pods) map.set("pods", written(*quota.pods));
  add_resources(map, quota.amounts);
  return map;
}

}  // namespace

void read_quota(const Setting& object, Site& site) {
  const Setting spec = object["spec"];
  const auto covers_notebooks = [](const Setting& scope) {
    return scope.text() == "NotTerminating" || scope.text() == "NotBestEffort";
  };
  if (spec["scopeSelector"].filled() || !std::ranges::all_of(spec["scopes"].items(), covers_notebooks))
    return site.skip("ResourceQuota", "limited to a scope that notebooks may not be in");
  const std::string space = object["metadata"]["namespace"].text();
  models::Quota quota = site.quotas.contains(space) ? site.quotas.at(space).quota : models::Quota{};
  models::ContainerResources& amounts = quota.amounts;
  for (const std::string& key : spec["hard"].keys()) {
    const Setting value = spec["hard"][key];
    if (value.text().ends_with("Pi") || value.text().ends_with("Ei")) continue;  // written to mean no limit
    if (key == "pods" || key == "count/pods") {
      tighten(quota.pods, value.count());
    } else if (key == "cpu" || key == "requests.cpu" || key == "limits.cpu") {
      tighten(key == "limits.cpu" ? amounts.cpu_limit : amounts.cpu_request, value.cores());
    } else if (key == "memory" || key == "requests.memory" || key == "limits.memory") {
      tighten(key == "limits.memory" ? amounts.memory_limit : amounts.memory_request, value.kubernetes_bytes());
    } else if (key.starts_with("requests.") && key.ends_with("/gpu")) {
      tighten(amounts.gpus, value.count());
    } else {
      site.skip("limit", "of a ResourceQuota, on something other than pods, CPU, memory or GPUs");
    }
  }
  if (!quota.empty()) site.quotas[space] = {quota, object.place()};
}

void write_quota(Site& site) {
  std::map<std::string, std::vector<const NamespaceQuota*>> alike;
  size_t used = 0;
  for (const auto& [space, found] : site.quotas) {
    const bool system = space.starts_with("kube-") || space.starts_with("openshift");
    const bool elsewhere =
        !space.empty() && !site.notebook_namespaces.empty() && !site.notebook_namespaces.contains(space);
    if (system || elsewhere) {
      site.skip("ResourceQuota", "of a namespace that has no notebooks");
      continue;
    }
    alike[io::to_flow_yaml(written_quota(found.quota))].push_back(&found);
    ++used;
  }
  if (alike.empty()) return;
  const auto& usual =
      std::ranges::max_element(alike, {}, [](const auto& entry) { return entry.second.size(); })->second;
  if (used > usual.size())
    site.skip("ResourceQuota", "unlike the most common one, which stands for all", used - usual.size());

  // Kubeflow gives each user a namespace, and a hub keeps all its users in one.
  const bool each = site.platform == "kubeflow" ||
                    (site.platform != "jupyterhub" && std::max(used, site.notebook_namespaces.size()) > 1);
  io::Node quota = written_quota(usual.front()->quota);
  quota.set("scope", io::Node::scalar(each ? "user" : "all"));
  site.draft.set("platform.quota", quota, usual.front()->place);
  site.draft.assume({"platform.quota.scope"},
                    std::string(each ? "Each user has a namespace with this quota" : "All notebooks share one quota") +
                        ", and no other pod takes any of it.");
}

}  // namespace analysis::importing
