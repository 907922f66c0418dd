#pragma once

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/study/estimate.hpp"

namespace analysis {

// A load beyond the largest that calibrated values in use were fitted on.
struct Extrapolation {
  std::string metric;
  double fitted;
  double simulated;
};

// A value that the run used, and where it came from.
struct Input {
  std::string key;
  std::string value;
  std::string origin;
  std::string source;
  std::string low;
  std::string high;
  std::string brief;  // the value, but for a table of quantiles only its mean
  std::string basis;  // of its plausible range, if low and high are one
};

struct MachineFacts {
  std::string name;  // of the pool, or `control plane`
  std::string type;
  double cpu;
  double memory;
  std::optional<double> price;
  std::string price_source;
  int min;
  int max;
  std::string seat_limit;  // the resource that bounds its seats; empty if no notebook runs there
  int gpus = 0;
  int fewest = 0;  // min, or less where a schedule lowers it
  bool owned = false;
};

struct ServiceFacts {
  std::string name;
  int replicas;
  std::optional<double> cpu_request;
  std::optional<double> cpu_limit;
  std::optional<double> capacity;  // none for one that shares the control plane
};

// What a group, a course or a weekly class went through: its cohort_columns.
struct CohortResult {
  std::string name;
  Cohort::Kind kind{};
  Estimates metrics;
};

// A metric's value in each replication.
using Sample = std::vector<std::optional<double>>;

// All that `run` found. It needs no scenario to be shown, and survives being saved as JSON.
struct Result {
  std::string version;
  std::string name;
  std::string description;
  int seed = 0;
  int replications = 0;

  Estimates metrics;
  std::map<std::string, Sample> samples;  // by metric, so that saved results can be compared pair by pair
  std::vector<Verdict> objectives;
  std::vector<Harm> harms;
  std::vector<std::string> left_out;  // load that the scenario describes and the run does not cover
  std::vector<CohortResult> cohorts;
  std::vector<EventOutcome> events;
  Bottleneck bottleneck;
  std::vector<Peak> peaks;
  Histogram histogram;  // of time_to_ready
  std::vector<Extrapolation> extrapolations;
  std::vector<std::string> warnings;

  std::vector<Margin> margins;
  std::vector<EnvelopeSum> envelope;

  int registered_users = 0;
  double week_time = 0;  // seconds from Monday 00:00 to the start of the run
  double fee = 0;        // US dollars an hour
  std::string month;     // how the load fills one; empty in a result of a release that had no bill
  std::vector<std::string> subscriptions;
  MachineFacts control_plane;
  std::optional<MachineFacts> infra;
  std::vector<MachineFacts> pools;
  std::vector<ServiceFacts> services;
  std::vector<Input> inputs;
  io::Node scenario;  // resolved

  // Of the first replication.
  std::vector<std::string> groups;
  std::vector<std::string> steps;
  std::vector<models::Visit> visits;  // by arrival. Saved JSON keeps at most 1,000, evenly spaced
  Timeline timeline;

  bool meets_objectives() const { return std::ranges::all_of(objectives, &Verdict::met); }
};

// At most this many, evenly spaced in order of arrival.
std::vector<models::Visit> evenly_spaced(const std::vector<models::Visit>& visits, size_t most);

std::vector<Extrapolation> find_extrapolations(const Study& study, const Estimates& metrics);
Result summarize(const Study& study, RunOptions options, std::vector<Replication> runs);
// Also finds the input that decides each verdict.
Result run(const Study& study, const RunOptions& options);

// Fills in what a result says of the scenario itself, such as its machines.
void add_facts(const Study& study, Result& result);

}  // namespace analysis
