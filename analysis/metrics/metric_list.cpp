#include <algorithm>

#include <fmt/core.h>

#include "analysis/metrics/metrics.hpp"
#include "analysis/metrics/statistics.hpp"

namespace analysis {

Metric& MetricList::add(std::string name, models::Unit unit, std::string help, Value value,
                        std::string unknown_because) {
  return metrics.emplace_back(Metric{std::move(name), unit, std::move(help), std::move(unknown_because), value, value});
}

void MetricList::add_times(const std::string& name, const char* help, std::vector<double> times,
                           const char* unknown_because, const std::string& failures) {
  std::ranges::sort(times);
  const std::span<const double> succeeded(times.begin(), std::ranges::lower_bound(times, INFINITY));
  const auto statistic = [&](const std::string& suffix, const auto& compute) {
    Metric& metric = add(name + '.' + suffix, models::Unit::seconds, help, std::nullopt, unknown_because);
    metric.failures = failures;
    if (!succeeded.empty()) metric.value = compute(succeeded);
    if (!times.empty()) metric.judged = compute(times);
  };
  statistic("mean", mean_of);
  for (const int percent : {50, 75, 90, 95, 99, 100}) {
    statistic(percent == 100 ? "max" : fmt::format("p{}", percent),
              [&](std::span<const double> sorted) { return percentile(sorted, percent / 100.0); });
  }
}

}  // namespace analysis
