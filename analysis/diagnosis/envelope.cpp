#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using models::Unit;

std::string number_text(double value) { return show_value(value, Unit::number); }

// A group's busiest stretch of arrivals.
struct GroupRush {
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

GroupRush rush_of(const models::GroupConfig& group) {
  const models::Rush busiest = group.arrival.busiest(group.count);
  const double most = group.arrival.as<models::arrival::Daily>() != nullptr ? group.count : busiest.arrivals;
  GroupRush rush{busiest.arrivals * group.sessions, busiest.window, group.session.mean(), most * group.sessions};
  if (const auto* trace = group.arrival.as<models::arrival::Trace>()) {
    sim::Duration total;
    for (const models::Arrival& row : *trace->rows) total += row.session.value_or(rush.session);
    rush.session = total * (1 / static_cast<double>(trace->rows->size()));
  }
  return rush;
}

EnvelopeSum notebooks_at_once(const models::Scenario& scenario) {
  EnvelopeSum sum{.question = "Notebooks at once", .metric = "users.peak_concurrent"};
  std::vector<std::string> terms;
  bool abandoned = false;
  for (const models::GroupConfig& group : scenario.groups) {
    const GroupRush rush = rush_of(group);
    sum.answer += rush.at_once();
    abandoned |= group.abandon > 0;
    terms.push_back(rush.at_once() >= rush.most
                        ? fmt::format("all {:.0f} of {}", rush.most, group.name)
                        : fmt::format("{} of {} a minute × {}",
                                      number_text(rush.users * (sim::seconds(60) / rush.window)), group.name,
                                      models::show_time(rush.session.value)));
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
  const models::Capacity capacity(scenario);
  for (const models::Capacity::Notebook& notebook : capacity.notebooks()) {
    const auto pool = capacity.home_of(notebook.profile->spec);
    if (!pool || !capacity.seats(*pool)) continue;
    const GroupRush rush = rush_of(*notebook.group);
    const models::Machine& machine = pools[*pool].machine;
    const double notebooks = notebook.share * rush.at_once();
    demand[*pool].notebooks += notebooks;
    demand[*pool].machines += notebooks * notebook.footprint.largest_share_of(
                                              models::Resources::of(machine.cpu, machine.memory, machine.gpus));
    demand[*pool].during_boot += std::min(notebooks, notebook.share * rush.arriving_in(pools[*pool].boot_time.mean()));
  }
  return demand;
}

EnvelopeSum nodes_in(const models::Scenario& scenario, size_t index, const Demand& demand) {
  const models::PoolConfig& pool = scenario.cluster.pools[index];
  const double nodes = std::ceil(demand.machines - 1e-9);
  const models::Seats seats = *models::Capacity(scenario).seats(index);
  std::string gap = fmt::format("After reservations and system pods a node seats {} of the largest notebooks ({}).",
                                seats.count, name_of(seats.limit));
  if (nodes < pool.min) gap += fmt::format(" The pool's minimum is {}.", pool.min);
  if (nodes > pool.max) gap += fmt::format(" The pool stops at {}.", pool.max);
  if (std::ranges::any_of(scenario.autoscaling.placeholders,
                          [&](const auto& p) { return p.spec.allowed_pools[index]; }))
    gap += " Placeholders take room.";
  if (scenario.platform.pods_per_user > 0) gap += " So do the pods that every registered user has.";
  return {"Nodes in pool " + pool.name,
          fmt::format("{} notebooks ÷ {} a node ({})", number_text(demand.notebooks),
                      number_text(demand.notebooks / demand.machines),
                      models::show_machine(pool.machine.cpu.value, pool.machine.memory.value)),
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
                                models::show_time(pool.boot_time.mean().value), pool.name));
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
  const std::vector<Demand> demand = demand_by_pool(scenario);
  for (size_t i = 0; i < demand.size(); ++i) {
    if (demand[i].machines > 0) sums.push_back(nodes_in(scenario, i, demand[i]));
  }
  if (const auto waiting = waiting_for_nodes(scenario, demand)) sums.push_back(*waiting);
  return sums;
}

}  // namespace analysis
