#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"

namespace analysis {
namespace {

struct Harm {
  double users = 0;
  bool blocked = false;
  std::string event;
  std::string sentence;
};

Harm harm_of(const models::EventConfig& event, const Estimates& metrics) {
  const auto own = [&](const char* name) { return metrics.event(event.name)[name]; };
  const auto value = [&](const char* name) { return own(name).interval.value_or(Interval{}).value; };
  const auto counted = [&](const char* name, const char* one, const char* many) {
    return fmt::format("{:.0f} {}", value(name), std::round(value(name)) == 1 ? one : many);
  };
  Harm harm{.event = event.name};
  std::vector<std::string> parts;
  if (value("users.interrupted") >= 0.5) {
    harm.users = value("users.interrupted");
    parts.push_back(counted("users.interrupted", "session was", "sessions were") + " interrupted");
    if (own("time_to_recover.max").interval) parts.back() += " for up to " + own("time_to_recover.max").text();
    if (value("users.not_recovered") >= 0.5)
      parts.push_back(fmt::format("{:.0f} never came back", value("users.not_recovered")));
  }
  // The users who came at other times show how long a start takes without it.
  const double inside = value("users.succeeded");
  const double outside = metrics.value("users.succeeded") - inside;
  const double mean = value("time_to_ready.mean");
  const double usual =
      outside >= 1
          ? (metrics.value("time_to_ready.mean") * (inside + outside) - mean * inside) / outside
          : mean - metrics.value("wait.retry") - metrics.value("wait.node.outage") - metrics.value("wait.pull");
  // A short event in a slow morning is not what made it slow.
  const bool long_enough = !own("duration").interval || value("duration") >= 0.5 * (mean - usual);
  const bool slowed = long_enough && mean > 1.2 * usual + 2;
  const bool failed = value("users.failed") >= 0.5;
  harm.blocked = (slowed || failed) && event.traits.blocks_starts;
  if (harm.blocked) {
    harm.users += inside + value("users.failed");
    if (slowed) parts.push_back("getting in took up to " + own("time_to_ready.max").text());
    if (failed) parts.push_back(counted("users.failed", "user", "users") + " never got in");
  }
  harm.sentence = fmt::format("During {} ({}), {}.", event.name, event.summary, fmt::join(parts, " and "));
  return harm;
}

}  // namespace

std::vector<EventOutcome> judge_events(const Study& study, const std::vector<Replication>& runs) {
  std::vector<EventOutcome> outcomes;
  for (const models::EventConfig& event : study.scenario.events) {
    EventOutcome& outcome = outcomes.emplace_back(EventOutcome{event.name, event.summary});
    const size_t longest_wait = study.metric_index(fmt::format("events.{}.time_to_ready.max", event.name));
    const bool anyone_came =
        std::ranges::any_of(runs, [&](const Replication& run) { return run.judged[longest_wait].has_value(); });
    for (Objective objective : study.objectives) {
      if (!anyone_came && (objective.metric == "users.failed" || objective.metric == "users.succeeded")) continue;
      objective.metric = fmt::format("events.{}.{}", event.name, objective.metric);
      if (std::ranges::count(study.metrics, objective.metric, &Metric::name) == 0) continue;
      if (Verdict verdict = judge(study, objective, runs); verdict.judged.interval)
        outcome.objectives.push_back(std::move(verdict));
    }
  }
  return outcomes;
}

Bottleneck blame_events(const models::Scenario& scenario, const Estimates& metrics, Bottleneck otherwise) {
  Harm worst;
  for (const models::EventConfig& event : scenario.events) {
    if (Harm harm = harm_of(event, metrics); harm.users > worst.users) worst = std::move(harm);
  }
  if (worst.users == 0) return otherwise;
  const bool only_a_symptom =
      otherwise.kind == Cause::none || otherwise.kind == Cause::evictions || otherwise.kind == Cause::cutoff ||
      (worst.blocked && otherwise.kind != Cause::seats && otherwise.kind != Cause::namespace_quota);
  if (only_a_symptom) return {Cause::event, worst.event, worst.sentence};
  otherwise.sentence += ' ' + worst.sentence;
  return otherwise;
}

}  // namespace analysis
