#include "models/cluster/node_config.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "models/cluster/doubts.hpp"

namespace models {
namespace {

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

// AKS from 1.29.
Resources reserved_on_aks(const Machine& machine, int max_pods) {
  constexpr Tier tiers[] = {{1, 0.06}, {1, 0.04}, {2, 0.02}, {1e9, 0.01}};
  return Resources::of({reserved_by(tiers, machine.cpu.value)},
                       std::min(sim::Bytes{20e6 * max_pods + 50e6}, machine.memory * 0.25));
}

// The machine-config-operator's kubelet-auto-sizing, which workers use from 4.21.
Resources reserved_on_openshift(sim::Cores cpu, sim::Bytes visible) {
  const double gib = std::floor(visible / sim::gibibytes(1));
  const double memory = gib > 128 ? 7.72 + 0.02 * (gib - 120) : 1 + 0.06 * std::max(gib - 8, 0.0);
  return Resources::of({std::max(0.5, std::round(6 + 1.2 * (cpu.value - 1)) / 100)},
                       sim::gibibytes(std::round(memory)));
}

}  // namespace

void declare(Section& section, NodeConfig& config) {
  const char* kubelet = "kubelet apis/config/v1beta1/defaults.go";
  section.field(
      "visible_memory", config.visible_memory,
      {"The part of advertised memory that the kernel reports.", "1", assumed, {.least = 0.5, .unit = Unit::share}});
  section.section("reserved", "Kept from pods, for the system.", [&](Section& reserved) {
    for (const char* key : {"cpu", "memory"}) reserved.supersede("formula", key);
    reserved.choice(
        "formula", config.formula, {"none", "aks", "openshift"},
        {"A provider's rule by the machine's size, in place of cpu and memory. Giving either turns a preset's off.",
         "none", kubelet});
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
  section.field("repair_time", config.repair_time,
                {"Until a lost server of an owned pool is back.", "1d", assumed, {.positive = true}});
  section.supersede("disk_by_cpu", "disk");
  section.field("disk", config.disk, {"The boot disk, which holds the images.", "100Gi", assumed, {.least = 1e9}});
  section.field("disk_by_cpu", config.disk_by_cpu, {"It doubles at 8, 16 and 64 vCPUs, as on AKS.", "false"});
  section.field("system_disk", config.system_disk, {"What the system and its own images take of it.", "4Gi", assumed});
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
  Resources reserved = Resources::of(config.reserved_cpu, config.reserved_memory);
  if (config.formula == NodeConfig::Formula::aks) reserved = reserved_on_aks(machine, max_pods);
  if (config.formula == NodeConfig::Formula::openshift) reserved = reserved_on_openshift(machine.cpu, visible);
  sim::Cores cpu = machine.cpu - reserved.cpu();
  sim::Bytes memory = visible - reserved.memory() - config.reserved_memory_per_pod * max_pods - config.eviction_memory;
  if (config.tiered_cpu) cpu -= {reserved_by(cpu_tiers, machine.cpu.value)};
  if (config.tiered_memory) memory -= sim::gibibytes(reserved_by(memory_tiers, visible / sim::gibibytes(1)));
  return Resources::of(cpu, memory, machine.gpus, max_pods, max_volumes);
}

sim::Bytes NodeConfig::disk_of(const Machine& machine) const {
  const double cpus = machine.cpu.value;
  return disk * (!disk_by_cpu || cpus < 8 ? 1 : cpus < 16 ? 2 : cpus < 64 ? 4 : 8);
}

}  // namespace models
