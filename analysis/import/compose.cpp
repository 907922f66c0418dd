#include <algorithm>

#include <fmt/format.h>

#include "analysis/import/pools.hpp"
#include "models/world/capacity.hpp"

namespace analysis::importing {
namespace {

using models::Resource;
using models::Resources;

const std::string group = "users.everyone";
constexpr size_t most_sizes = 20;
constexpr int usual_users = 100;

const CachedImage* find_image(const std::vector<CachedImage>& images, const std::string& name) {
  const auto found = std::ranges::find_if(images, [&](const CachedImage& image) {
    if (name.empty()) return is_notebook_image(image);
    // A node spells out the registry and the tag.
    return std::ranges::any_of(image.names, [&](const std::string& full) {
      return ('/' + full).ends_with('/' + name) || ('/' + full).ends_with('/' + name + ":latest");
    });
  });
  return found == images.end() ? nullptr : &*found;
}

const CachedImage* find_image(const Site& site, const std::string& name) {
  for (const Pool& node : site.nodes) {
    if (const CachedImage* image = find_image(node.images, name)) return image;
  }
  return nullptr;
}

void choose_platform(Site& site) {
  if (site.platform.empty()) {
    const CachedImage* image = find_image(site, "");
    const bool red_hat =
        site.cluster == "openshift" && image != nullptr && image->names.front().find("singleuser") == std::string::npos;
    site.platform = red_hat ? "openshift-ai" : "jupyterhub";
    site.draft.assume({"platform.preset"}, fmt::format("The platform is `{}`: no file describes it.", site.platform));
  }
  // The dashboard's access check, which decides its load on the API server, changed with version 3.0.
  if (site.platform == "openshift-ai" && !site.latest_date.empty() && site.latest_date < "2025-10") {
    site.platform = "openshift-ai-2022";
    site.draft.assume({"platform.preset"}, "The dashboard is older than version 3, going by the dates of the objects.");
  }
  site.draft.set("platform.preset", site.platform);
}

void choose_cluster(Site& site, const Size& usual) {
  if (site.cluster.empty()) {
    const std::string type = instance_type(usual.constraints.wanted_labels());
    const std::optional<models::Machine> machine = models::either(models::find_machine(type), shape_by_name(type));
    const std::string provider = machine ? machine->provider : "gcp";
    site.cluster = site.platform.starts_with("openshift") ? "openshift"
                   : provider == "aws"                    ? "eks"
                   : provider == "gcp"                    ? "gke"
                                                          : "aks";
    site.draft.assume({"cluster.preset"},
                      fmt::format("The cluster is `{}`, which decides how much of a node the system "
                                  "keeps and how long a node takes to start.",
                                  site.cluster));
  }
  site.draft.set("cluster.preset", site.cluster);
}

// Sizes of running notebooks, the most used first, then those that are only on offer.
std::vector<Size> choose_sizes(Site& site) {
  std::vector<Size> sizes = site.running.empty() ? site.declared : site.running;
  std::ranges::stable_sort(sizes, std::greater{}, &Size::weight);
  for (Size offered : site.sizes) {
    if (offered.constraints == Constraints{}) offered.constraints = site.dashboard_constraints.value_or(Constraints{});
    const bool listed = std::ranges::any_of(sizes, [&](const Size& size) {
      const bool runs = size.weight > 0 && size.resources.requests().amounts == offered.resources.requests().amounts;
      return runs || same_pod(size, offered);
    });
    if (!listed) sizes.push_back(offered);
  }
  if (sizes.size() > most_sizes) {
    site.skip("size", "rarer than the twenty listed, or further down the menu", sizes.size() - most_sizes);
    sizes.resize(most_sizes);
  }
  const auto by_size = [](const Size& size) {
    return std::pair(size.resources.gpus, size.resources.requests().memory().value);
  };
  if (!sizes.empty()) {
    std::ranges::stable_sort(std::ranges::find(sizes.begin() + 1, sizes.end(), 0, &Size::weight), sizes.end(), {},
                             by_size);
  }
  for (Size& size : sizes) {
    models::ContainerResources& own = size.resources;
    const auto cap = [&](auto& request, const auto& limit) {
      if (!limit || request <= limit) return;
      request = limit;
      site.draft.assume({},
                        size.place + ": a request is above its limit, which Kubernetes refuses; the limit is taken.");
    };
    cap(own.cpu_request, own.cpu_limit);
    cap(own.memory_request, own.memory_limit);
  }
  return sizes;
}

// A scenario has one set of sidecars, so take the smallest of any size, and add each size's excess to its notebook.
Resources settle_sidecars(Draft& draft, const models::NotebookPodConfig& pod, std::vector<Size>& sizes) {
  Resources usual;
  std::string name = "others";
  for (const models::SidecarConfig& sidecar : pod.sidecars) {
    if (sidecar.container.init) continue;
    usual += sidecar.resources.requests();
    name = sidecar.name;
  }
  Resources least = sizes.front().others.value_or(usual);
  for (const Size& size : sizes) least -= larger({}, least - size.others.value_or(least));
  least[Resource::gpus] = 0;
  if (least.amounts != usual.amounts) {
    io::Node sidecar;
    add_resources(sidecar, {least.cpu(), least.memory()});
    if (name != "others") sidecar.set("limits", {});
    draft.set("platform.pod.sidecars." + name, sidecar, "the pod's other containers");
  }
  for (Size& size : sizes) {
    models::ContainerResources& own = size.resources;
    const Resources beyond = size.others.value_or(least) - least;
    const Resources whole = own.requests() + beyond;
    if (whole[Resource::cpu] > 0 || pod.default_resources.cpu_request) own.cpu_request = whole.cpu();
    own.memory_request = whole.memory();
    if (whole[Resource::gpus] > 0) own.gpus = static_cast<int>(whole[Resource::gpus]);
    if (own.cpu_limit) *own.cpu_limit += beyond.cpu();
    if (own.memory_limit) *own.memory_limit += beyond.memory();
  }
  return least + Resources::of({}, {}, 0, 1, pod.home == models::NotebookPodConfig::Home::volume ? 1 : 0);
}

// Each notebook has a volume, so the volumes on the notebooks' nodes can show that the platform's default is too large.
void assume_size(Site& site, const Pools& pools, const Resources& rest, Size& size) {
  constexpr int most_halvings = 3;
  const auto pool =
      std::ranges::find_if(pools.all(), [](const Pool& one) { return find_image(one.images, "") != nullptr; });
  std::vector<int> volumes = pool == pools.all().end() ? std::vector{0} : pool->attached_volumes;
  std::ranges::sort(volumes);
  const int seen = volumes[volumes.size() / 2];
  models::ContainerResources own = size.resources;
  std::string reason = "the platform's default";
  for (int halvings = 0; seen > 0 && halvings <= most_halvings; ++halvings) {
    const models::Seats seats = seats_in(pool->room, own.requests() + rest);
    if (seats.count >= seen) {
      size.resources = own;
      if (halvings > 0)
        reason += fmt::format(", halved until a node holds as many as it has volumes attached, {}", seen);
      break;
    }
    const auto halve = [](auto& amount) { amount = amount ? std::optional(*amount / 2) : std::nullopt; };
    seats.limit == Resource::cpu ? halve(own.cpu_request) : (halve(own.memory_request), halve(own.memory_limit));
  }
  site.draft.assume(
      {group + ".requests", group + ".limits"},
      fmt::format("The size of a notebook, and so the seats: it is {}. Add the Helm values, the dashboard's "
                  "configuration or the notebooks' pods.",
                  reason));
}

// Gives the image's name in the scenario. Its real name can hold a user's, or credentials.
std::string add_image(Site& site, const std::string& image, std::map<std::string, std::string>& names) {
  if (names.contains(image)) return names.at(image);
  const std::string name = names.empty() ? "notebook" : fmt::format("notebook-{}", names.size() + 1);
  const std::string key = "images." + name;
  const CachedImage* cached = find_image(site, image);
  io::Node sizes;
  if (cached == nullptr) {
    sizes.set("size", io::Node::scalar("4GB"));
    site.draft.assume({key}, "An image that no node lists is 4GB unpacked, which decides how long a new node takes.");
  } else {
    const sim::Bytes size{std::ceil(cached->size.value / 1e6) * 1e6};
    sizes.set("size", written(size * (cached->compressed ? 3 : 1)));
    if (cached->compressed) {
      sizes.set("download_size", written(size));
      site.draft.assume({key + ".size"}, "An image unpacks to three times the size that containerd reports.");
    }
    if (image.empty()) site.draft.assume({}, "Users run the largest notebook image that the nodes hold.");
  }
  site.draft.set(key, sizes);
  return names[image] = name;
}

// A profile's own name can be a person's, so it is named after its size.
std::string name_of(const Size& size) {
  const Resources requests = size.resources.requests();
  const double mebibytes = requests.memory() / sim::mebibytes(1);
  return fmt::format("{}-{:.0f}{}", requests[Resource::gpus] > 0 ? "gpu" : "mem",
                     mebibytes < 1024 ? mebibytes : mebibytes / 1024, mebibytes < 1024 ? "mi" : "gi");
}

void write_sizes(Site& site, const std::vector<Size>& sizes, size_t pool_count) {
  std::map<std::string, std::string> images;
  std::set<std::string> names;
  site.draft.set(group + ".image", add_image(site, sizes.front().image, images));
  for (const Size& size : sizes) {
    io::Node profile;
    if (sizes.size() > 1) profile.set("weight", written(std::max(size.weight, 1)));
    if (size.weight > 0 && size.image != sizes.front().image) {
      profile.set("image", io::Node::scalar(add_image(site, size.image, images)));
    }
    add_resources(profile, size.resources);
    if (!size.pools.empty() && size.pools.size() < pool_count) profile.set("pools", written(size.pools));
    const std::string remark = size.place + (size.pools.empty() ? "; fits no pool" : "");
    const std::string key = fmt::format("{}.profiles.{}", group, unique_name(name_of(size), names));
    if (sizes.size() == 1) {
      for (const io::Node& part : profile.children) site.draft.set(group + '.' + part.key, part);
      site.draft.remark(group + ".requests", remark);
    } else if (size.weight > 0) {
      site.draft.set(key, profile, remark);
    } else {
      site.draft.offer(key, profile, remark);
    }
  }
}

void write_placeholders(Site& site, Pools& pools, const Size& usual) {
  auto& [count, priority, size] = *site.placeholders;
  const Resources requests = size.resources.requests();
  const Labels wanted = size.constraints.wanted_labels();
  if (size.resources.gpus == usual.resources.gpus && std::ranges::includes(usual.constraints.wanted_labels(), wanted)) {
    for (const Pool& pool : pools.all()) {
      if (requests.fits_in(pool.room) && std::ranges::count(usual.pools, pool.name) > 0)
        size.pools.push_back(pool.name);
    }
  }
  if (size.pools.empty()) pools.place(size, requests, requests);
  if (size.pools.empty()) return site.draft.leave_out(size.place + ": the placeholders, which fit no pool.");
  io::Node entry;
  entry.set("count", written(count));
  add_resources(entry, {requests[Resource::cpu] > 0 ? std::optional(requests.cpu()) : std::nullopt,
                        requests.memory(),
                        {},
                        {},
                        size.resources.gpus});
  entry.set("pools", written(size.pools));
  entry.set("priority", written(priority));
  site.draft.set("autoscaling.placeholders.spare", entry, size.place);
}

void mark_cold_pools(Site& site, const Pools& pools, const Size& usual) {
  for (const Pool& pool : pools.all()) {
    if (usual.image.empty() || pool.images.empty() || std::ranges::count(usual.pools, pool.name) == 0) continue;
    if (find_image(pool.images, usual.image) == nullptr) site.draft.add("cluster.pools." + pool.name, "warm", "false");
  }
}

// No file gives the number of users. Take the running notebooks, or else as many as fit, up to 100.
void write_demand(Site& site, const Size& usual) {
  Draft& draft = site.draft;
  const models::Scenario scenario = draft.load().scenario;
  int64_t seats = 0;
  for (size_t i = 0; i < scenario.cluster.pools.size(); ++i) {
    const models::PoolConfig& pool = scenario.cluster.pools[i];
    const auto own = models::Capacity(scenario).seats(i);
    if (!own) continue;
    seats += own->count * pool.max;
    draft.remark("cluster.pools." + pool.name,
                 fmt::format("{}, by {}", counted(own->count, "seat"), name_of(own->limit)));
  }
  int running = 0;
  for (const Size& size : site.running.empty() ? site.declared : site.running) running += size.weight;
  if (const int limit = scenario.platform.spawner.server_limit; limit > 0) seats = std::min<int64_t>(seats, limit);
  if (const models::GroupConfig& users = scenario.groups.front();
      scenario.platform.spawner.quota.scope == models::QuotaPolicy::Scope::all)
    seats = std::min(seats, seats_in(users.quota, users.largest_pod()).count);
  const int count = running > 0 ? running : static_cast<int>(std::clamp<int64_t>(seats, 1, usual_users));
  draft.set(group + ".count", written(count), running > 0 ? "the notebooks that were running" : "");
  draft.assume({group + ".count", group + ".arrival", group + ".session"},
               fmt::format("Who comes and when: {} within 10 minutes, for an hour.", counted(count, "user")));
  if (usual.pools.empty()) draft.assume({}, "The usual notebook fits no pool, so nobody who chooses it gets in.");
}

void compose_services_alone(Site& site) {
  choose_cluster(site, {});
  Pools pools(site, {});
  if (!site.quotas.empty()) site.skip("ResourceQuota", "only notebooks are held to a quota", site.quotas.size());
  write_services(site, pools);
  pools.write({.place = site.autoscalers.front().place});
}

}  // namespace

void compose(Site& site) {
  Draft& draft = site.draft;
  join_node_groups(site);
  const bool for_notebooks =
      !site.platform.empty() || !site.running.empty() || !site.nodes.empty() || !site.node_groups.empty();
  if (!for_notebooks && !site.autoscalers.empty()) return compose_services_alone(site);
  choose_platform(site);
  std::vector<Size> sizes = choose_sizes(site);
  const bool sized = !sizes.empty();
  if (!sized) {
    sizes.push_back({.constraints = site.dashboard_constraints.value_or(Constraints{}),
                     .placement_known = site.dashboard_constraints.has_value()});
  }
  Size& usual = sizes.front();
  if (usual.weight == 0 && sizes.size() > 1) {
    draft.assume(
        {},
        "Everyone takes the default size. The others are commented out under profiles: switch them on with weights.");
  }
  usual.weight = std::max(usual.weight, 1);
  choose_cluster(site, usual);

  const auto pod = Pools::probe(draft, io::parse_yaml("{cpu: 64, memory: 256Gi, min: 1}", "")).scenario.platform.pod;
  if (!sized) usual.resources = pod.default_resources;
  const Resources rest = settle_sidecars(draft, pod, sizes);
  Pools pools(site, sizes);
  if (!sized) assume_size(site, pools, rest, usual);
  const Resources spare = site.placeholders ? site.placeholders->size.resources.requests() : Resources{};
  for (Size& size : sizes) {
    const Resources requests = size.resources.requests() + rest;
    pools.place(size, requests, &size == &usual ? larger(requests, spare) : requests);
  }
  if (site.placeholders) write_placeholders(site, pools, usual);
  write_services(site, pools);
  pools.write(usual);
  mark_cold_pools(site, pools, usual);
  write_warm_ups(site, pools.all());

  draft.set(group + ".count", written(1));
  draft.set(group + ".arrival", io::parse_yaml("{within: 10m}", ""));
  draft.set(group + ".session", "1h");
  write_sizes(site, sizes, pools.all().size());
  write_quota(site);
  write_demand(site, usual);
  draft.offer("objectives.time_to_ready.p90", io::Node::scalar("\"<= 3m\""), "");
  draft.offer("objectives.users.failed", io::Node::scalar("\"<= 0\""), "");
}

}  // namespace analysis::importing
