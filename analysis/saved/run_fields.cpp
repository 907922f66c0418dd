// What `run` saves. The other commands' results hold it too.
#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/saved/results.hpp"

namespace analysis {

void fields(Saved saved, Peak& peak) {
  SAVE(peak, at, share)
  saved.added("cause", peak.cause);
}
void fields(Saved saved, Harm& harm) { SAVE(harm, metric, what, mean, runs, cause) }
void fields(Saved saved, Decider& decider) {
  SAVE(decider, key, unit, low, best, high, flips_at, met_below, alone, measure)
}
void fields(Saved saved, CohortResult& cohort) {
  SAVE(cohort, name, metrics)
  saved.at("kind").word(cohort.kind, Cohort::kind_names);
}
void fields(Saved saved, Histogram& histogram) { SAVE(histogram, start, width, shares) }
void fields(Saved saved, Input& input) {
  SAVE(input, key, value, origin, source, low, high, brief)
  if (saved.reading || !input.basis.empty()) saved.added("basis", input.basis);
}
void fields(Saved saved, Margin& margin) { SAVE(margin, what, unit, used, ceiling, kind, key) }
void fields(Saved saved, EnvelopeSum& sum) { SAVE(sum, question, working, answer, metric, gap) }
void fields(Saved saved, EventOutcome& event) { SAVE(event, name, summary, objectives) }
void fields(Saved saved, ServiceFacts& service) { SAVE(service, name, replicas, cpu_request, cpu_limit, capacity) }
void fields(Saved saved, MachineFacts& machine) {
  SAVE(machine, name, type, cpu, memory, price, price_source, min, max, seat_limit, gpus, fewest)
  saved.added("owned", machine.owned);
}

void fields(Saved saved, Bottleneck& cause) {
  std::string kind = name_of(cause.kind);
  saved("kind", kind);
  cause.kind = cause_named(kind);
  SAVE(cause, subject, sentence)
}

void fields(Saved saved, Extrapolation& beyond) {
  SAVE(beyond, metric, fitted, simulated)
  saved.derived("factor", beyond.simulated / beyond.fitted);
}

// JSON has no infinity: a time that never comes is null, with `never` set.
void fields(Saved saved, Estimate& estimate) {
  if (saved.reading && !saved.has("reason")) estimate.interval = Interval{};
  for (const auto& [key, end] :
       {std::pair{"value", &Interval::value}, {"low", &Interval::low}, {"high", &Interval::high}}) {
    auto number = estimate.interval && !saved.reading ? std::optional(*estimate.interval.*end) : std::nullopt;
    saved(key, number);
    if (estimate.interval) *estimate.interval.*end = number.value_or(INFINITY);
  }
  SAVE(estimate, unit)
  if (!estimate.interval) return saved("reason", estimate.unknown_because);
  if (saved.reading || estimate.runs > 0) saved.added("runs", estimate.runs);
  if (std::isinf(estimate.interval->high)) saved.derived("never", true);
}

void fields(Saved saved, Estimates& estimates) {
  saved.by_name(estimates.all, &Estimate::name, fields);
  estimates.from_file |= saved.reading;
}

void fields(Saved saved, Verdict& verdict) {
  Objective& objective = verdict.objective;
  std::string comparison = std::string(objective.at_most ? "<" : ">") + (objective.strict ? "" : "=");
  SAVE(objective, metric)
  saved("comparison", comparison);
  SAVE(objective, limit)
  SAVE(verdict, met)
  fields(saved, verdict.judged);
  saved.added("runs_met", verdict.runs_met);
  saved.derived("chance", verdict.chance());
  saved.added("missed_by", verdict.misses);
  saved.added("decided_by", verdict.decider);
  if (!saved.reading) return;
  verdict.judged.name = objective.metric;
  objective = {objective.metric, verdict.judged.unit, comparison.starts_with('<'), !comparison.ends_with('='),
               objective.limit};
}

namespace {

// Time series and per-user rows are bulky, and need no more than three decimals.
void rounded(Saved saved, double& value) {
  double shown = std::round(value * 1000) / 1000;
  fields(saved, saved.reading ? value : shown);
}

void timeline_fields(Saved saved, Timeline& timeline) {
  for (const std::string& name : saved.keys()) {
    if (name != "time") timeline.series.push_back({name});
  }
  saved("time", timeline.times);
  for (Timeline::Series& series : timeline.series) {
    const Saved values = saved.at(series.name);
    series.values.resize(values.list(series.values.size()));
    if (series.values.size() != timeline.times.size()) throw models::ValueError("the timeline is ragged");
    for (size_t i = 0; i < series.values.size(); ++i) rounded(values.item(i), series.values[i]);
  }
}

void visit_fields(Saved saved, Result& result) {
  saved.derived("columns", models::Names{"group", "arrived", "ended", "outcome", "steps"});
  SAVE(result, groups, steps)
  std::vector<models::Visit> visits = evenly_spaced(result.visits, 1000);
  const Saved rows = saved.at("rows");
  visits.resize(rows.list(visits.size()));
  for (size_t index = 0; index < visits.size(); ++index) {
    const Saved row = rows.item(index);
    models::Visit& visit = visits[index];
    fields(row.item(0), visit.group);
    rounded(row.item(1), visit.arrived.value);
    rounded(row.item(2), visit.ended.value);
    row.item(3).word(visit.outcome, models::failure_names);
    visit.steps.resize(row.item(4).list(visit.steps.size()));
    for (size_t i = 0; i < visit.steps.size(); ++i) rounded(row.item(4).item(i), visit.steps[i].total.value);
    if (visit.group >= result.groups.size() || visit.steps.size() > result.steps.size())
      throw models::ValueError("a user's row does not fit its columns");
  }
  if (saved.reading) result.visits = std::move(visits);
}

}  // namespace

void fields(Saved saved, Result& result) {
  write_heading(saved, "run", result_format);
  SAVE(result, version, name, description, seed, replications, objectives)
  saved.added("harms", result.harms);
  saved.added("left_out", result.left_out);
  saved.added("cohorts", result.cohorts);
  saved.added("events", result.events);
  SAVE(result, bottleneck, metrics, peaks, histogram)
  saved("extrapolated", result.extrapolations);
  SAVE(result, warnings)
  saved("limits", result.margins);
  SAVE(result, envelope, registered_users, week_time, fee, control_plane, pools, services, scenario, inputs)
  saved.added("month", result.month);
  saved.added("infra", result.infra);
  saved.added("subscriptions", result.subscriptions);
  saved.added("samples", result.samples);
  timeline_fields(saved.at("timeline"), result.timeline);
  visit_fields(saved.at("users"), result);
  if (result.control_plane.max != 0 &&
      !result.metrics[fmt::format("control_plane.nodes.{}.idle_cores.min", result.control_plane.max)].interval)
    throw models::ValueError("a control-plane node has no metrics");
}

void fields(Saved saved, AssessedRun& run) {
  fields(saved, run.result);
  if (saved.has("sensitivity") || run.sensitivity) SAVE(run, sensitivity)
}

}  // namespace analysis
