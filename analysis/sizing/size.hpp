#pragma once

#include "analysis/experiments/limit.hpp"
#include "analysis/experiments/sensitivity.hpp"
#include "analysis/run/runner.hpp"
#include "analysis/study/study.hpp"

namespace analysis {

struct PoolFacts {
  std::string name;
  std::string node_type;
  int seats = 0;  // on one node
  int min_nodes = 0;
  int max_nodes = 0;
  std::string strategy;  // fixed, autoscaled, prewarm, placeholders, or given for the scenario's own
  int warm_nodes = 0;    // the most that are pre-warmed, or held by placeholders
  double lead_time = 0;  // seconds before users come at which those are started
  std::string warming;   // a sentence: what to start, when, and when to let it go
};

// A design in a planner's words. The fields from `pool` to `warming` repeat those of the pool with most users.
struct DesignFacts {
  std::string control_plane;  // `3 x m6i.2xlarge`, or `managed`
  std::string pool;           // the one that was sized
  std::string node_type;
  int seats = 0;  // on one node
  int min_nodes = 0;
  int max_nodes = 0;
  std::string strategy;  // fixed, autoscaled, prewarm, placeholders, or given for the scenario's own
  int warm_nodes = 0;    // pre-warmed, or held by placeholders
  double lead_time = 0;  // seconds before users come at which to start the nodes that they need at once
  std::string warming;   // a sentence: what to start, when, and when to let it go
  std::vector<PoolFacts> pools;
  std::string workers;  // the pools in a few words
  std::string text;     // that and the control plane
};

// In US dollars. The result's metrics itemise it.
struct DesignCost {
  double span = 0;  // of a run, in seconds
  Estimate total;   // of a run. May be unknown
  std::optional<double> monthly;
  double runs_per_month = 0;
  // Only in results of releases that estimated the month from these.
  std::optional<double> lead;
  std::optional<double> idle_hourly;
  std::optional<double> peak_hourly;
};

// The design, rerun with something taken away.
struct Headroom {
  std::string name;             // such as `a node lost in users`
  std::string skipped_because;  // if it was not run
  std::vector<Verdict> objectives;
  Estimate idle_cores;  // control_plane.idle_cores.min
};

struct Alternative {
  enum class Role { given, cheaper, safer, wait, no_spare, measured };
  static constexpr std::array role_names{"given", "cheaper", "safer", "wait", "no_spare", "measured"};

  Role role{};
  DesignFacts design;
  Estimate cost;  // of a month, or of a run if there is no `condition`
  bool passes = false;
  std::string reason;               // why it does not
  std::vector<Verdict> objectives;  // of the rerun that failed, if one did
  int replications = 0;
  std::string condition;  // what it is for, such as `time_to_ready.p90 <= 120 s`
};

// A value that the design changes, and where the real system keeps it.
struct Setting {
  std::string key;
  std::string from;
  std::string to;
  std::string native;  // empty if not known
};

// The answer for one head count. If none is feasible, the design and its result are those that came closest.
struct Sized {
  Load load;
  bool feasible = false;
  std::string missed;  // if not: the objective
  std::string reason;  // and why
  DesignFacts design;
  DesignCost cost;
  io::Node overlay;  // for -f: the head count and the design
  std::vector<Setting> settings;
  std::string helm_values;  // YAML; empty unless the platform is installed with Helm
  Result result;            // on seeds that the search did not screen with
  std::vector<Headroom> headroom;
  std::vector<Alternative> alternatives;
  std::vector<std::string> cautions;
  std::vector<std::string> notes;  // on the vendor's table, and the quota to ask for
  // The fresh runs that confirmed it.
  int runs = 0;
  int stressed_runs = 0;
  int missed_runs = 0;
  int designs_tried = 0;
  int simulations = 0;  // of the search, the confirmation and the alternatives

  // Only with SizeRequest::thorough.
  std::optional<Ceilings> ceilings;
  std::optional<SensitivityResult> sensitivity;
};

struct Budget {
  double dollars = 0;
  bool monthly = false;  // or else for one run

  // `40` or `2500/month`. Throws io::InputError.
  static Budget parse(std::string_view text);
  std::string text() const;
};

struct SizeRequest {
  std::vector<int> users;        // the scenario's own head count if empty
  std::optional<Budget> budget;  // instead of `users`: the most that it pays for
  bool trade_offs = true;        // for a single head count, also size for other waits and for no spare
  bool thorough = false;         // also find each design's ceilings and sensitivity, as a report shows them
};

struct SizeResult {
  std::string name;
  int seed = 0;
  int replications = 0;
  double confidence = 0;  // the least share of runs that meet every objective, with 90% confidence
  std::optional<Budget> budget;
  std::vector<Sized> designs;  // one for each head count
  int simulations = 0;         // all of them

  bool feasible() const { return std::ranges::all_of(designs, &Sized::feasible); }
};

// The least that its designs were shown to have.
double confidence_of(const SizeResult& result);

// Throws io::InputError if the study cannot be sized as asked.
void check_request(const Study& study, const SizeRequest& request);
// Adds what SizeRequest::thorough asks for.
void add_extras(Sized& sized, const Study& study, Runner& runner);

SizeResult size(const Study& study, const SizeRequest& request, const RunOptions& options);

// Searches the study under `overlay`, which holds the head count, and describes the design that it finds.
Sized size_for(const Study& study, Overlay overlay, Runner& runner, bool trade_offs = false);
// The study under the design's overlay.
Study study_under(const Study& study, const Sized& sized);

// Where nothing is reserved nobody waits, so a server of any size meets objectives on starts. These are the memory
// use and the objectives that show crowding, as far as the scenario lacks them.
struct Crowding {
  Overlay overlay;
  std::vector<std::string> notes;
};
// Throws io::InputError if nothing says how much memory a session uses.
Crowding crowding_checks(const Study& study);

// A design in the terms of the real system. The names come from configs/settings.yaml.
// The values that `design` changes. `after` is under the design.
std::vector<Setting> settings_between(const Study& before, const Study& after, const Overlay& design);
// Where the real system keeps a key. Empty if that is not known, or the user cannot change it.
std::string native_name(const Study& study, const models::Path& path);

}  // namespace analysis
