// What `sweep`, `compare`, `limit` and `size` save.
#include "analysis/saved/results.hpp"

namespace analysis {

void fields(Saved saved, Load& load) {
  SAVE(load, users)
  saved("counts", load.noun);
  SAVE(load, window)
  saved("arrivals_per_minute", load.per_minute);
}

void fields(Saved saved, Axis& axis) { SAVE(axis, key, values) }
void fields(Saved saved, Difference& change) { SAVE(change, value, low, high, unit, significant) }

void fields(Saved saved, SweepRow& row) {
  saved.derived("met", row.meets_objectives());
  SAVE(row, bottleneck)
  saved.added("harms", row.harms);
  saved.at("differences").by_name(row.differences, &Difference::metric, fields);
  fields(saved, row.load);
  SAVE(row, objectives)
  saved("extrapolated", row.extrapolations);
  SAVE(row, metrics)
}

void fields(Saved saved, SweepResult& result) {
  write_heading(saved, "sweep", result_format);
  SAVE(result, name, seed, replications, axes, shown, warnings, rows)
  for (size_t index = 0; index < result.rows.size(); ++index) {
    std::vector<std::string>& values = result.rows[index].values;
    values.resize(result.axes.size());
    for (size_t i = 0; i < values.size(); ++i) {
      io::Node value = io::Node::scalar(values[i]);
      saved.at("rows").item(index).at("values")(result.axes[i].key, value);
      values[i] = value.text;
    }
  }
}

void fields(Saved saved, CompareResult& result) {
  write_heading(saved, "compare", result_format);
  SAVE(result, paired, shown)
  saved.at("differences").by_name(result.differences, &Difference::metric, fields);
  SAVE(result, a, b)
}

void fields(Saved saved, Influence& influence) {
  SAVE(influence, key, value, origin, factor, flips, objective, unit, before, after, margin_used)
}

void fields(Saved saved, SensitivityResult& result) {
  write_heading(saved, "sensitivity", result_format);
  SAVE(result, met, influences, uncertain_inputs, simulations)
}

void fields(Saved saved, RunOut& run_out) { SAVE(run_out, resource, low, middle, high) }

void fields(Saved saved, Ceiling& ceiling) {
  fields(saved, ceiling.load);
  fields(saved, ceiling.cause);
  SAVE(ceiling, fails_at, missed, lifted)
}

void fields(Saved saved, Ceilings& ceilings) {
  saved("ceilings", ceilings.found);
  SAVE(ceilings, clear_up_to)
}

void fields(Saved saved, FastestArrival& fastest) {
  fields(saved, fastest.load);
  fields(saved, fastest.cause);
  SAVE(fastest, at_once)
}

namespace {

// The verdict and the metrics stand where `run` has them, and the whole result below.
void with_result(Saved saved, Result& result) {
  saved.derived("objectives", result.objectives);
  saved.derived("metrics", result.metrics);
  saved("result", result);
}

}  // namespace

void fields(Saved saved, LimitResult& result) {
  write_heading(saved, "limit", result_format);
  SAVE(result.result, name, seed, replications)
  fields(saved, result.most);
  SAVE(result, given)
  fields(saved, result.ceilings);
  saved.added("runs_out", result.run_outs);
  saved.added("searched_up_to", result.searched_up_to);
  saved("fastest_arrival", result.fastest);
  SAVE(result, no_fastest_because, simulations)
  with_result(saved, result.result);
}

void fields(Saved saved, Setting& setting) { SAVE(setting, key, from, to, native) }
void fields(Saved saved, Budget& budget) { SAVE(budget, dollars, monthly) }
void fields(Saved saved, Headroom& headroom) { SAVE(headroom, name, skipped_because, objectives, idle_cores) }

void fields(Saved saved, PoolFacts& pool) {
  SAVE(pool, name, node_type, seats, min_nodes, max_nodes, strategy, warm_nodes, lead_time, warming)
}

void fields(Saved saved, DesignFacts& design) {
  saved.added("pools", design.pools);
  SAVE(design, text, control_plane, pool, node_type, seats, min_nodes, max_nodes, strategy, warm_nodes, lead_time,
       warming)
}

void fields(Saved saved, DesignCost& cost) {
  fields(saved, cost.total);
  SAVE(cost, span, lead, idle_hourly, peak_hourly, monthly, runs_per_month)
}

void fields(Saved saved, Alternative& alternative) {
  saved.at("role").word(alternative.role, Alternative::role_names);
  SAVE(alternative, design, cost, passes, reason, objectives, replications)
  saved.added("condition", alternative.condition);
}

void fields(Saved saved, Sized& sized) {
  fields(saved, sized.load);
  SAVE(sized, feasible, missed, reason, cost, design, overlay, settings, helm_values, headroom, alternatives, cautions,
       designs_tried, simulations, sensitivity)
  saved.added("notes", sized.notes);
  saved.added("runs", sized.runs);
  saved.added("stressed_runs", sized.stressed_runs);
  saved.added("missed_runs", sized.missed_runs);
  if (saved.has("ceilings") || sized.ceilings) fields(saved, sized.ceilings);
  with_result(saved, sized.result);
}

void fields(Saved saved, SizeResult& result) {
  write_heading(saved, "size", result_format);
  saved.derived("feasible", result.feasible());
  SAVE(result, name, seed, replications, confidence, budget, simulations, designs)
}

void fields(Saved saved, ServerLoss& loss) {
  SAVE(loss, repair_time, interrupted, not_recovered, recovery, availability, uptime)
}
void fields(Saved saved, Advice& advice) { SAVE(advice, when, team, planned, load, recommended, reason, options) }

void fields(Saved saved, Option& option) {
  SAVE(option, name, title, meets, reason, machines, monthly, metrics, overlay)
  saved("server_loss", option.loss);
  if (saved.reading) option.workers = option.machines;
  saved.added("workers", option.workers);
}

void fields(Saved saved, AdviceResult& result) {
  fields(saved, result.sizes);
  if (!saved.has("advice") && result.advice.empty()) return;
  SAVE(result, advice)
  if (result.advice.size() != result.sizes.designs.size())
    throw models::ValueError("advice and designs differ in number");
}

}  // namespace analysis
