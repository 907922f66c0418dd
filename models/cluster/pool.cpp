#include "models/cluster/pool.hpp"

#include <fmt/core.h>

#include "io/embedded.hpp"
#include "io/text.hpp"
#include "models/cluster/doubts.hpp"

namespace models {
namespace {

constexpr double most_nodes = 20000;
constexpr int no_limit = 1'000'000;

int mig_instances(const std::string& profile, const Machine& machine) {
  const std::string path = "configs/mig.yaml";
  static const io::Node table = io::parse_yaml(std::string(io::embedded_files().at(path)), path);
  const std::string gpu =
      fmt::format("{} {:.0f}", machine.gpu_model, machine.gpu_memory.value_or(sim::Bytes{}) / sim::gibibytes(1));
  Names known;
  for (const io::Node& entry : (table[gpu].is_null() ? table : table[gpu]).children) known.push_back(entry.key);
  if (table[gpu].is_null()) {
    throw ValueError(fmt::format("needs a GPU that has MIG. Give gpu_model and gpu_memory, in GiB one of: {}",
                                 fmt::join(known, ", ")));
  }
  return static_cast<int>(parse_value(table[gpu].children[index_of(profile, known)].text, Unit::count));
}

// Returns how many pods can each have a share of one GPU.
int declare_gpus(Section& section, PoolConfig& pool) {
  Machine& machine = pool.machine;
  std::string model;
  if (section.field("gpu_model", model,
                    {"Such as t4 or a100. The type's if absent, and t4 on GCP's N1. It is also a label."})) {
    model = io::lower(model);
    if (!machine.type.empty() && !machine.gpu_model.empty() && model != machine.gpu_model)
      section.reject("gpu_model",
                     fmt::format("{} comes with the {}; choose another type", machine.type, machine.gpu_model));
    machine.gpu_model = model;
  }
  section.field("gpu_memory", machine.gpu_memory, {"Of one GPU, for MIG; the type's if absent.", {.positive = true}});
  int instances = 1;
  std::optional<int> slices;
  section.custom("mig", Parameter::Kind::text,
                 {"Cut each GPU into instances of this profile, such as 1g.10gb. It is also a label."},
                 [&](const io::Node& node) {
                   instances = mig_instances(node.text, machine);
                   pool.labels.emplace_back("mig", node.text);
                 });
  section.field("time_slices", slices,
                {"Pods that share each GPU, or each MIG instance, in time.", {.most = 256, .positive = true}});
  if (section.sound() && machine.gpus == 0 && (slices || section.has("mig")))
    section.reject(slices ? "time_slices" : "mig",
                   "needs a machine with GPUs; give gpus, or choose a type that has them");
  if (machine.gpus > 0 || section.has("gpu_start_time") || section.describing()) {
    section.field("gpu_start_time", pool.gpu_start_time,
                  {"After its boot, until a node's drivers offer its GPUs. A pool's own boot_time includes it.",
                   "{lognormal: {median: 3m, sigma: 0.15}}",
                   assumed,
                   {.most = 86400, .bears_on = "wait.node", .doubt = doubt::gpu_start}});
  }
  if (machine.gpus == 0 || section.has("boot_time")) pool.gpu_start_time = {};
  return instances * slices.value_or(1);
}

void declare_purchase(Section& section, PoolConfig& pool, const PriceList& prices) {
  Machine& machine = pool.machine;
  SpotConfig& spot = pool.spot;
  prices.price(machine);
  std::optional<int> committed;
  section.field("committed", committed,
                {"Nodes that are paid for through all of cost.term, at its lower price.", {.most = most_nodes}});
  pool.committed = committed.value_or(0);
  section.field("committed_price",
                prices.term == PriceList::Term::one_year ? machine.prices.one_year : machine.prices.three_years,
                {"Of one such node, an hour; overrides the type.", {.unit = Unit::dollars}});
  section.custom("spot", Parameter::Kind::text, {"true, or the share of its nodes that are spot machines."},
                 [&](const io::Node& node) {
                   const std::optional<bool> flag = io::to_flag(node.text);
                   spot.share = flag ? static_cast<double>(*flag) : parse_value(node.text, Unit::share);
                   if (spot.share < 0 || spot.share > 1) throw ValueError("needs true, false or a share such as 70%");
                 });
  section.field("spot_price", machine.prices.spot,
                {"Of one spot node, an hour; overrides the type.", {.unit = Unit::dollars}});
  section.field("spot_reclaims", machine.spot_reclaims,
                {"The share of spot nodes that are taken back in a month. If absent, the type's on AWS, and elsewhere "
                 "an assumed 30%.",
                 {.most = 0.999999, .unit = Unit::share}});
  spot.reclaims = machine.spot_reclaims.value_or(0.3);
  std::optional<sim::Duration> notice;
  std::optional<sim::Duration> shortage;
  section.field("spot_notice", notice, {"From the warning until a spot node goes; the provider's if absent."});
  section.field("spot_shortage", shortage,
                {"How long after a reclaim no spot machine can be had; an assumed 30m if absent."});
  const io::Node& usual_notice = provider_facts(machine.provider)["spot_notice"];
  spot.notice =
      notice.value_or(sim::seconds(usual_notice.is_null() ? 0 : parse_value(usual_notice.text, Unit::seconds)));
  spot.shortage = shortage.value_or(sim::minutes(30));
  section.field("spot_fallback", spot.falls_back,
                {"Meanwhile, new nodes are on demand. Otherwise pods wait, or go to another pool.", "true"});
  pool.owned = machine.provider.empty() && prices.provider.empty() && pool.min == pool.max && spot.share == 0 &&
               !section.has("boot_time");
  section.field("owned", pool.owned,
                {"Your own servers: a lost one is repaired, not replaced. If absent, a fixed pool with no type, "
                 "provider or boot_time is."});
}

void declare_pre_pull(Section& section, PoolConfig& pool, const PoolContext& context) {
  // The users' pre-puller has their tolerations, which leave out the taint of GPU nodes.
  bool all = context.pre_puller && (pool.machine.gpus == 0 || pool.taints.empty());
  section.custom("pre_pull", Parameter::Kind::list,
                 {"The images that a DaemonSet pulls on each new node, or true or false. If absent, "
                  "cluster.pulls.pre_puller decides, but not for tainted GPU nodes."},
                 [&](const io::Node& node) {
                   const std::optional<bool> flag = node.is_scalar() ? io::to_flag(node.text) : std::nullopt;
                   all = flag.value_or(false);
                   for (const std::string& name : flag ? Names() : parse_names(node))
                     pool.pre_pulled.push_back(index_of(name, names_of(context.images)));
                 });
  for (size_t image = 0; all && image < context.images.size(); ++image) pool.pre_pulled.push_back(image);
  pool.system[Resource::pods] += all || !pool.pre_pulled.empty() ? 1 : 0;
}

void declare_extended(Section& section, PoolConfig& pool, Names& names) {
  section.custom("extended_resources", Parameter::Kind::table,
                 {"What else each node offers, as in {example.com/fpga: 2}."}, [&](const io::Node& node) {
                   for (const io::Node& entry : node.children) {
                     if (std::ranges::count(names, entry.key) == 0) names.push_back(entry.key);
                   }
                   if (names.size() > all_resources.size() - first_extended) {
                     names.resize(all_resources.size() - first_extended);
                     throw ValueError("the pools may name at most three extended resources");
                   }
                   pool.allocatable += parse_extended(node, names);
                 });
  pool.extended = names;
}
}  // namespace

void declare(Section& section, Schedule& schedule, const char* help) {
  section.custom("schedule", Parameter::Kind::table, {help}, [&](const io::Node& node) {
    for (const io::Node& change : node.children) {
      const double count = parse_value(change.text, Unit::count);
      if (count < 0 || count > most_nodes)
        throw ValueError(fmt::format("{} is not between 0 and {}", change.text, most_nodes));
      schedule.emplace_back(Moment::parse(change.key), static_cast<int>(count));
    }
  });
}

Resources parse_extended(const io::Node& map, const Names& names) {
  Resources amounts;
  for (const io::Node& entry : map.children) {
    if (names.empty())
      throw ValueError(fmt::format("no pool offers {}; add it to a pool's extended_resources", entry.key));
    const double count = parse_value(entry.text, Unit::count);
    if (count < 0 || count > 1e9) throw ValueError(fmt::format("{} needs a count of zero or more", entry.key));
    amounts.amounts[first_extended + index_of(entry.key, names)] = std::llround(count);
  }
  return amounts;
}

void declare(Section& section, PoolConfig& pool, PoolContext& context) {
  const NodeConfig& nodes = context.nodes;
  const Names& zones = context.zones;
  declare(section, pool.machine);
  std::optional<int> min;
  std::optional<int> max;
  std::optional<int> initial;
  section.field("min", min, {"Fewest nodes; 0 if absent.", {.most = most_nodes}});
  section.field("max", max, {"Most nodes; min if absent. Above min, the pool is autoscaled.", {.most = most_nodes}});
  section.field("initial", initial, {"Nodes at the start; min if absent.", {.most = most_nodes}});
  pool.min = min.value_or(0);
  pool.most = pool.max = max.value_or(pool.min);
  pool.initial = initial.value_or(pool.min);
  if (!section.has("min") && !section.has("max")) section.reject("", "needs a size: give min, max or both");
  if (pool.max < pool.min)
    section.reject("max", fmt::format("{} is below min, {}; raise it or lower min", pool.max, pool.min));
  if (section.sound() && (pool.initial < pool.min || pool.initial > pool.max)) {
    section.reject("initial", "must be between min and max");
  }
  pool.zones = section.references("zones", zones, {"Those of cluster.zones that it uses; all if absent."});
  if (pool.zones.empty()) {
    for (size_t zone = 0; zone < zones.size(); ++zone) pool.zones.push_back(zone);
  }
  section.field(
      "warm", pool.warm,
      {"The nodes that exist at the start already hold every image.", "true", assumed, {.bears_on = "wait.node"}});
  declare(section, pool.schedule, "The minimum from each moment on, as in {Mon-Fri 08:30: 10, 18:00: 1}.");
  if (std::ranges::any_of(pool.schedule, [&](const auto& change) { return change.second > pool.max; })) {
    section.reject("schedule", fmt::format("asks for more than max, {}; raise max", pool.max));
  }
  section.field(
      "schedule_resizes", pool.schedule_resizes,
      {"Whatever raises the minimum also resizes the pool. Most autoscalers start nothing for a minimum alone.",
       "false", "Cluster Autoscaler FAQ"});
  section.field("lead", pool.lead,
                {"For the bill: how long before the run its first nodes beyond min were asked for. If absent, as long "
                 "as they take.",
                 {.most = 43200}});
  pool.boot_time = nodes.boot_time;
  if (section.has("boot_time") || section.describing()) {
    section.field("boot_time", pool.boot_time,
                  {"Overrides cluster.nodes.boot_time.", {.bears_on = "wait.node", .doubt = doubt::boot}});
  }
  section.field("taints", pool.taints, {"Only pods that tolerate them all, or name this pool, run here."});
  section.custom("labels", Parameter::Kind::table, {"For node selectors."}, [&](const io::Node& node) {
    for (const io::Node& label : node.children) pool.labels.emplace_back(label.key, label.text);
  });

  const int gpu_shares = declare_gpus(section, pool);
  declare_purchase(section, pool, context.prices);
  if (!pool.machine.gpu_model.empty()) pool.labels.emplace_back("gpu_model", pool.machine.gpu_model);
  std::optional<sim::Bytes> disk;
  section.field("disk", disk, {"Overrides cluster.nodes.disk.", {.least = 1e9}});
  pool.disk = disk.value_or(nodes.disk_of(pool.machine));

  std::optional<int> pods;
  std::optional<int> volumes;
  section.field("max_pods", pods, {"Overrides cluster.nodes.max_pods.", {.positive = true}});
  section.field("max_volumes", volumes, {"Overrides cluster.nodes.max_volumes."});
  pool.allocatable = allocatable_of(
      pool.machine, pods.value_or(nodes.pods_by_eni ? pool.machine.eni_pods.value_or(nodes.max_pods) : nodes.max_pods),
      volumes.value_or(nodes.max_volumes.value_or(pool.machine.max_volumes.value_or(no_limit))), nodes);
  pool.allocatable[Resource::gpus] *= gpu_shares;
  declare_extended(section, pool, context.extended);

  std::optional<int> addresses;
  section.field("addresses", addresses,
                {"That a full node takes from its subnet. If absent, one for each pod where pods_by_eni is true, and "
                 "otherwise one.",
                 {.positive = true}});
  pool.machine.addresses =
      addresses.value_or(nodes.pods_by_eni ? static_cast<int>(pool.allocatable[Resource::pods]) + 2 : 1);
  section.section("allocatable", "As `kubectl describe node` shows it; overrides the reservations.",
                  [&](Section& given) {
                    std::optional<sim::Cores> cpu;
                    std::optional<sim::Bytes> memory;
                    if (given.field("cpu", cpu, {"Allocatable CPU."}))
                      pool.allocatable[Resource::cpu] = std::llround(cpu->value * 1000);
                    if (given.field("memory", memory, {"Allocatable memory."}))
                      pool.allocatable[Resource::memory] = std::llround(memory->value);
                  });
  pool.system = Resources::of(nodes.system_cpu, nodes.system_memory, 0, nodes.system_pods);
  declare_pre_pull(section, pool, context);
  pool.machine.network = pool.machine.network.value_or(nodes.network);
  const Resources room = pool.room();
  if (section.sound() && std::min({room[Resource::cpu], room[Resource::memory], room[Resource::pods]}) <= 0) {
    section.reject("", "has no room left after the system's reservations and pods; choose a larger machine");
  }
}

bool PoolConfig::admits(const Placement& placement, size_t own_index) const {
  const auto all_in = [](const auto& wanted, const auto& present) {
    return std::ranges::all_of(wanted, [&](const auto& item) { return std::ranges::count(present, item) > 0; });
  };
  if (!all_in(placement.node_selector.value_or(Placement::Labels()), labels)) return false;
  if (placement.pools && !placement.pools->empty()) return std::ranges::count(*placement.pools, own_index) > 0;
  return all_in(taints, placement.tolerations.value_or(Names()));
}

std::vector<bool> allowed_pools(const Placement& placement, const std::vector<PoolConfig>& pools) {
  std::vector<bool> allowed;
  allowed.reserve(pools.size());
  for (const PoolConfig& pool : pools) allowed.push_back(pool.admits(placement, allowed.size()));
  return allowed;
}

}  // namespace models
