#include "analysis/cost/month.hpp"
#include "analysis/sizing/candidate.hpp"
#include "analysis/sizing/space.hpp"

namespace analysis {
namespace {

using models::PoolConfig;

double hours(sim::Duration time) { return time / sim::hours(1); }

// With that many nodes in each pool.
template <class Nodes>
double hourly(const models::Scenario& scenario, const Nodes& nodes) {
  const models::ClusterConfig& cluster = scenario.cluster;
  double sum = cluster.fee + cluster.control_plane.count * ranking_price(cluster.control_plane.machine);
  for (const PoolConfig& pool : cluster.pools) sum += nodes(pool) * ranking_price(pool.machine);
  return sum;
}

double lead_cost(const models::Scenario& scenario, size_t pool) {
  const int nodes = nodes_at_start(scenario, pool);
  return nodes * ranking_price(scenario.cluster.pools[pool].machine) *
         hours(lead_before_run(scenario, lead_time(scenario, pool, nodes)));
}

}  // namespace

double ranking_cost(const Study& study, size_t pool, const Replication& run, sim::Duration span) {
  const auto value = [&](const std::string& metric) { return *run.values[study.metric_index(metric)]; };
  const double missing = hours(span - sim::seconds(value("run.length")));
  const auto mean_nodes = [&](const PoolConfig& config) {
    const double at_end = run.last_nodes[&config - study.scenario.cluster.pools.data()];
    return std::max(value("pools." + config.name + ".node_hours") + at_end * missing, 0.0) / hours(span);
  };
  return hourly(study.scenario, mean_nodes) * hours(span) + lead_cost(study.scenario, pool);
}

double least_cost(const models::Scenario& scenario, size_t pool, sim::Duration span) {
  const auto fewest = [](const PoolConfig& config) { return config.schedule.empty() ? config.min : 0; };
  return hourly(scenario, fewest) * hours(span) + lead_cost(scenario, pool);
}

DesignCost cost_of(const Trial& trial, size_t pool, sim::Duration span) {
  const Study& study = trial.study;
  const Estimates metrics = estimate(study, trial.runs);
  // Jobs and pipelines last longer on a small design than on the upper bound that set the span.
  if (!study.scenario.workloads.submissions().empty()) span = std::max(span, sim::seconds(metrics.value("run.length")));
  DesignCost cost{span.value, metrics["cost.total"]};
  cost.runs_per_month = runs_in_month(hours(span), study.sizing.runs_per_month);
  const auto rates = rates_of(study, metrics);
  if (!rates) return cost;
  std::vector<double> costs;
  costs.reserve(trial.runs.size());
  for (const Replication& run : trial.runs) costs.push_back(ranking_cost(study, pool, run, span));
  Interval total = predict_next(costs);
  total.low = std::min(std::max(total.low, least_cost(study.scenario, pool, span)), total.value);
  cost.total.interval = total;
  cost.lead = lead_cost(study.scenario, pool);
  cost.idle_hourly = rates->least;
  cost.peak_hourly = rates->peak;
  // The nodes of the pool's minimum are there anyway, and need no lead time.
  const int first = nodes_at_start(study.scenario, pool);
  const double standing_lead = first > 0 ? *cost.lead * study.scenario.cluster.pools[pool].min / first : 0;
  cost.monthly = rates->month(cost.runs_per_month, hours(span), total.value - standing_lead);
  return cost;
}

}  // namespace analysis
