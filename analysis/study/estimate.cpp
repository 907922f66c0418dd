#include "analysis/study/estimate.hpp"

#include <fmt/core.h>

namespace analysis {
namespace {

using ValueIn = std::function<std::optional<double>(const Replication&)>;

std::vector<double> values_in(const std::vector<Replication>& runs, const ValueIn& value_in) {
  std::vector<double> values;
  for (const Replication& run : runs) {
    if (const auto value = value_in(run)) values.push_back(*value);
  }
  return values;
}

Verdict verdict_on(const Metric& metric, const Objective& objective, const std::vector<Replication>& runs,
                   const ValueIn& value_in) {
  std::vector<double> values = values_in(runs, value_in);
  Verdict verdict{objective, {metric.name, metric.unit, std::nullopt, metric.unknown_because}};
  if (values.empty()) return verdict;
  Interval interval = predict_next(values);
  verdict.judged = {metric.name, metric.unit, interval, "", static_cast<int>(values.size())};
  verdict.met = objective.allows(objective.unfavourable(interval));
  verdict.runs_met =
      static_cast<int>(std::ranges::count_if(values, [&](double value) { return objective.allows(value); }));
  // The mean is infinite only if most runs are.
  const size_t all = values.size();
  if (2 * std::erase(values, INFINITY) < all) verdict.judged.interval->value = mean_of(values);
  return verdict;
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

Estimate estimate(const Metric& metric, const std::vector<Replication>& runs, const ValueIn& value_in) {
  const std::vector<double> values = values_in(runs, value_in);
  if (values.empty()) return {metric.name, metric.unit, std::nullopt, metric.unknown_because};
  Interval interval = predict_next(values);
  // A rare extreme can pull the mean outside the range, which then reaches to that extreme.
  if (interval.value > interval.high) interval.high = std::ranges::max(values);
  if (interval.value < interval.low) interval.low = std::ranges::min(values);
  return {metric.name, metric.unit, interval, "", static_cast<int>(values.size())};
}

Estimates estimate(const Study& study, const std::vector<Replication>& runs) {
  Estimates estimates;
  for (size_t i = 0; i < study.metrics.size(); ++i)
    estimates.all.push_back(estimate(study.metrics[i], runs, [i](const Replication& run) { return run.values[i]; }));
  return estimates;
}

Verdict judge(const Study& study, const Objective& objective, const std::vector<Replication>& runs) {
  const size_t index = study.metric_index(objective.metric);
  return verdict_on(study.metrics[index], objective, runs, [&](const Replication& run) { return run.judged[index]; });
}

std::vector<Verdict> judge(const Study& study, const std::vector<Replication>& runs) {
  std::vector<Verdict> verdicts;
  for (const Objective& objective : study.objectives) {
    const size_t index = verdicts.size();
    const Metric& metric = study.metrics[study.metric_index(objective.metric)];
    Verdict& verdict = verdicts.emplace_back(
        verdict_on(metric, objective, runs, [&](const Replication& run) { return run.objectives[index]; }));
    for (size_t i = 0; !verdict.met && study.cohorts.size() > 1 && i < objective.cohorts.size(); ++i) {
      const Cohort& cohort = study.cohorts[objective.cohorts[i]];
      const auto has_classes = [&](const Cohort& other) {
        return other.group == cohort.group && other.kind == Cohort::Kind::meeting;
      };
      if (cohort.kind != Cohort::Kind::meeting && std::ranges::any_of(study.cohorts, has_classes)) continue;
      Verdict own =
          verdict_on(metric, objective, runs, [&](const Replication& run) { return run.by_cohort[index][i]; });
      own.judged.name = cohort.name;
      // Where only their sum is too high, all who add to it are named.
      const bool adds = objective.unit == models::Unit::count && own.judged.interval && own.judged.interval->value > 0;
      if (adds || (own.judged.interval && own.runs_met < own.judged.runs)) verdict.misses.all.push_back(own.judged);
    }
    std::ranges::stable_sort(verdict.misses.all, std::greater(),
                             [](const Estimate& own) { return own.interval->value; });
  }
  return verdicts;
}

}  // namespace analysis
