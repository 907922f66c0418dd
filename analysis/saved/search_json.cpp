#include "analysis/saved/search_json.hpp"

#include "analysis/saved/field_lists.hpp"

namespace analysis {
namespace {

using namespace field_lists;

void ceiling_fields(auto& ceiling, auto field) {
  load_fields(ceiling.load, field);
  field("fails_at", ceiling.fails_at);
  bottleneck_fields(ceiling.cause, field);
  field("missed", ceiling.missed);
  field("lifted", ceiling.lifted);
}

void fastest_fields(auto& fastest, auto field) {
  load_fields(fastest.load, field);
  field("at_once", fastest.at_once);
  bottleneck_fields(fastest.cause, field);
}

void influence_fields(auto& influence, auto field) {
  field("key", influence.key);
  field("value", influence.value);
  field("origin", influence.origin);
  field("factor", influence.factor);
  field("flips", influence.flips);
  field("objective", influence.objective);
  field("unit", influence.unit);
  field("before", influence.before);
  field("after", influence.after);
  field("margin_used", influence.margin_used);
}

void headroom_fields(auto& headroom, auto field) {
  field("name", headroom.name);
  field("skipped_because", headroom.skipped_because);
  field("objectives", headroom.objectives);
  field("idle_cores", headroom.idle_cores);
}

void alternative_fields(auto& alternative, auto field) {
  field("role", alternative.role);
  field("design", alternative.design);
  field("cost", alternative.cost);
  field("passes", alternative.passes);
  field("reason", alternative.reason);
  field("objectives", alternative.objectives);
  field("replications", alternative.replications);
}

void cost_fields(auto& cost, auto field) {
  field("span", cost.span);
  field("lead", cost.lead);
  field("idle_hourly", cost.idle_hourly);
  field("peak_hourly", cost.peak_hourly);
  field("monthly", cost.monthly);
  field("runs_per_month", cost.runs_per_month);
}

void sized_fields(auto& sized, auto field) {
  load_fields(sized.load, field);
  field("feasible", sized.feasible);
  field("missed", sized.missed);
  field("reason", sized.reason);
  field("cost", sized.cost);
  field("design", sized.design);
  field("overlay", sized.overlay);
  field("settings", sized.settings);
  field("helm_values", sized.helm_values);
  field("headroom", sized.headroom);
  field("alternatives", sized.alternatives);
  field("cautions", sized.cautions);
  field("designs_tried", sized.designs_tried);
  field("simulations", sized.simulations);
  field("sensitivity", sized.sensitivity);
}

void option_fields(auto& option, auto field) {
  field("name", option.name);
  field("title", option.title);
  field("meets", option.meets);
  field("reason", option.reason);
  field("machines", option.machines);
  field("monthly", option.monthly);
  field("metrics", option.metrics);
  field("server_loss", option.loss);
  field("overlay", option.overlay);
}

void sensitivity_fields(auto& result, auto field) {
  field("met", result.met);
  field("influences", result.influences);
  field("uncertain_inputs", result.uncertain_inputs);
  field("simulations", result.simulations);
}

void ceilings_fields(auto& ceilings, auto field) {
  field("ceilings", ceilings.found);
  field("clear_up_to", ceilings.clear_up_to);
}

void limit_fields(auto& result, auto field) {
  load_fields(result.most, field);
  field("given", result.given);
  ceilings_fields(result.ceilings, field);
  field("fastest_arrival", result.fastest);
  field("no_fastest_because", result.no_fastest_because);
  field("simulations", result.simulations);
}

void size_fields(auto& result, auto field) {
  study_fields(result, field);
  field("confidence", result.confidence);
  field("budget", result.budget);
  field("simulations", result.simulations);
  field("designs", result.designs);
}

// The verdict and the metrics stand where `run` has them, and the whole result below.
void add_result(Json& json, const Result& result) {
  json.update({{"objectives", result.objectives}, {"metrics", result.metrics}, {"result", result}});
}

}  // namespace

#define JSON_THROUGH(Type, fields)                                                                \
  inline void to_json(Json& json, const Type& value) { fields(value, Writer{json}); }             \
  inline void from_json(const Json& json, Type& value) { /* NOLINT(bugprone-macro-parentheses) */ \
    fields(value, Reader{json});                                                                  \
  }

JSON_FIELDS(Setting, key, from, to, native)
JSON_FIELDS(Budget, dollars, monthly)
JSON_FIELDS(DesignFacts, text, control_plane, pool, node_type, seats, min_nodes, max_nodes, strategy, warm_nodes,
            lead_time, warming)
JSON_THROUGH(Load, load_fields)
JSON_THROUGH(Ceiling, ceiling_fields)
JSON_THROUGH(FastestArrival, fastest_fields)
JSON_THROUGH(Influence, influence_fields)
JSON_THROUGH(Headroom, headroom_fields)
JSON_THROUGH(Alternative, alternative_fields)
JSON_FIELDS(ServerLoss, repair_time, interrupted, not_recovered, recovery, availability, uptime)
JSON_THROUGH(Option, option_fields)
JSON_FIELDS(Advice, when, team, planned, load, recommended, reason, options)

inline void to_json(Json& json, const DesignCost& cost) {
  json = estimate_json(cost.total);
  cost_fields(cost, Writer{json});
}

inline void from_json(const Json& json, DesignCost& cost) {
  cost.total = read_estimate("cost.total", json);
  cost_fields(cost, Reader{json});
}

inline void to_json(Json& json, const Sized& sized) {
  sized_fields(sized, Writer{json});
  if (sized.ceilings) ceilings_fields(*sized.ceilings, Writer{json});
  add_result(json, sized.result);
}

inline void from_json(const Json& json, Sized& sized) {
  sized_fields(sized, Reader{json});
  if (json.contains("ceilings")) ceilings_fields(sized.ceilings.emplace(), Reader{json});
  json.at("result").get_to(sized.result);
}

void to_json(Json& json, const LimitResult& result) {
  json = json_envelope("limit");
  study_fields(result.result, Writer{json});
  limit_fields(result, Writer{json});
  add_result(json, result.result);
}

void from_json(const Json& json, LimitResult& result) {
  limit_fields(result, Reader{json});
  json.at("result").get_to(result.result);
}

void to_json(Json& json, const SizeResult& result) {
  json = json_envelope("size");
  json["feasible"] = result.feasible();
  if (!result.advice.empty()) json["advice"] = result.advice;
  size_fields(result, Writer{json});
}

void from_json(const Json& json, SizeResult& result) {
  size_fields(result, Reader{json});
  if (!json.contains("advice")) return;
  json.at("advice").get_to(result.advice);
  if (result.advice.size() != result.designs.size()) throw models::ValueError("advice and designs differ in number");
}

void to_json(Json& json, const SensitivityResult& result) {
  json = json_envelope("sensitivity");
  sensitivity_fields(result, Writer{json});
}

void from_json(const Json& json, SensitivityResult& result) { sensitivity_fields(result, Reader{json}); }

std::string json_text(const LimitResult& result) { return json_text(Json(result)); }
std::string json_text(const SizeResult& result) { return json_text(Json(result)); }

}  // namespace analysis
