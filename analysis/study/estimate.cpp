#include "analysis/study/estimate.hpp"

#include <fmt/core.h>

namespace analysis {
namespace {

using Column = std::vector<std::optional<double>> Replication::*;

Estimate estimate_one(const Study& study, size_t index, const std::vector<Replication>& runs, Column column,
                      double coverage = 0.9) {
  const Metric& metric = study.metrics[index];
  std::vector<double> values;
  for (const Replication& run : runs) {
    if (const auto value = (run.*column)[index]) values.push_back(*value);
  }
  if (values.empty()) return {metric.name, metric.unit, std::nullopt, metric.unknown_because};
  Interval interval = predict_next(values, coverage);
  // Times vary by factors and are skewed to the right, so their interval is taken on the logarithms.
  if (metric.unit == models::Unit::seconds && interval.low < interval.value && std::isfinite(interval.value) &&
      std::ranges::min(values) > 0) {
    std::ranges::transform(values, values.begin(), [](double value) { return std::log(value); });
    const Interval of_logs = predict_next(values, coverage);
    interval = {interval.value, std::min(std::exp(of_logs.low), interval.value), std::exp(of_logs.high)};
  }
  interval.low = std::max(interval.low, 0.0);
  interval.high = std::max(std::min(interval.high, metric.ceiling), interval.value);
  return {metric.name, metric.unit, interval, "", static_cast<int>(values.size())};
}

}  // namespace

std::string Estimate::text() const { return interval ? show_value(interval->value, unit) : "unknown"; }

std::string Estimate::range_text() const {
  if (!interval) return unknown_because;
  const bool whole = unit == models::Unit::count;
  const std::string low = show_value(whole ? std::floor(interval->low) : interval->low, unit);
  const std::string high = show_value(whole ? std::ceil(interval->high) : interval->high, unit);
  if (low == high) return "";
  const size_t space = low.find(' ');
  const bool same_unit = space != std::string::npos && high.ends_with(low.substr(space));
  return fmt::format("{} to {}", same_unit ? low.substr(0, space) : low, high);
}

const Estimate& Estimates::operator[](std::string_view name) const {
  const Estimate& found = or_unknown(name);
  if (found.name.empty() && !from_file) throw std::logic_error(fmt::format("there is no metric {}", name));
  return found;
}

const Estimate& Estimates::or_unknown(std::string_view name) const {
  static const Estimate unknown{.unknown_because = "not measured"};
  const auto found = std::ranges::find(all, name, &Estimate::name);
  return found == all.end() ? unknown : *found;
}

Estimates estimate(const Study& study, const std::vector<Replication>& runs) {
  Estimates estimates;
  for (size_t i = 0; i < study.metrics.size(); ++i)
    estimates.all.push_back(estimate_one(study, i, runs, &Replication::values));
  return estimates;
}

Verdict judge(const Study& study, const Objective& objective, const std::vector<Replication>& runs, double coverage) {
  const Estimate judged =
      estimate_one(study, study.metric_index(objective.metric), runs, &Replication::judged, coverage);
  return {objective, judged, judged.interval && objective.allows(objective.unfavourable(*judged.interval))};
}

std::vector<Verdict> judge(const Study& study, const std::vector<Replication>& runs, double coverage) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(study.objectives.size());
  for (const Objective& objective : study.objectives) verdicts.push_back(judge(study, objective, runs, coverage));
  return verdicts;
}

}  // namespace analysis
