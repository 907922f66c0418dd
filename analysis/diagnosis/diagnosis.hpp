#pragma once

#include "analysis/diagnosis/cause.hpp"
#include "analysis/study/estimate.hpp"

namespace analysis {

// The root of the chain that made users wait or fail.
struct Bottleneck {
  Cause kind = Cause::none;
  std::string subject;  // the pool, service, controller, group, workload or event, where there is one
  std::string sentence;
};

// Runs of a study, and the means to run them again with something changed.
struct Experiment {
  const Study& study;
  const std::vector<Replication>& runs;
  int seed = 0;
  int first = 0;  // the number of the first run
  std::function<std::vector<Replication>(const std::vector<Job>&)> simulate;
};

// What befell users or work, whether or not an objective names it.
struct Harm {
  std::string metric;
  std::string what;  // `sessions killed for memory`
  double mean = 0;   // over the runs in which it happened
  int runs = 0;
  std::string cause;  // a sentence, if one was found
};
std::vector<Harm> find_harms(const Study& study, const std::vector<Replication>& runs);

// Lifts each suspect on the same users, and names the one that takes away most of the trouble: the first missed
// objective, or else the first harm, or else slowness. Each of the `harms` gets its own cause.
Bottleneck find_bottleneck(const Experiment& experiment, std::vector<Harm>& harms);
// The same for one objective. If `hasty`, the first suspect whose lifting meets it is taken.
Bottleneck find_cause_of_miss(const Experiment& experiment, size_t objective, bool hasty);

// What the runs show any sign of, roots before their consequences. They have no sentences yet.
std::vector<Bottleneck> suspects_in(const models::Scenario& scenario, const Estimates& metrics);
// What happened, with no full stop.
std::string describe(const Bottleneck& cause, const models::Scenario& scenario, const Estimates& metrics);

// Groups that cannot start all their sessions, and sizes beyond those that the platform's vendor has verified.
std::vector<std::string> platform_warnings(const models::Scenario& scenario);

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

// The input with a range that, moved alone, turns an objective from met to missed. Nothing if all runs agree, or if
// none of the likeliest does.
std::optional<Decider> find_decider(const Study& study, size_t objective, const std::vector<Replication>& runs,
                                    RunOptions options);

// Things that are valid but probably not meant.
std::vector<std::string> warnings_of(const Study& study);

}  // namespace analysis
