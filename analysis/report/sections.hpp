#pragma once

#include "analysis/report/answers.hpp"

// The parts that summaries and reports are made of. Each adds nothing where it does not apply.
namespace analysis {

using Tone = Document::Tone;

// `98.9 s (97.5 to 101 s)`.
std::string with_range(const Estimate& estimate);

void add_users(Document& document, const Result& result);
void add_times(Document& document, const Result& result);
void add_waits(Document& document, const Result& result);
void add_control_plane(Document& document, const Result& result);
void add_services(Document& document, const Result& result);
void add_nodes(Document& document, const Result& result);
void add_node_use(Document& document, const Result& result);
void add_extrapolation(Document& document, const Result& result);
// How much of the input is assumed, and so outside the ranges.
// The objectives, who misses them, any harm, and what decides them.
void add_verdict(Document& document, const Result& result);
void add_cohorts(Document& document, const Result& result);
void add_coverage(Document& document, const Result& result);
// The last two.
void add_caveats(Document& document, const Result& result);

Document::Figures key_figures(const Result& result);
void add_what_breaks(Document& document, const Result& result);
// The verdict, those two, and the bill of materials.
void add_overview(Document& document, const Result& result);
// All that backs them, down to the appendix.
void add_evidence(Document& document, const Result& result);

// What each event did to users and to the control plane. Nothing if there are no events.
void add_events(Document& document, const Result& result, bool charts);

// A section for each Deployment, batch pool and pipeline. The charts show the first replication.
void add_workloads(Document& document, const Result& result, bool charts);

// The few metrics to take away from them.
struct WorkloadFigure {
  std::string label;
  std::string metric;
};
std::vector<WorkloadFigure> workload_figures(const Result& result);

// `$1,200`, `at least $900` or `unknown`, and what to say beside it.
std::string monthly_text(const Estimates& metrics);
std::string monthly_note(const Result& result);

// `$14,932`, or `unknown`.
std::string money(std::optional<double> dollars);

void add_bill_of_materials(Document& document, const Result& result);
// The month by item, cause, pool and group. In full, also where the prices came from and what they leave out.
void add_cost(Document& document, const Result& result, bool in_full = true);

// The inputs behind the load and the longest waits, with their origins.
void add_assumptions(Document& document, const Result& result);
void add_not_modelled(Document& document);
// Every input.
void add_appendix(Document& document, const Result& result);

void add_limit_verdict(Document& document, const LimitResult& result);
void add_ceilings(Document& document, const Ceilings& ceilings, const std::string& noun = "user");

void add_sensitivity(Document& document, const SensitivityResult& result);

// The parts of what `size` says. None adds a heading.
void add_budget(Document& document, const SizeResult& result);
void add_confidence(Document& document, const SizeResult& result);
void add_reference_table(Document& document, const SizeResult& result);
void add_size_verdict(Document& document, const Sized& sized);
void add_design(Document& document, const Sized& sized);
void add_headroom(Document& document, const Sized& sized);
void add_settings(Document& document, const Sized& sized);
void add_alternatives(Document& document, const Sized& sized);

// The design for the most users. There must be one.
const Sized& largest_of(const SizeResult& result);

// The choice of architecture. Each adds nothing to a result that has none.
// A line for each size of team.
void add_recommendations(Document& document, const AdviceResult& result);
// The architectures side by side, for one size of team.
void add_comparison(Document& document, const Advice& advice);
// What the choice takes for granted.
void add_grounds(Document& document, const AdviceResult& result);

// `Now: 40 people`
std::string heading_of(const Advice& advice);

// Of all replications, with its peaks and the objectives on it.
Chart histogram_chart(const Result& result);

// These show the first replication.
Chart steps_chart(const Result& result);
Chart idle_cores_chart(const Result& result);
Chart service_chart(const Result& result, const ServiceFacts& service);
Chart users_chart(const Result& result);
Chart queue_chart(const Result& result);
Chart nodes_chart(const Result& result);
struct TimelineLine {
  std::string label;
  std::string series;
  bool rate = false;
};
Chart timeline_chart(const Result& result, std::string title, std::string unit, const std::vector<TimelineLine>& lines);

enum class Reading { count, rate };
// One series of two runs, labelled A and B, still without a title. Nothing if either run is too short to have it.
std::optional<Chart> timelines_chart(const Result& a, const Result& b, const std::string& name, Reading reading);

// One for each shown metric that varies, along the key with the most values; a line for each setting of the others.
std::vector<Chart> sweep_charts(const SweepResult& result);
// A and B on the same axes.
std::vector<Chart> compare_charts(const CompareResult& result);

}  // namespace analysis
