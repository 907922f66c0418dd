#include "analysis/import/pools.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "io/error.hpp"

namespace analysis::importing {
namespace {

using models::Resource;
using models::Resources;

constexpr int usual_most_nodes = 100;

bool alike(const Pool& a, const Pool& b, const std::vector<Size>& sizes) {
  const auto identity = [](const Pool& pool) {
    return std::tuple(pool.group, pool.type, pool.taints, pool.max_pods, pool.capacity->cpu(),
                      (*pool.allocatable)[Resource::gpus], first_label(pool.labels, {"hub.jupyter.org/node-purpose"}));
  };
  // Machines of one type differ by a few pages of memory.
  const bool same_memory = std::abs(a.allocatable->memory() / b.allocatable->memory() - 1) < 0.02;
  return identity(a) == identity(b) && same_memory && std::ranges::all_of(sizes, [&](const Size& size) {
           return size.constraints.selects(a.labels) == size.constraints.selects(b.labels);
         });
}

void absorb(Pool& pool, const Pool& node) {
  pool.min = pool.max = ++pool.initial;
  for (const Resource resource : models::all_resources) {
    (*pool.allocatable)[resource] = std::min((*pool.allocatable)[resource], (*node.allocatable)[resource]);
  }
  pool.nodes.push_back(node.nodes.front());
  pool.attached_volumes.push_back(node.attached_volumes.front());
  pool.images.insert(pool.images.end(), node.images.begin(), node.images.end());
}

std::vector<Pool> gather(const Site& site, const std::vector<Size>& sizes) {
  std::vector<Pool> pools;
  for (const Pool& node : site.nodes) {
    const auto same = std::ranges::find_if(pools, [&](const Pool& pool) { return alike(pool, node, sizes); });
    if (same == pools.end()) {
      pools.push_back(node);
    } else {
      absorb(*same, node);
    }
  }
  for (const Pool& group : site.node_groups) {
    const auto is_part = [&](const Pool& pool) { return pool.group == group.group && !pool.nodes.empty(); };
    const auto first = std::ranges::find_if(pools, is_part);
    if (first == pools.end()) {
      pools.push_back(group);
      continue;
    }
    // Of a group with several machine types, the first takes all the growth.
    int rest = -first->initial;
    for (Pool& pool : pools) {
      rest += is_part(pool) ? pool.initial : 0;
      pool.bounded |= is_part(pool);
    }
    first->min = std::clamp(group.min - rest, 0, first->initial);
    first->max = std::max(group.max - rest, first->initial);
  }
  return pools;
}

io::Node cpu_and_memory(const Resources& amounts) {
  io::Node map;
  map.set("cpu", written(amounts.cpu()));
  map.set("memory", written(amounts.memory()));
  return map;
}

// A catalogue type where there is one, and whatever the node itself says otherwise.
io::Node machine_of(const Pool& pool) {
  const auto known = models::find_machine(pool.type);
  const auto guessed = shape_by_name(pool.type);
  io::Node map = io::Node::map();
  if (known) {
    map.set("type", io::Node::scalar(known->type));
    if (pool.gpus > known->gpus) map.set("gpus", written(pool.gpus));
    if (pool.gpus > known->gpus && !pool.gpu_model.empty()) map.set("gpu_model", io::Node::scalar(pool.gpu_model));
    const std::string config = first_label(pool.labels, {"nvidia.com/device-plugin.config"});
    const auto slices = config.starts_with("slices-") ? io::to_number(config.substr(7)) : pool.time_slices;
    if (slices > 1 && slices <= 256) map.set("time_slices", written(static_cast<int>(*slices)));
    if (pool.capacity && pool.capacity->cpu() != known->cpu) map.set("cpu", written(pool.capacity->cpu()));
  } else if (pool.capacity || guessed) {
    map = cpu_and_memory(pool.capacity ? *pool.capacity : Resources::of(guessed->cpu, guessed->memory));
  }
  return map;
}

// The largest requests of system pods on any of the pool's nodes.
std::optional<Resources> system_of(const Pool& pool, const Site& site) {
  std::optional<Resources> most;
  for (const std::string& node : site.has_system_pods ? pool.nodes : std::vector<std::string>{}) {
    if (site.load.contains(node)) most = larger(most.value_or(Resources{}), site.load.at(node).system);
  }
  return most;
}

bool tolerates(const Size& size, const Pool& pool) {
  return std::ranges::all_of(pool.taints, [&](const Taint& taint) {
    // The ExtendedResourceToleration admission plug-in
    return size.constraints.tolerates(taint) || (size.resources.gpus && taint.key.ends_with("/gpu"));
  });
}

bool is_for_users(const Pool& pool) {
  return !pool.taints.empty() || first_label(pool.labels, {"hub.jupyter.org/node-purpose"}) == "user";
}

// Removes the pools that fail the test and returns their number. If all would fail, removes none and returns nothing.
template <class Test>
std::optional<size_t> narrow(std::vector<const Pool*>& pools, Test passes) {
  if (std::ranges::none_of(pools, [&](const Pool* pool) { return passes(*pool); })) return std::nullopt;
  return std::erase_if(pools, [&](const Pool* pool) { return !passes(*pool); });
}

}  // namespace

bool is_notebook_image(const CachedImage& image) {
  return std::ranges::any_of(image.names, [](const std::string& name) {
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    return (has("notebook") || has("singleuser") || has("workbench") || has("user-image")) && !has("controller");
  });
}

Study Pools::probe(const Draft& draft, const io::Node& pool) {
  return draft.load({"cluster.pools.probe=" + io::to_flow_yaml(pool), "users.probe={count: 1, arrival: {every: 1s}}",
                     "deployments=null"});
}

Pools::Pools(Site& site, const std::vector<Size>& sizes) : site_(site), pools_(gather(site, sizes)) {
  count_system_pods();
  for (Pool& pool : std::exchange(pools_, {})) {
    if (measure(pool)) add(std::move(pool));
  }
}

// A scenario has one system load for all nodes. Take the smallest; describe() subtracts a pool's excess from its
// allocatable.
void Pools::count_system_pods() {
  std::vector<Resources> loads;
  for (const Pool& pool : pools_) {
    if (const auto own = system_of(pool, site_)) loads.push_back(*own);
  }
  for (const auto& [node, load] : site_.load) {
    if (site_.has_system_pods && site_.nodes.empty() && load.system[Resource::pods] > 0) loads.push_back(load.system);
  }
  if (loads.empty()) {
    site_.draft.assume({}, fmt::format("System pods ask of each node what is usual on `{}`{}; add `kubectl get pods -A "
                                       "-o yaml` to count them.",
                                       site_.cluster, site_.cluster == "kubernetes" ? ", which is nothing" : ""));
    return;
  }
  system_ = std::ranges::min(loads, {}, [](const Resources& load) { return load[Resource::memory]; });
  io::Node system = cpu_and_memory(*system_);
  system.set("pods", written(static_cast<int>((*system_)[Resource::pods])));
  site_.draft.set("cluster.nodes.system", system, "DaemonSets and static pods");
}

io::Node Pools::describe(const Pool& pool) const {
  io::Node map = machine_of(pool);
  const models::Machine usual = models::find_machine(pool.type).value_or(models::Machine{});
  const auto guessed = usual.type.empty() ? shape_by_name(pool.type) : std::nullopt;
  map.set("min", written(pool.min));
  map.set("max", written(pool.max));
  if (pool.initial != pool.min) map.set("initial", written(pool.initial));
  if (pool.disk) map.set("disk", written(*pool.disk));
  if (pool.spot) map.set("spot", io::Node::scalar("true"));
  const Resources beyond =
      system_of(pool, site_).value_or(system_.value_or(Resources{})) - system_.value_or(Resources{});
  if (pool.allocatable) {
    const auto gpus = static_cast<int>((*pool.allocatable)[Resource::gpus]);
    const bool sliced = usual.gpus > 0 && gpus > usual.gpus && gpus % usual.gpus == 0;
    if (gpus != usual.gpus) map.set(sliced ? "time_slices" : "gpus", written(sliced ? gpus / usual.gpus : gpus));
    map.set("allocatable", cpu_and_memory(*pool.allocatable - beyond));
  }
  if (const auto pods = pool.max_pods || !guessed || site_.cluster != "eks" ? pool.max_pods : guessed->eni_pods) {
    map.set("max_pods", written(*pods - static_cast<int>(beyond[Resource::pods])));
  }
  // A node may advertise more volumes than its machine can attach.
  const auto volumes = pool.max_volumes || !guessed ? pool.max_volumes : guessed->max_volumes;
  if (volumes && *volumes < usual.max_volumes.value_or(INT32_MAX)) map.set("max_volumes", written(*volumes));
  return map;
}

bool Pools::measure(Pool& pool) {
  if (machine_of(pool).children.empty()) {
    site_.skip("pool", "the machine type is unknown; add `kubectl get nodes -o yaml` with one such node running");
    return false;
  }
  try {
    pool.room = probe(site_.draft, describe(pool)).scenario.cluster.pools.front().room();
    return true;
  } catch (const io::InputError&) {
    site_.skip("pool", "no room is left after the system's share, or the size is beyond the limits");
    return false;
  }
}

void Pools::add(Pool pool) {
  pool.name = unique_name(site_.safe_name(pool.group, site_.safe_name(pool.type, "workers")), names_);
  pools_.push_back(std::move(pool));
}

std::vector<const Pool*> Pools::candidates(const Size& size, const Resources& requests) {
  std::vector<const Pool*> pools;
  for (const Pool& pool : pools_) {
    const bool made_for_gpus =
        assumed_.contains(pool.name) && pool.room[Resource::gpus] > 0 && instance_type(pool.labels).empty();
    if (pool.max > 0 && (size.resources.gpus || !made_for_gpus)) pools.push_back(&pool);
  }
  if (pools.empty()) return pools;
  const auto say = [&](const std::string& sentence) {
    if (size.weight > 0) site_.draft.assume({}, sentence);
  };
  if (!narrow(pools, [&](const Pool& pool) { return size.constraints.selects(pool.labels); })) {
    // A pool that is scaled to zero has no nodes to list.
    if (!instance_type(size.constraints.wanted_labels()).empty() || assumed_.size() == pools_.size()) return {};
    say("No node has the labels that the notebooks select, so the selector is ignored. Are the files of one cluster?");
  }
  if (!size.placement_known && narrow(pools, [](const Pool& pool) {
        return std::ranges::any_of(pool.images, is_notebook_image) ||
               first_label(pool.labels, {"hub.jupyter.org/node-purpose"}) == "user";
      })) {
    say("Notebooks run in the pools that hold a notebook image or are labelled for users, whatever their taints.");
  } else if (!narrow(pools, [&](const Pool& pool) { return tolerates(size, pool); })) {
    say("Notebooks tolerate the taints of their nodes, though no file says so.");
  }
  if (!narrow(pools, [&](const Pool& pool) { return requests.fits_in(pool.room); })) return {};
  if (narrow(pools, [&](const Pool& pool) { return size.resources.gpus || pool.room[Resource::gpus] == 0; }) > 0) {
    say("Notebooks without a GPU keep off the nodes that have one.");
  }
  if (narrow(pools, is_for_users) > 0) {
    say("Notebooks keep to the pools that are set aside for them, though Kubernetes would let them into others.");
  }
  return pools;
}

bool Pools::add_assumed(const Size& size, const Resources& largest) {
  Pool pool{.labels = size.constraints.wanted_labels(), .max = usual_most_nodes, .bounded = true};
  const std::string named = instance_type(pool.labels);
  const bool known = models::find_machine(named) || shape_by_name(named);
  if (!known && assumed_.size() < pools_.size()) return false;
  if (size.weight > 0 && pools_.empty()) pool.min = pool.initial = 1;
  const bool much_memory = largest.memory() > sim::gibibytes(4 * largest.cpu().value);
  for (const std::string& type :
       known ? std::vector{named} : usual_types(site_.cluster, largest[Resource::gpus] > 0, much_memory)) {
    const auto exists = [&](const Pool& other) { return other.type == type && size.constraints.selects(other.labels); };
    if (known && std::ranges::any_of(pools_, exists)) return false;
    pool.type = type;
    if (!measure(pool) || (!known && !largest.fits_in(pool.room))) continue;
    pool.max = std::max(pool.max, size.weight);
    add(pool);
    const std::string key = "cluster.pools." + pools_.back().name;
    assumed_.insert(pools_.back().name);
    site_.draft.assume({key},
                       known ? "The bounds of pools that only a node selector names: the values do not give them."
                             : "The machines and their number, which no file gives, and so the seats and the cost. "
                               "Add `kubectl get nodes -o yaml` or an eksctl file.");
    return true;
  }
  return false;
}

void Pools::place(Size& size, const Resources& requests, const Resources& largest) {
  auto pools = candidates(size, requests);
  if (pools.empty() && (add_assumed(size, largest) || add_assumed(size, requests))) pools = candidates(size, requests);
  for (const Pool* pool : pools) size.pools.push_back(pool->name);
}

void Pools::write_control_plane() {
  constexpr size_t most_nodes = 9;
  if (site_.control_plane.empty()) return;
  io::Node plane = machine_of(site_.control_plane.front());
  plane.set("count", written(static_cast<int>(std::min(site_.control_plane.size(), most_nodes))));
  site_.draft.set("cluster.control_plane", plane);
}

void Pools::write(const Size& usual) {
  Draft& draft = site_.draft;
  if (pools_.empty()) {
    throw io::InputError(
        fmt::format("{}: no machine that spawncast knows can hold this pod; add the output of "
                    "`kubectl get nodes -o yaml`",
                    usual.place));
  }
  write_control_plane();
  Resources others;
  for (const Pool& pool : pools_) {
    const std::string key = "cluster.pools." + pool.name;
    draft.set(key, describe(pool));
    if (!pool.bounded) {
      draft.assume({}, "Pools keep the size that the list of nodes shows. If one is autoscaled, give its min and max.");
    }
    if (!models::find_machine(pool.type)) {
      draft.leave_out("The cost: a machine is not in the catalogue. Give its pool a price, in dollars an hour.");
      if (!pool.capacity) draft.assume({key}, pool.name + " has the CPUs and memory that its type's name implies.");
    }
    for (const std::string& node :
         std::ranges::count(usual.pools, pool.name) > 0 ? pool.nodes : std::vector<std::string>{}) {
      if (site_.load.contains(node)) others += site_.load.at(node).other;
    }
  }
  if (others[Resource::pods] > 0) {
    draft.leave_out(
        fmt::format("{} on the notebooks' nodes, asking for {} and {} in all: seats are those of a node "
                    "without them.",
                    counted(others[Resource::pods], "other pod"), show_value(others.cpu().value, models::Unit::cores),
                    show_value(others.memory().value, models::Unit::bytes)));
  }
}

}  // namespace analysis::importing
