#include "models/cluster/pool.hpp"

#include <span>

#include <fmt/core.h>

#include "models/cluster/doubts.hpp"

namespace models {
namespace {

constexpr double most_nodes = 20000;
constexpr int no_limit = 1'000'000;

struct Tier {
  double size;
  double reserved;
};
// The tiers that EKS and GKE publish, in cores and in GiB.
constexpr Tier cpu_tiers[] = {{1, 0.06}, {1, 0.01}, {2, 0.005}, {1e9, 0.0025}};
constexpr Tier memory_tiers[] = {{4, 0.25}, {4, 0.2}, {8, 0.1}, {112, 0.06}, {1e9, 0.02}};

double reserved_by(std::span<const Tier> tiers, double amount) {
  double reserved = 0;
  for (const Tier& tier : tiers) {
    reserved += std::clamp(amount, 0.0, tier.size) * tier.reserved;
    amount -= tier.size;
  }
  return reserved;
}

}  // namespace

void declare(Section& section, NodeConfig& config) {
  const char* kubelet = "kubelet apis/config/v1beta1/defaults.go";
  section.field(
      "visible_memory", config.visible_memory,
      {"The part of advertised memory that the kernel reports.", "1", assumed, {.least = 0.5, .unit = Unit::share}});
  section.section("reserved", "Kept from pods, for the system.", [&](Section& reserved) {
    reserved.field("cpu", config.reserved_cpu, {"A fixed amount.", "0", kubelet});
    reserved.field("memory", config.reserved_memory, {"A fixed amount.", "0", kubelet});
    reserved.field("memory_per_pod", config.reserved_memory_per_pod, {"For each of max_pods.", "0", kubelet});
    reserved.field("tiered_cpu", config.tiered_cpu, {"Also 6% of the first core, falling to 0.25%.", "false", kubelet});
    reserved.field("tiered_memory", config.tiered_memory,
                   {"Also 25% of the first 4Gi, falling to 2%.", "false", kubelet});
    reserved.field("eviction", config.eviction_memory, {"The hard eviction threshold for memory.", "100Mi", kubelet});
  });
  section.section("system", "What DaemonSets request on every node.", [&](Section& system) {
    system.field("cpu", config.system_cpu, {"Their CPU requests.", "0"});
    system.field("memory", config.system_memory, {"Their memory requests.", "0"});
    system.field("pods", config.system_pods, {"Their number.", "0"});
  });
  section.field("max_pods", config.max_pods, {"Pods on a node.", "110", kubelet, {.positive = true}});
  section.field("pods_by_eni", config.pods_by_eni,
                {"Limit pods by the machine's network interfaces instead, where the catalogue knows them.", "false"});
  section.field("max_volumes", config.max_volumes, {"Volumes on a node; by machine type if absent, else no limit."});
  section.field("boot_time", config.boot_time,
                {"From asking for a node to its being Ready.",
                 "{lognormal: {median: 2m, sigma: 0.2}}",
                 assumed,
                 {.most = 86400, .bears_on = "wait.node", .doubt = doubt::boot}});
  section.field("failure_noticed", config.failure_noticed,
                {"How long a dead node still gets pods.", "50s", "node-monitor-grace-period, from 1.32"});
  section.field(
      "eviction_delay", config.eviction_delay,
      {"And how much longer its pods are left there.", "5m", "the default toleration of an unreachable node"});
  section.field("network", config.network,
                {"A node's link, where the catalogue does not know it.", "10Gbit/s", assumed, {.least = 1e3}});
}

Resources allocatable_of(const Machine& machine, int max_pods, int max_volumes, const NodeConfig& config) {
  const sim::Bytes visible = machine.memory * config.visible_memory;
  sim::Cores cpu = machine.cpu - config.reserved_cpu;
  sim::Bytes memory =
      visible - config.reserved_memory - config.reserved_memory_per_pod * max_pods - config.eviction_memory;
  if (config.tiered_cpu) cpu -= {reserved_by(cpu_tiers, machine.cpu.value)};
  if (config.tiered_memory) memory -= sim::gibibytes(reserved_by(memory_tiers, visible / sim::gibibytes(1)));
  return Resources::of(cpu, memory, machine.gpus, max_pods, max_volumes);
}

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

void declare(Section& section, PoolConfig& pool, const NodeConfig& nodes, const Names& zones) {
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
  pool.boot_time = nodes.boot_time;
  if (section.has("boot_time") || section.describing()) {
    section.field("boot_time", pool.boot_time,
                  {"Overrides cluster.nodes.boot_time.", {.bears_on = "wait.node", .doubt = doubt::boot}});
  }
  section.field("taints", pool.taints, {"Only pods that tolerate them all, or name this pool, run here."});
  section.custom("labels", Parameter::Kind::table, {"For node selectors."}, [&](const io::Node& node) {
    for (const io::Node& label : node.children) pool.labels.emplace_back(label.key, label.text);
  });

  std::optional<int> pods;
  std::optional<int> volumes;
  section.field("max_pods", pods, {"Overrides cluster.nodes.max_pods.", {.positive = true}});
  section.field("max_volumes", volumes, {"Overrides cluster.nodes.max_volumes."});
  pool.allocatable = allocatable_of(
      pool.machine, pods.value_or(nodes.pods_by_eni ? pool.machine.eni_pods.value_or(nodes.max_pods) : nodes.max_pods),
      volumes.value_or(nodes.max_volumes.value_or(pool.machine.max_volumes.value_or(no_limit))), nodes);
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
