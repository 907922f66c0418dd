#include "analysis/diagnosis/envelope.hpp"

#include <numeric>

#include <fmt/format.h>

namespace analysis {
namespace {

using models::Unit;

std::string time_text(sim::Duration time) { return show_value(time.value, Unit::seconds); }
std::string number_text(double value) { return show_value(value, Unit::number); }

// A group's busiest stretch of arrivals.
struct Rush {
  double users;
  sim::Duration window;
  sim::Duration session;
  double most;  // who could be there together

  // How many come in this time, while the rush lasts.
  double arriving_in(sim::Duration time) const {
    return window.value > 0 ? std::min(most, users * (time / window)) : most;
  }
  // Little's law.
  double at_once() const { return arriving_in(session); }
};

Rush rush_of(const models::GroupConfig& group) {
  const models::ArrivalConfig& arrival = group.arrival;
  const double count = group.count;
  Rush rush{count, arrival.within.value_or(sim::Duration{}), group.session.mean(), count};
  if (const auto gap = arrival.every ? arrival.every : arrival.poisson) rush.window = *gap * count;
  if (!arrival.timetable.empty()) {
    const auto largest = std::ranges::max_element(arrival.timetable, {}, &models::ArrivalConfig::Class::share);
    rush.users = rush.most = count * largest->share;
    rush.window = largest->within;
  }
  if (const auto& daily = arrival.daily) {
    const double busiest = std::ranges::max(daily->hours) / std::reduce(daily->hours.begin(), daily->hours.end());
    rush.users = count * daily->visits * busiest;
    rush.window = sim::hours(1);
  }
  if (arrival.trace && !arrival.trace->empty()) {
    const auto [first, last] = std::ranges::minmax(*arrival.trace, {}, [](const auto& row) { return row.at.value; });
    rush.window = last.at - first.at;
    sim::Duration total;
    for (const models::Arrival& row : *arrival.trace) total += row.session.value_or(rush.session);
    rush.session = total * (1 / static_cast<double>(arrival.trace->size()));
  }
  rush.users *= group.sessions;
  rush.most *= group.sessions;
  return rush;
}

EnvelopeSum notebooks_at_once(const models::Scenario& scenario) {
  EnvelopeSum sum{.question = "Notebooks at once", .metric = "users.peak_concurrent"};
  std::vector<std::string> terms;
  bool abandoned = false;
  for (const models::GroupConfig& group : scenario.groups) {
    const Rush rush = rush_of(group);
    sum.answer += rush.at_once();
    abandoned |= group.abandon > 0;
    terms.push_back(rush.at_once() >= rush.most
                        ? fmt::format("all {:.0f} of {}", rush.most, group.name)
                        : fmt::format("{} of {} a minute × {}",
                                      number_text(rush.users * (sim::seconds(60) / rush.window)), group.name,
                                      time_text(rush.session)));
  }
  sum.working = fmt::to_string(fmt::join(terms, " + "));
  sum.gap = "Arrivals and sessions vary, and some users may never get in.";
  if (scenario.groups.size() > 1) sum.gap += " Groups need not peak together.";
  if (scenario.platform.culler.suspends) sum.gap += " Suspended sessions are not running.";
  if (abandoned) sum.gap += " Abandoned servers run until they are culled.";
  return sum;
}

// The notebooks that look to one pool first.
struct Demand {
  double notebooks = 0;
  double machines = 0;  // of the advertised size, by the resource that they need most of
  double during_boot = 0;
};

std::vector<Demand> demand_by_pool(const models::Scenario& scenario) {
  const std::vector<models::PoolConfig>& pools = scenario.cluster.pools;
  std::vector<Demand> demand(pools.size());
  for (const models::GroupConfig& group : scenario.groups) {
    const Rush rush = rush_of(group);
    double weights = 0;
    for (const models::ProfileConfig& profile : group.profiles) weights += profile.weight;
    for (const models::ProfileConfig& profile : group.profiles) {
      for (size_t i = 0; i < pools.size(); ++i) {
        const models::Resources& requests = profile.spec.requests;
        if (!profile.spec.allowed_pools[i] || pools[i].max == 0 || !requests.fits_in(pools[i].room())) continue;
        const models::Machine& machine = pools[i].machine;
        const double share = profile.weight / weights;
        demand[i].notebooks += share * rush.at_once();
        demand[i].machines +=
            share * rush.at_once() *
            requests.largest_share_of(models::Resources::of(machine.cpu, machine.memory, machine.gpus));
        demand[i].during_boot += share * std::min(rush.at_once(), rush.arriving_in(pools[i].boot_time.mean()));
        break;
      }
    }
  }
  return demand;
}

EnvelopeSum nodes_in(const models::Scenario& scenario, size_t index, const Demand& demand) {
  const models::PoolConfig& pool = scenario.cluster.pools[index];
  const double nodes = std::ceil(demand.machines - 1e-9);
  const models::Seats seats = *scenario.seats(index);
  std::string gap = fmt::format("After reservations and system pods a node seats {} of the largest notebooks ({}).",
                                seats.count, name_of(seats.limit));
  if (nodes < pool.min) gap += fmt::format(" The pool's minimum is {}.", pool.min);
  if (nodes > pool.max) gap += fmt::format(" The pool stops at {}.", pool.max);
  if (std::ranges::any_of(scenario.autoscaling.placeholders,
                          [&](const auto& p) { return p.spec.allowed_pools[index]; }))
    gap += " Placeholders take room.";
  if (scenario.platform.pods_per_user > 0) gap += " So do the pods that every registered user has.";
  return {"Nodes in pool " + pool.name,
          fmt::format("{} notebooks ÷ {} a node ({:g} vCPUs, {})", number_text(demand.notebooks),
                      number_text(demand.notebooks / demand.machines), pool.machine.cpu.value,
                      show_value(pool.machine.memory.value, Unit::bytes)),
          nodes, fmt::format("pools.{}.nodes.peak", pool.name), gap};
}

// 2i2c's rule for placeholders: as many spare seats as users come while a node boots.
std::optional<EnvelopeSum> waiting_for_nodes(const models::Scenario& scenario, const std::vector<Demand>& demand) {
  EnvelopeSum sum{.question = "Waiting for a node", .metric = "pods.unschedulable.peak"};
  std::vector<std::string> terms;
  for (size_t i = 0; i < demand.size(); ++i) {
    const models::PoolConfig& pool = scenario.cluster.pools[i];
    if (pool.max == pool.min || demand[i].during_boot < 0.5) continue;
    sum.answer += demand[i].during_boot;
    terms.push_back(fmt::format("{:.0f} who come during a boot of {} in pool {}", demand[i].during_boot,
                                time_text(pool.boot_time.mean()), pool.name));
  }
  if (terms.empty()) return std::nullopt;
  sum.working = fmt::to_string(fmt::join(terms, " + "));
  sum.gap =
      "The sum is the usual rule for spare seats. Free seats, placeholders and the spawn limit shorten the "
      "queue; the autoscaler's delay and a full pool lengthen it.";
  return sum;
}

}  // namespace

std::vector<EnvelopeSum> envelope_sums(const models::Scenario& scenario) {
  std::vector<EnvelopeSum> sums{notebooks_at_once(scenario)};
  if (!scenario.cluster.hosts.reserves()) return sums;
  const std::vector<Demand> demand = demand_by_pool(scenario);
  for (size_t i = 0; i < demand.size(); ++i) {
    if (demand[i].machines > 0) sums.push_back(nodes_in(scenario, i, demand[i]));
  }
  if (const auto waiting = waiting_for_nodes(scenario, demand)) sums.push_back(*waiting);
  return sums;
}

}  // namespace analysis
