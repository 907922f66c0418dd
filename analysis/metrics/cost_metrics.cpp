#include <fmt/format.h>

#include "analysis/metrics/metrics.hpp"
#include "analysis/metrics/recorder.hpp"

namespace analysis {
namespace {

// An hour with a node in every pool, which shows before any run what prices could be missing.
models::Usage possible_usage(const models::Scenario& scenario) {
  models::Usage usage{1};
  for (const models::PoolConfig& config : scenario.cluster.pools) {
    models::Usage::Pool& pool = usage.pools.emplace_back();
    if (config.most == 0) continue;
    pool = {{0, config.spot.share < 1 ? 1.0 : 0}, config.spot.share, 1};
  }
  return usage;
}

}  // namespace

void add_amount(MetricList& list, std::string name, std::string help, const Bill::Amount& amount, bool simulated) {
  const bool priced = amount.missing.empty();
  list.add(std::move(name), models::Unit::dollars, std::move(help), simulated ? amount.value() : std::nullopt,
           priced ? "part of it has no price" : amount.unknown_because())
      .spending = true;
}

void measure_cost(const Recorder& run, MetricList& list) {
  using Item = Bill::Item;
  const models::Scenario& scenario = run.scenario;
  const size_t first = list.metrics.size();
  const Bill own(scenario, run.usage.pools.empty() ? possible_usage(scenario) : run.usage);
  const auto both = [](Bill::Amount a, const Bill::Amount& b) { return a += b; };
  add_amount(list, "cost.workers", "Worker machines and their GPUs, over the run.",
             both(own[Item::machines], own[Item::gpu_machines]));
  add_amount(list, "cost.control_plane", "Control-plane and infra machines and the cluster fee, over the run.",
             both(own[Item::control_plane], own[Item::cluster_fee]));
  add_amount(list, "cost.total", "Every item of the bill, over the run.", own.total);
  const int users = scenario.registered_users();
  add_amount(list, "cost.per_user", "cost.total for each registered user.", own.total * (users > 0 ? 1.0 / users : 1));
  if (users == 0)
    list.metrics.back() = {"cost.per_user", models::Unit::dollars, list.metrics.back().help, "there are no users"};

  const Bill& month = run.month ? *run.month : own;
  const auto add = [&](std::string name, const char* help, const Bill::Amount& amount) {
    add_amount(list, std::move(name), help, amount, run.month.has_value());
  };
  const auto count = [&](std::string name, const char* help, std::optional<int> value, const char* reason) {
    list.add(std::move(name), models::Unit::count, help, run.month ? std::optional<double>(value) : std::nullopt,
             reason);
  };
  const size_t first_monthly = list.metrics.size();
  add("cost.monthly", "The bill for 730 hours, once the cluster has settled.", month.total);
  add("cost.monthly.at_least", "The part of it that has a price.", {month.total.priced});
  for (size_t i = 0; i < month.items.size(); ++i)
    add(fmt::format("cost.monthly.{}", Bill::item_names[i]), "Its items.", month.items[i]);
  for (size_t i = 0; i < month.causes.size(); ++i)
    add(fmt::format("cost.monthly.{}", Bill::cause_names[i]), "Its causes.", month.causes[i]);
  add("cost.monthly.outside_pools", "What no pool's cost.monthly holds.", month.outside_pools);
  add("cost.monthly.shared", "What no group's cost.monthly holds.", month.shared);
  for (size_t i = 0; i < month.pools.size(); ++i) {
    const Bill::Pool& pool = month.pools[i];
    const std::string prefix = "pools." + scenario.cluster.pools[i].name;
    add(prefix + ".cost.monthly", "Its machines, their boot disks and their subscriptions.", pool.amount);
    count(prefix + ".worth_committing", "The committed nodes that make its month cheapest.", pool.worth_committing,
          "it has no committed price");
    add(prefix + ".commitment_saves", "What they save a month, against none.", {pool.commitment_saves});
  }
  for (size_t i = 0; i < month.subscriptions.size(); ++i)
    count("subscriptions." + scenario.subscriptions[i].name + ".count", "Those that the month's peak needs.",
          month.subscriptions[i], "the month was not simulated");
  for (size_t i = first; i < list.metrics.size(); ++i) {
    list.metrics[i].spending = true;
    list.metrics[i].monthly = i >= first_monthly;
  }
}

}  // namespace analysis
