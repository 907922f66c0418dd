#include "analysis/cost/month.hpp"

#include "analysis/run/result.hpp"

namespace analysis {

std::optional<Rates> rates_of(const Result& result) {
  if (!result.metrics["cost.total"].interval) return std::nullopt;
  const double fixed = result.fee + result.control_plane.price.value_or(0) * result.control_plane.max;
  Rates rates{fixed, fixed, fixed};
  for (const MachineFacts& pool : result.pools) {
    const double price = pool.price.value_or(0);  // cost.total is known, so only an empty pool can lack one
    const auto peak = result.metrics.pool(pool.name)["nodes.peak"].interval;
    rates.least += price * pool.fewest;
    rates.peak += price * (peak ? std::ceil(peak->high) : pool.max);
    rates.most += price * pool.max;
  }
  return rates;
}

std::optional<Rates> rates_of(const Study& study, const Estimates& metrics) {
  Result result{.metrics = metrics};
  add_facts(study, result);
  return rates_of(result);
}

double runs_in_month(double hours, std::optional<double> given) {
  return std::min(given.value_or(covers_a_day(hours) ? INFINITY : working_days), hours_in_month / hours);
}

}  // namespace analysis
