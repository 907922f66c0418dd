#include <numbers>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "models/cluster/cluster.hpp"
#include "parameters/layers.hpp"

namespace models {
namespace {

// The machines say best whose cloud it is. A preset says so for those that are given by their shape.
void declare_provider(Section& section, PriceList& prices) {
  const Names providers{"none", "aws", "gcp", "azure"};
  size_t given = 0;
  section.choice("provider", given, providers,
                 {"Whose prices apply to disks and the load balancer, if no pool has a type.", "none"});
  prices.provider = given == 0 ? "" : providers[given];
  const Section pools = section.child("pools");
  for (const std::string& name : pools.keys()) {
    if (const auto machine = find_machine(pools.child(name).peek("type")); machine && !machine->is_managed())
      prices.provider = machine->provider;
  }
  section.custom("region", Parameter::Kind::text, {"For prices; us-east-1, us-central1 or eastus if absent."},
                 [&](const io::Node& node) {
                   if (const Names regions = priced_regions(prices.provider); regions.size() > 1)
                     index_of(node.text, regions);
                   prices.region = node.text;
                 });
}

void declare_infra(Section& section, ClusterConfig& config, bool is_a_pool) {
  section.field("count", config.infra_nodes, {"How many. None if a pool is named infra.", "0", assumed, {.most = 100}});
  Machine usual{.cpu = {4}, .memory = sim::gibibytes(24)};
  declare_type(section, "usual_type", usual, "The machine if none is given; else 4 CPUs and 24Gi, unpriced.");
  declare(section, config.infra, &usual);
  if (is_a_pool) config.infra_nodes = 0;
}

}  // namespace

void declare(Section& section, ClusterConfig& config, const std::vector<ImageConfig>& images) {
  const auto part = [&](const char* key, const char* help, auto& target) {
    section.section(key, help, [&](Section& inner) { declare(inner, target); });
  };
  size_t preset = 0;
  section.choice("preset", preset, Layers::presets("cluster"),
                 {"The distribution whose defaults apply.", "kubernetes"});
  section.field("fee", config.fee,
                {"The provider's charge for the cluster, an hour.", "0", assumed, {.unit = Unit::dollars}});
  declare_provider(section, config.prices);
  section.field("load_balancers", config.load_balancers, {"That the cluster pays for.", "1", assumed, {.most = 1000}});
  section.section("infra",
                  "OpenShift's nodes for monitoring, ingress and the registry. They are paid for, and not simulated.",
                  [&](Section& infra) { declare_infra(infra, config, section.child("pools").has("infra")); });
  part("control_plane", "The nodes that run the API server, etcd and the controllers.", config.control_plane);
  part("controller_manager", "kube-controller-manager's StatefulSet controller.", config.controller_manager);
  part("scheduler", "kube-scheduler.", config.scheduler);
  part("kubelet", "The kubelet and the container runtime.", config.kubelet);
  part("nodes", "What all worker nodes have in common.", config.nodes);
  part("pulls", "The path of an image from the registry to a node's disk.", config.pulls);

  part("quota", "The cloud account's limits on worker machines, over all pools.", config.quota);
  config.prices.price(config.control_plane.machine);
  config.prices.price(config.infra);
  config.zones = {"a", "b", "c"};
  bool zones_named = section.field("zones", config.zones,
                                   {"The zones that nodes are spread over. Naming zones, here or in a pool, ties each "
                                    "user to the zone of their disk. Otherwise there are a, b and c, for events."});
  if (section.sound() &&
      (config.zones.empty() || std::set(config.zones.begin(), config.zones.end()).size() < config.zones.size()))
    section.reject("zones", "needs at least one zone, and each only once");
  section.section("volumes", "Storage for users' homes.",
                  [&](Section& volumes) { declare(volumes, config.volumes, config.zones); });
  PoolContext context{config.nodes, config.zones, images, config.prices, config.pulls.pre_puller};
  section.collection("pools", "Groups of identical worker nodes, by name.", config.pools,
                     [&](Section& entry, PoolConfig& pool) {
                       declare(entry, pool, context);
                       zones_named |= entry.has("zones");
                     });
  if (!section.child("volumes").has("spans_zones"))
    config.volumes.spans_zones = std::ranges::all_of(config.pools, &PoolConfig::owned) && zones_named;
  config.volumes.ties_users = !config.volumes.spans_zones && (zones_named || !config.volumes.zones.empty());
  if (section.keys("pools").empty()) {
    section.reject("pools", "is missing; add one such as notebooks: {type: m6i.2xlarge, min: 1, max: 50}");
  }
}

// Disks were made where nodes were, so each zone has its part of the seats that the pools can have.
std::optional<size_t> zone_of_disk(const ClusterConfig& cluster, const PodSpec& spec, uint32_t index, uint32_t count) {
  if (spec.requests[Resource::volumes] == 0) return std::nullopt;
  std::vector<double> weights(cluster.zones.size());
  for (const size_t zone : cluster.volumes.zones) weights[zone] = 1;
  for (size_t pool = 0; cluster.volumes.zones.empty() && pool < cluster.pools.size(); ++pool) {
    const PoolConfig& config = cluster.pools[pool];
    if (!cluster.holds(pool, spec)) continue;
    const size_t zones = config.zones.size();
    for (size_t i = 0; i < zones; ++i) {
      const size_t nodes = (config.most + zones - 1 - i) / zones;
      weights[config.zones[i]] += static_cast<double>(nodes * seats_in(config.room(), spec.requests).count);
    }
  }
  // Steps of about the golden ratio visit every place once, and keep neighbours in a class apart.
  auto step = static_cast<uint64_t>(count / std::numbers::phi);
  while (std::gcd(step, uint64_t{count}) != 1) ++step;
  double place =
      (static_cast<double>(index * step % count) + 0.5) / count * std::reduce(weights.begin(), weights.end());
  for (size_t zone = 0; zone < weights.size(); ++zone) {
    place -= weights[zone];
    if (place < 0) return zone;
  }
  return std::nullopt;
}

}  // namespace models
