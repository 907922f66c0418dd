#include "analysis/study/load.hpp"

#include <numeric>

#include <fmt/core.h>

#include "analysis/study/edit.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;

using Crowd = models::Submissions;

std::vector<Crowd> crowds_of(const models::Scenario& scenario) {
  std::vector<Crowd> crowds = scenario.sources();
  const bool users = scenario.registered_users() > 0;
  std::erase_if(crowds, [&](const Crowd& crowd) { return users ? crowd.path.front() != "users" : crowd.count == 0; });
  return crowds;
}

const char* noun_of(const std::vector<Crowd>& crowds) {
  if (crowds.empty() || crowds.front().path.front() == "users") return "user";
  if (crowds.front().path.front() != crowds.back().path.front()) return "submission";
  return crowds.front().path.front() == "batch" ? "job" : "run";
}

// Dealt one at a time by Sainte-Lague's rule, so that they add up to `users` and none shrinks as that grows.
std::vector<int> shares_of(const models::Scenario& scenario, int users) {
  const std::vector<Crowd> crowds = crowds_of(scenario);
  std::vector<int> counts(crowds.size());
  const auto claim = [&](size_t index) { return crowds[index].count / (counts[index] + 0.5); };
  for (int left = users; left > 0; --left) {
    size_t next = 0;
    for (size_t index = 1; index < crowds.size(); ++index) next = claim(index) > claim(next) ? index : next;
    ++counts[next];
  }
  return counts;
}

}  // namespace

std::string Load::count_text(int count) const { return io::counted(count, noun); }

std::string Load::text() const {
  if (users == 0) return "the scenario's load";
  std::string people = count_text(users);
  if (!window && per_minute == 0) return people;
  const std::string rate = per_minute >= 100 ? fmt::format("{:.0f}", per_minute) : show_value(per_minute, Unit::number);
  if (!window) return fmt::format("{} ({} in the busiest minute)", people, rate);
  if (*window == 0) return people + " at once";
  const std::string span = *window >= 120 && *window < 1000 ? show_value(*window / 60, Unit::number) + " min"
                                                            : show_value(*window, Unit::seconds);
  return fmt::format("{} in {} ({} a minute)", people, span, rate);
}

int heads_of(const models::Scenario& scenario) {
  int heads = 0;
  for (const Crowd& crowd : crowds_of(scenario)) heads += crowd.count;
  return heads;
}

Load load_of(const models::Scenario& scenario, const Estimates& metrics) {
  const int users = heads_of(scenario);
  if (users == 0) return {};
  const std::vector<Crowd> crowds = crowds_of(scenario);
  double first = INFINITY;
  double last = 0;
  for (const Crowd& group : crowds) {
    if (group.count == 0) continue;
    const auto window = group.arrival.window(group.count);
    if (!window) return {users, std::nullopt, metrics.value("users.peak_arrivals_per_minute"), noun_of(crowds)};
    first = std::min(first, group.start.value);
    last = std::max(last, (group.start + *window).value);
  }
  return {users, last - first, last > first ? users * 60 / (last - first) : users, noun_of(crowds)};
}

Overlay head_count(const models::Scenario& scenario, int users) {
  Overlay overlay;
  const std::vector<Crowd> crowds = crowds_of(scenario);
  if (crowds.empty() && users > 0) {
    throw io::InputError(
        "the scenario has no users, jobs or pipeline runs to count; to vary a service's load, use sweep with "
        "--vary deployments.NAME.load.factor=1,2,4");
  }
  const std::vector<int> counts = shares_of(scenario, users);
  for (size_t i = 0; i < counts.size(); ++i) {
    const Crowd& group = crowds[i];
    overlay.set(group.path / "count", counts[i]);
    if (group.arrival.as<models::arrival::Trace>() != nullptr && group.path.front() == "users")
      overlay.set(group.path / "resample", counts[i]);
    if (counts[i] > 0 && counts[i] != group.count && group.arrival.is_a_rate())
      overlay.set(group.path / "arrival", *group.arrival.scaled(1.0 * group.count / counts[i]));
  }
  return overlay;
}

std::optional<Overlay> stretched_arrivals(const Study& study, double factor) {
  Overlay overlay;
  for (const Crowd& group : crowds_of(study.scenario)) {
    const std::optional<io::Node> arrival = group.arrival.scaled(factor);
    if (!arrival) return std::nullopt;
    if (!arrival->is_null() && factor != 1) overlay.set(group.path / "arrival", *arrival);
  }
  return overlay;
}

int parse_head_count(std::string_view text, std::string_view flag) {
  const auto count = io::to_number(io::trim(text));
  if (!count || *count < 1 || *count > 1e6 || *count != std::floor(*count))
    throw io::InputError(
        fmt::format("{}: '{}' is not a head count; give a whole number from 1 to 1000000", flag, text));
  return static_cast<int>(*count);
}

}  // namespace analysis
