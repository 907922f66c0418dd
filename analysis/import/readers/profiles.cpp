// The pods that KubeSpawner makes from the chart's values: its spawner.py, _load_profile and _apply_overrides.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/import/site.hpp"

namespace analysis::importing {
namespace {

constexpr size_t most_combinations = 1000;

class Spawner {
 public:
  explicit Spawner(const Setting& values) : values_(values), user_(values["singleuser"]) {}

  Spawner with(const Setting& choice) const {
    Spawner changed = *this;
    changed.overrides_.push_back(choice["kubespawner_override"]);
    return changed;
  }

  Setting trait(const char* name, const Setting& from_chart) const {
    const Setting config = values_["hub"]["config"];
    Setting value = config["KubeSpawner"][name].over(from_chart.otherwise(config["Spawner"][name]));
    for (const Setting& layer : overrides_) value = layer[name].over(value);
    return value;
  }

  Size size(const std::string& place) const {
    Size size{.resources = resources(), .image = image(), .constraints = constraints(), .place = place};
    const models::Resources own = size.resources.requests();
    size.others = pod_requests(own, trait("extra_containers", user_["extraContainers"]),
                               trait("init_containers", user_["initContainers"])) -
                  own;
    return size;
  }

  Constraints constraints() const {
    const Setting pods = values_["scheduling"]["userPods"];
    Constraints constraints{.selector = read_labels(trait("node_selector", user_["nodeSelector"]))};
    constraints.add_terms(trait("node_affinity_required", user_["extraNodeAffinity"]["required"]));
    if (pods["nodeAffinity"]["matchNodePurpose"].text() == "require" && !trait("node_affinity_required", {}).given()) {
      constraints.terms.push_back({{"hub.jupyter.org/node-purpose", "In", {"user"}}});
    }
    if (const Setting replaced = trait("tolerations", {}); replaced.given()) {
      constraints.add_tolerations(replaced);
      return constraints;
    }
    constraints.add_tolerations(user_["extraTolerations"]);
    constraints.add_tolerations(pods["tolerations"]);
    if (pods["tolerations"].given()) return constraints;
    for (const char* key : {"hub.jupyter.org/dedicated", "hub.jupyter.org_dedicated"}) {
      constraints.tolerations.push_back({{key, "user", "NoSchedule"}});
    }
    return constraints;
  }

  // The chart's default is 1G.
  bool has_default_guarantee() const {
    const Setting guarantee = trait("mem_guarantee", user_["memory"]["guarantee"]);
    return !user_["memory"].removed() && !user_["memory"]["guarantee"].removed() && !guarantee.given() &&
           !guarantee.removed();
  }

  std::optional<int> gpus() const {
    return read_gpus(trait("extra_resource_limits", user_["extraResource"]["limits"])
                         .over(trait("extra_resource_guarantees", user_["extraResource"]["guarantees"])));
  }

 private:
  models::ContainerResources resources() const {
    using kubernetes::unless_zero;
    return {unless_zero(trait("cpu_guarantee", user_["cpu"]["guarantee"]).cores()),
            has_default_guarantee()
                ? sim::gibibytes(1)
                : unless_zero(trait("mem_guarantee", user_["memory"]["guarantee"]).jupyterhub_bytes()),
            unless_zero(trait("cpu_limit", user_["cpu"]["limit"]).cores()),
            unless_zero(trait("mem_limit", user_["memory"]["limit"]).jupyterhub_bytes()), gpus()};
  }

  std::string image() const {
    const Setting chart = user_["image"];
    if (const Setting own = trait("image", {}); own.given() || !chart["name"].given()) return own.text();
    return chart["name"].text() + (chart["tag"].filled() ? ':' + chart["tag"].text() : "");
  }

  Setting values_;
  Setting user_;
  std::vector<Setting> overrides_;
};

// Without one marked as the default, the first is.
std::vector<Setting> default_first(std::vector<Setting> choices) {
  const auto marked = std::ranges::find_if(choices, [](const Setting& one) { return one["default"].flag() == true; });
  if (marked != choices.end()) std::rotate(choices.begin(), marked, marked + 1);
  return choices;
}

bool changes_pod(const Setting& choice) {
  return std::ranges::any_of(choice["kubespawner_override"].keys(), [](const std::string& key) {
    return key.starts_with("mem_") || key.starts_with("cpu_") || key.starts_with("extra_resource_") ||
           key.starts_with("node_") || key == "tolerations" || key == "extra_containers";
  });
}

// Every combination of the options that change the pod's size or place, the default first.
void add_profile(const Spawner& base, const Setting& profile, std::vector<Size>& sizes) {
  std::vector<std::pair<Spawner, std::string>> combinations{{base.with(profile), profile.place()}};
  for (const Setting& option : profile["profile_options"].items()) {
    std::vector<Setting> choices = default_first(option["choices"].items());
    if (choices.empty()) continue;
    const bool matters = std::ranges::any_of(choices, changes_pod);
    if (!matters) choices.resize(1);
    decltype(combinations) wider;
    for (const auto& [spawner, place] : combinations) {
      for (const Setting& choice : choices) {
        if (wider.size() < most_combinations)
          wider.emplace_back(spawner.with(choice), matters ? choice.place() : place);
      }
    }
    combinations = std::move(wider);
  }
  for (const auto& [spawner, place] : combinations) sizes.push_back(spawner.size(place));
}

size_t count_images(const std::vector<Setting>& profiles) {
  std::set<std::string> images;
  for (const Setting& profile : profiles) {
    images.insert(profile["kubespawner_override"]["image"].text());
    for (const Setting& option : profile["profile_options"].items()) {
      for (const Setting& choice : option["choices"].items())
        images.insert(choice["kubespawner_override"]["image"].text());
    }
  }
  images.erase("");
  return images.size();
}

// The chart hands the users' amounts to Kubernetes as they are written, so here 1G is 10^9 bytes.
void read_placeholders(const Setting& values, const Spawner& spawner, Site& site) {
  const Setting config = values["scheduling"]["userPlaceholder"];
  const int count = config["replicas"].count().value_or(0);
  if (count == 0 || config["enabled"].flag() == false) return;
  const Setting user = values["singleuser"];
  Size size{.others = models::Resources{}, .constraints = spawner.constraints(), .place = config.place()};
  if (config["resources"].filled()) {
    size.resources = read_resources(config["resources"]);
  } else {
    size.resources = {user["cpu"]["guarantee"].cores(), user["memory"]["guarantee"].kubernetes_bytes(),
                      user["cpu"]["limit"].cores(), user["memory"]["limit"].kubernetes_bytes(), spawner.gpus()};
    if (spawner.has_default_guarantee()) size.resources.memory_request = sim::Bytes{1e9};
  }
  site.placeholders = {.count = count, .size = size};
}

}  // namespace

void read_profiles(const Setting& values, Site& site) {
  const Spawner spawner(values);
  const Setting user = values["singleuser"];
  const auto profiles = default_first(spawner.trait("profile_list", user["profileList"]).items());
  for (const Setting& profile : profiles) {
    if (site.sizes.size() < most_combinations) add_profile(spawner, profile, site.sizes);
  }
  if (profiles.empty()) site.sizes.push_back(spawner.size(user["memory"].otherwise(user["cpu"]).place()));
  if (profiles.empty() && spawner.has_default_guarantee()) {
    site.draft.assume({}, "No file gives singleuser.memory.guarantee, so it is the chart's 1G (2^30 bytes).");
  }
  if (const size_t images = count_images(profiles); images > 1) {
    site.draft.leave_out(
        fmt::format("The profiles' {}: everyone gets the default one. A pre-puller fetches all of them "
                    "on a new node; add them to images to see what that costs.",
                    counted(images - 1, "other image")));
  }
  read_placeholders(values, spawner, site);
}

}  // namespace analysis::importing
