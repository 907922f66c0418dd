#include "analysis/experiments/compare.hpp"

#include <fmt/core.h>

#include "analysis/run/runner.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

std::string with_sign(double value, models::Unit unit) { return (value > 0 ? "+" : "") + show_value(value, unit); }

std::vector<double> known(const Sample& sample) {
  std::vector<double> values;
  for (const auto& value : sample) {
    if (value) values.push_back(*value);
  }
  return values;
}

double variance_of_mean(const std::vector<double>& values) {
  return std::pow(deviation_of(values), 2) / static_cast<double>(values.size());
}

double freedom_of(const std::vector<double>& values) { return static_cast<double>(values.size()) - 1; }

void add_interval(Difference& change, double variance, double freedom) {
  const double reach = variance > 0 ? student_quantile(freedom, 0.975) * std::sqrt(variance) : 0;
  change.low = *change.value - reach;
  change.high = *change.value + reach;
  change.significant = *change.low > 0 || *change.high < 0;
}

// A result saved without its samples still has its mean.
Sample sample_of(const Result& result, const std::string& metric) {
  const auto found = result.samples.find(metric);
  if (found != result.samples.end()) return found->second;
  return result.metrics[metric].interval ? Sample{result.metrics.value(metric)} : Sample{};
}

models::Names metric_names(const Side& side) {
  const Study* study = std::get_if<Study>(&side);
  return study != nullptr ? models::names_of(study->metrics) : models::names_of(std::get<Result>(side).metrics.all);
}

Result result_of(Side side, Runner& runner) {
  if (Result* saved = std::get_if<Result>(&side)) return std::move(*saved);
  Trial trial{std::get<Study>(std::move(side)), runner.options().seed, {}, 0, true};
  runner.extend({{&trial, runner.options().replications}});
  return runner.result_of(std::move(trial));
}

}  // namespace

std::string Difference::text() const { return value ? with_sign(*value, unit) : "unknown"; }

std::string Difference::range_text() const {
  return !low || !high || low == high ? "" : fmt::format("{} to {}", with_sign(*low, unit), with_sign(*high, unit));
}

Difference difference(const Estimate& metric, const Sample& a, const Sample& b, bool paired) {
  Difference change{metric.name, metric.unit};
  const std::vector<double> first = known(a);
  const std::vector<double> second = known(b);
  if (first.empty() || second.empty()) return change;
  change.value = mean_of(second) - mean_of(first);
  if (first.size() < 2 || second.size() < 2) return change;
  if (paired && first.size() == a.size() && second.size() == b.size() && a.size() == b.size()) {
    std::vector<double> gaps;
    std::ranges::transform(second, first, std::back_inserter(gaps), std::minus());
    add_interval(change, variance_of_mean(gaps), freedom_of(gaps));
    return change;
  }
  // Welch's interval.
  const double u = variance_of_mean(first);
  const double v = variance_of_mean(second);
  add_interval(change, u + v, std::pow(u + v, 2) / (u * u / freedom_of(first) + v * v / freedom_of(second)));
  return change;
}

CompareResult compare(Side a, Side b, const RunOptions& options, const std::vector<std::string>& shown) {
  models::Names common = metric_names(a);
  const models::Names others = metric_names(b);
  std::erase_if(common, [&](const std::string& name) { return std::ranges::count(others, name) == 0; });
  std::vector<Objective> objectives;
  Runner runner(options);
  for (const Side* side : {&a, &b}) {
    if (const Study* study = std::get_if<Study>(side)) {
      objectives.insert(objectives.end(), study->objectives.begin(), study->objectives.end());
      runner.expect(options.replications + 1, study->scenario.registered_users());
    } else {
      for (const Verdict& verdict : std::get<Result>(*side).objectives) objectives.push_back(verdict.objective);
    }
  }
  CompareResult result{.shown = metrics_to_show(shown, common, objectives)};
  result.a = result_of(std::move(a), runner);
  result.b = result_of(std::move(b), runner);
  result.paired = result.a.seed == result.b.seed && result.a.replications == result.b.replications;
  for (const std::string& name : common) {
    result.differences.push_back(
        difference(result.a.metrics[name], sample_of(result.a, name), sample_of(result.b, name), result.paired));
  }
  return result;
}

std::vector<std::string> metrics_to_show(const std::vector<std::string>& asked, const models::Names& known,
                                         const std::vector<Objective>& objectives) {
  for (const std::string& name : asked) {
    if (std::ranges::count(known, name) == 0)
      throw io::InputError(fmt::format("--metrics: {} is unknown; {}", name, io::suggest(name, known)));
  }
  if (!asked.empty()) return asked;
  models::Names shown;
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(known, name) > 0 && std::ranges::count(shown, name) == 0) shown.push_back(name);
  };
  for (const Objective& objective : objectives) add(objective.metric);
  for (const char* name :
       {"time_to_ready.p90", "users.failed", "control_plane.idle_cores.min", "cost.total", "cost.monthly"})
    add(name);
  return shown;
}

}  // namespace analysis
