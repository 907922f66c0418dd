#pragma once

#include "analysis/diagnosis/bottleneck.hpp"

namespace analysis {

// An event, and the scenario's objectives judged on its window alone. Its figures are the metrics events.NAME.*.
struct EventOutcome {
  std::string name;
  std::string summary;
  std::vector<Verdict> objectives;
};
std::vector<EventOutcome> judge_events(const Study& study, const std::vector<Replication>& runs);

// Where events harmed users, they are named in place of what the queues suggest, or after it.
Bottleneck blame_events(const models::Scenario& scenario, const Estimates& metrics, Bottleneck otherwise);

}  // namespace analysis
