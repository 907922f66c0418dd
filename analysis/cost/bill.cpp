#include "analysis/cost/bill.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using Amount = Bill::Amount;
using models::NodeUse;
using models::Usage;

Amount at_price(std::optional<double> price, const std::string& key) {
  return price ? Amount{*price} : Amount{0, {key}};
}

// An hour of it.
Amount machine_price(const models::PriceList& prices, const models::Machine& machine, std::optional<double> price,
                     const std::string& key) {
  Amount amount = at_price(price, key);
  if (prices.borrows_prices(machine))
    amount.missing.insert(fmt::format("cost.prices for {} in {}", machine.type, prices.region));
  return amount;
}

// Node-hours beyond the first `nodes` nodes.
double hours_above(const Usage::Pool& usage, int nodes) {
  double hours = 0;
  for (int count = nodes + 1; count < std::ssize(usage.hours_with); ++count)
    hours += (count - nodes) * usage.hours_with[count];
  return hours;
}

double node_hours(const Usage::Pool& usage) { return hours_above(usage, 0) + usage.spot_hours; }

double sum_of(const std::vector<double>& values) { return std::reduce(values.begin(), values.end()); }

Bill::Cause cause_of(NodeUse use) {
  switch (use) {
    case NodeUse::working:
    case NodeUse::workloads:
      return Bill::Cause::working;
    case NodeUse::placeholders:
    case NodeUse::pre_warmed:
    case NodeUse::booting:
      return Bill::Cause::warm_up;
    case NodeUse::platform:
      return Bill::Cause::fixed;
    default:
      return Bill::Cause::idle;
  }
}

double boot_disk_price(const models::PriceList& prices, const models::Machine& machine, sim::Bytes size) {
  return machine.local_boot || machine.is_managed() ? 0 : prices.storage("boot_disk", size).value_or(0);
}

}  // namespace

Amount& Amount::operator+=(const Amount& other) {
  priced += other.priced;
  missing.insert(other.missing.begin(), other.missing.end());
  return *this;
}

std::string Amount::unknown_because() const {
  return fmt::format("a price is missing; set {}", fmt::join(missing, ", "));
}

Bill::Bill(const models::Scenario& scenario, Usage usage) : groups(scenario.groups.size(), std::vector<Amount>(1)) {
  const models::ClusterConfig& cluster = scenario.cluster;
  const models::PriceList& prices = cluster.prices;
  usage.pools.resize(cluster.pools.size());
  const std::vector<Amount> licences = add_subscriptions(scenario, usage);
  for (size_t pool = 0; pool < cluster.pools.size(); ++pool) add_pool(scenario, pool, usage, licences[pool]);

  const auto add_machines = [&](const models::Machine& machine, int count, const char* key) {
    if (count == 0) return;
    Amount amount = machine_price(prices, machine, machine.prices.on_demand, key);
    amount.priced *= count * usage.hours;
    add_fixed(Item::control_plane, amount);
    add_fixed(Item::boot_disks,
              {boot_disk_price(prices, machine, cluster.nodes.disk_of(machine)) * count * usage.hours});
  };
  add_machines(cluster.control_plane.machine, cluster.control_plane.count, "cluster.control_plane.price");
  add_machines(cluster.infra, cluster.infra_nodes, "cluster.infra.price");
  add_fixed(Item::load_balancers, {prices.load_balancer().value_or(0) * cluster.load_balancers * usage.hours});
  add_fixed(Item::cluster_fee, {cluster.fee * usage.hours});
  add_homes(scenario, usage.hours);
  for (const Amount& item : items) total += item;
}

void Bill::add_fixed(Item item, const Amount& amount) {
  items[static_cast<size_t>(item)] += amount;
  causes[static_cast<size_t>(Cause::fixed)] += amount;
  outside_pools += amount;
  shared += amount;
}

// Returns what falls on each pool.
std::vector<Amount> Bill::add_subscriptions(const models::Scenario& scenario, const Usage& usage) {
  using Counts = models::Subscription::Counts;
  const std::vector<models::PoolConfig>& configs = scenario.cluster.pools;
  const models::Capacity capacity(scenario);
  std::vector<Amount> by_pool(configs.size());
  for (const models::Subscription& subscription : scenario.subscriptions) {
    std::vector<double> on_node(configs.size());
    double at_peak = 0;
    for (size_t pool = 0; pool < configs.size(); ++pool) {
      const bool counts = subscription.pools.empty() ? capacity.holds_users(pool) || capacity.workloads_in(pool) > 0
                                                     : std::ranges::count(subscription.pools, pool) > 0;
      const models::Machine& machine = configs[pool].machine;
      const double units = subscription.counts == Counts::cores  ? machine.cpu.value
                           : subscription.counts == Counts::gpus ? machine.gpus
                                                                 : 1;
      on_node[pool] = counts ? units / subscription.each : 0;
      at_peak += on_node[pool] * usage.pools[pool].peak;
    }
    const double bought = subscriptions.emplace_back(static_cast<int>(std::ceil(at_peak - 1e-9)));
    const Amount yearly =
        at_price(subscription.yearly_price, fmt::format("subscriptions.{}.yearly_price", subscription.name));
    for (size_t pool = 0; pool < configs.size() && at_peak > 0; ++pool) {
      const double years = sim::hours(usage.hours) / models::one_month / 12;
      by_pool[pool] += subscription.hourly_price
                           ? Amount{*subscription.hourly_price * on_node[pool] * node_hours(usage.pools[pool])}
                           : yearly * (years * bought * on_node[pool] * usage.pools[pool].peak / at_peak);
    }
  }
  return by_pool;
}

void Bill::add_pool(const models::Scenario& scenario, size_t index, const Usage& usage, Amount licences) {
  const models::PoolConfig& config = scenario.cluster.pools[index];
  const models::PriceList& prices = scenario.cluster.prices;
  const models::Machine& machine = config.machine;
  const Usage::Pool& used = usage.pools[index];
  const auto price = [&](std::optional<double> value, const char* key) {
    return machine_price(prices, machine, value, fmt::format("cluster.pools.{}.{}", config.name, key));
  };
  const auto committing = [&](int nodes) {
    Amount amount = price(machine.prices.on_demand, "price") * hours_above(used, nodes);
    return amount += price(prices.committed(machine), "committed_price") * (nodes * usage.hours);
  };
  Amount machines = committing(config.committed);
  machines += price(machine.prices.spot, "spot_price") * used.spot_hours;

  const Amount disks{boot_disk_price(prices, machine, config.disk) * node_hours(used)};
  items[static_cast<size_t>(machine.gpus > 0 ? Item::gpu_machines : Item::machines)] += machines;
  items[static_cast<size_t>(Item::boot_disks)] += disks;
  items[static_cast<size_t>(Item::subscriptions)] += licences;

  Pool& pool = pools.emplace_back(Pool{std::move(licences), node_hours(used)});
  (pool.amount += machines) += disks;
  if (machine.prices.on_demand && prices.committed(machine)) {
    int nodes = 0;
    while (nodes < used.peak && committing(nodes + 1).priced < committing(nodes).priced) ++nodes;
    pool.worth_committing = nodes;
    pool.commitment_saves = committing(0).priced - committing(nodes).priced;
  }

  const double sampled = sum_of(used.uses);
  for (size_t use = 0; use < used.uses.size() && sampled > 0; ++use)
    causes[static_cast<size_t>(cause_of(static_cast<NodeUse>(use)))] += pool.amount * (used.uses[use] / sampled);
  if (sampled == 0) causes[static_cast<size_t>(Cause::idle)] += pool.amount;

  // Those who use a pool bear its empty room too, in proportion to what they take.
  double held = 0;
  for (const std::vector<double>& group : used.held) held += sum_of(group);
  const auto hours_of = [&](NodeUse use) { return sampled > 0 ? used.uses[static_cast<size_t>(use)] : 0; };
  const double others = hours_of(NodeUse::workloads);
  const double notebooks =
      hours_of(NodeUse::working) + hours_of(NodeUse::idle_notebooks) + hours_of(NodeUse::abandoned);
  const double users_share = held > 0 ? (others > 0 ? notebooks / (notebooks + others) : 1) : 0;
  shared += pool.amount * (1 - users_share);
  for (size_t group = 0; group < used.held.size() && held > 0; ++group) {
    groups[group].resize(std::max(groups[group].size(), used.held[group].size()));
    for (size_t meeting = 0; meeting < used.held[group].size(); ++meeting)
      groups[group][meeting] += pool.amount * (users_share * used.held[group][meeting] / held);
  }
}

void Bill::add_homes(const models::Scenario& scenario, double hours) {
  using Home = models::NotebookPodConfig::Home;
  constexpr sim::Bytes shared_each = sim::gibibytes(2);
  const models::VolumeConfig& volumes = scenario.cluster.volumes;
  const auto homes_of = [](const models::GroupConfig& group) { return group.namespace_of ? 0 : group.count; };
  int people = 0;
  for (const models::GroupConfig& group : scenario.groups) people += homes_of(group);
  const Home home = scenario.platform.pod.home;
  if (home == Home::none || people == 0) return;
  const models::PriceList& prices = scenario.cluster.prices;
  const double each =
      home == Home::volume
          ? prices.storage("home_volume", volumes.size).value_or(0)
          : prices.storage("shared_storage", volumes.shared_size.value_or(shared_each * people)).value_or(0) / people;
  const Amount all{each * people * hours};
  items[static_cast<size_t>(Item::homes)] += all;
  causes[static_cast<size_t>(Cause::fixed)] += all;
  outside_pools += all;
  for (size_t group = 0; group < groups.size(); ++group) {
    // A timetable's classes share their group's homes by their sizes.
    const auto* timetable = scenario.groups[group].arrival.as<models::arrival::Timetable>();
    std::vector<double> weights{timetable == nullptr ? 1.0 : 0.0};
    for (size_t i = 0; timetable != nullptr && i < timetable->classes.size(); ++i) {
      const auto& entry = timetable->classes[i];
      const auto same_people =
          std::ranges::count(timetable->classes, entry.first, &models::arrival::Timetable::Class::first);
      const size_t meetings = entry.moment.times().size();
      for (size_t meeting = 0; meeting < meetings; ++meeting)
        models::sum_at(weights, entry.first_meeting + 1 + meeting) +=
            entry.part / static_cast<double>(same_people * meetings);
    }
    groups[group].resize(std::max(groups[group].size(), weights.size()));
    for (size_t meeting = 0; meeting < weights.size(); ++meeting)
      groups[group][meeting] += all * (weights[meeting] / sum_of(weights) * homes_of(scenario.groups[group]) / people);
  }
}

Amount Bill::of(size_t group, const std::vector<int>& meetings) const {
  Amount amount;
  for (int meeting = -1; const Amount& part : groups[group]) {
    if (meetings.empty() || std::ranges::count(meetings, meeting) > 0) amount += part;
    ++meeting;
  }
  return amount;
}

}  // namespace analysis
