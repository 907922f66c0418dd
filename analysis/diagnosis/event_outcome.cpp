#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"

namespace analysis {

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

}  // namespace analysis
