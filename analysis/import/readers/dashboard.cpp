// The sizes that the OpenShift AI and Open Data Hub dashboard offers.
#include "analysis/import/site.hpp"

namespace analysis::importing {

void read_dashboard_config(const Setting& object, Site& site) {
  site.platform = "openshift-ai";
  // The spawner page selects the first size until a user has chosen another.
  for (const Setting& size : object["spec"]["notebookSizes"].items()) {
    site.sizes.push_back({.resources = read_resources(size["resources"]), .place = size.place()});
  }
  const Setting toleration = object["spec"]["notebookController"]["notebookTolerationSettings"];
  Constraints& constraints = site.dashboard_constraints.emplace();
  if (toleration["enabled"].flag() == true && toleration["key"].filled()) {
    constraints.tolerations.push_back({{toleration["key"].text(), "", "NoSchedule"}, true});
  }
  site.draft.leave_out(object.place() +
                       ": all but the sizes and the toleration. Culling, the poll interval and the "
                       "dashboard's replicas are not in this object, so the preset's apply.");
}

void read_hardware_profile(const Setting& object, Site& site) {
  site.platform = "openshift-ai";
  const Setting spec = object["spec"];
  if (spec["enabled"].flag() == false || object["metadata"]["annotations"]["opendatahub.io/disabled"].flag() == true)
    return site.skip("hardware profile", "disabled");
  Size size{.place = object.place()};
  for (const Setting& resource : spec["identifiers"].items()) {
    const Setting amount = resource["defaultCount"];
    if (resource["identifier"].text() == "cpu") size.resources.cpu_request = amount.cores();
    if (resource["identifier"].text() == "memory") size.resources.memory_request = amount.kubernetes_bytes();
    if (resource["resourceType"].text() == "Accelerator" || kubernetes::is_gpu(resource["identifier"].text())) {
      size.resources.gpus = amount.count();
    }
  }
  const Setting placement = spec["scheduling"]["node"].otherwise(spec);
  size.constraints.selector = read_labels(placement["nodeSelector"]);
  size.constraints.add_tolerations(placement["tolerations"]);
  const bool is_default = object["metadata"]["name"].text() == "default-profile";
  site.sizes.insert(is_default ? site.sizes.begin() : site.sizes.end(), size);
}

}  // namespace analysis::importing
