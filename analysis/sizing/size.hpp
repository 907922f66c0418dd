#pragma once

#include "analysis/experiments/limit.hpp"
#include "analysis/experiments/sensitivity.hpp"
#include "analysis/run/runner.hpp"
#include "analysis/study/study.hpp"

namespace analysis {

// A design in a planner's words.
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
  std::string workers;   // the pool in a few words
  std::string text;      // that and the control plane
};

// In US dollars. Machines and the cluster fee only.
struct DesignCost {
  double span = 0;  // seconds; the same for every design of one head count
  Estimate total;   // over the span, with the lead time of the nodes that are there at its start. May be unknown
  std::optional<double> lead;         // the part of `total` spent before the span
  std::optional<double> idle_hourly;  // with every pool at its minimum
  std::optional<double> peak_hourly;  // with the most nodes that the run had
  std::optional<double> monthly;      // idle all month, and the run `runs_per_month` times
  double runs_per_month = 0;
};

// The design, rerun with something taken away.
struct Headroom {
  std::string name;             // `one control-plane node fewer` or `one worker fewer`
  std::string skipped_because;  // if it was not run
  std::vector<Verdict> objectives;
  Estimate idle_cores;  // control_plane.idle_cores.min
};

struct Alternative {
  enum class Role { given, cheaper, safer };
  static constexpr std::array role_names{"given", "cheaper", "safer"};

  Role role{};
  DesignFacts design;
  Estimate cost;  // as DesignCost::total
  bool passes = false;
  std::string reason;               // why it does not
  std::vector<Verdict> objectives;  // of the rerun that failed, if one did
  int replications = 0;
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
  bool thorough = false;         // also find each design's ceilings and sensitivity, as a report shows them
};

struct SizeResult {
  std::string name;
  int seed = 0;
  int replications = 0;
  double confidence = 0;  // that one more run meets each objective
  std::optional<Budget> budget;
  std::vector<Sized> designs;  // one for each head count
  int simulations = 0;         // all of them

  bool feasible() const { return std::ranges::all_of(designs, &Sized::feasible); }
};

// Throws io::InputError if the study cannot be sized as asked.
void check_request(const Study& study, const SizeRequest& request);
// Adds what SizeRequest::thorough asks for.
void add_extras(Sized& sized, const Study& study, Runner& runner);

SizeResult size(const Study& study, const SizeRequest& request, const RunOptions& options);

// Searches the study under `overlay`, which holds the head count, and describes the design that it finds.
Sized size_for(const Study& study, Overlay overlay, Runner& runner);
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
// Those that the platform's Helm chart holds, as a values file. Empty if there are none.
std::string helm_values_of(const Study& before, const Overlay& design);

}  // namespace analysis
