#pragma once

#include "analysis/study/estimate.hpp"

namespace analysis {

// The root of the chain that made users wait or fail.
struct Bottleneck {
  Cause kind = Cause::none;
  std::string subject;  // the pool, service, controller, group, workload or event, where there is one
  std::string sentence;
};

Bottleneck find_bottleneck(const models::Scenario& scenario, const Estimates& metrics);

// Sessions that started, and then suffered from what they and their neighbours use. Each is a clause with no full stop.
std::string killed_for_memory(const models::Scenario& scenario, const Estimates& metrics);
std::string slowed_by_neighbours(const Estimates& metrics);

// The namespace quota that kept users out or waiting, if it is what harmed most of them.
std::optional<Bottleneck> find_quota_bottleneck(const models::Scenario& scenario, const Estimates& metrics);
// Groups that cannot start all their sessions, and sizes beyond those that the platform's vendor has verified.
std::vector<std::string> platform_warnings(const models::Scenario& scenario);

// What harmed Deployments, batch pools and pipelines: the kind of the first that suffered, and a sentence for each.
Bottleneck find_workload_bottleneck(const models::Scenario& scenario, const Estimates& metrics);

// As results give it, such as node_boot.
const char* name_of(Cause cause);
// Throws models::ValueError.
Cause cause_named(const std::string& name);

// A change that moves a bottleneck out of the way.
struct Relief {
  Overlay overlay;  // empty if no setting would
  std::string text;
};
// Gives what ran out `factor` times its capacity.
Relief relieve(const Study& study, const Bottleneck& cause, double factor);

// An event, and the scenario's objectives judged on its window alone. Its figures are the metrics events.NAME.*.
struct EventOutcome {
  std::string name;
  std::string summary;
  std::vector<Verdict> objectives;
};
std::vector<EventOutcome> judge_events(const Study& study, const std::vector<Replication>& runs);

// Where events harmed users, they are named in place of what the queues suggest, or after it.
Bottleneck blame_events(const models::Scenario& scenario, const Estimates& metrics, Bottleneck otherwise);

// A sum that a planner would do on the back of an envelope, from the scenario alone.
struct EnvelopeSum {
  std::string question;
  std::string working;
  double answer = 0;
  std::string metric;  // the simulated answer to the same question
  std::string gap;     // what the sum leaves out, as far as it applies to this scenario
};

std::vector<EnvelopeSum> envelope_sums(const models::Scenario& scenario);

// How near a run came to one limit or quota.
struct Margin {
  std::string what;
  models::Unit unit{};
  std::optional<double> used;     // at the peak, in the worse runs: the top of the 90% range
  std::optional<double> ceiling;  // none if the scenario does not give it
  std::string kind;               // enforced, physical, assumed or advised
  std::string key;                // that sets the ceiling

  std::optional<double> share_used() const {
    return used && ceiling && *ceiling > 0 ? std::optional(*used / *ceiling) : std::nullopt;
  }
};

std::vector<Margin> find_margins(const models::Scenario& scenario, const Estimates& metrics);

// Things that are valid but probably not meant.
std::vector<std::string> warnings_of(const Study& study);

}  // namespace analysis
