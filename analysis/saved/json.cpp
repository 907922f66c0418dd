#include "analysis/saved/json.hpp"

#include <fmt/core.h>

#include "analysis/saved/json_fields.hpp"
#include "io/text.hpp"
#include "io/version.hpp"

namespace analysis {

JSON_FIELDS(Peak, at, share)
JSON_FIELDS(Histogram, start, width, shares)
JSON_FIELDS(Bottleneck, kind, subject, sentence)
JSON_FIELDS(Input, key, value, origin, source, low, high, brief)
JSON_FIELDS(MachineFacts, name, type, cpu, memory, price, price_source, min, max, seat_limit, gpus, fewest)
JSON_FIELDS(EnvelopeSum, question, working, answer, metric, gap)
JSON_FIELDS(ServiceFacts, name, replicas, cpu_request, cpu_limit, capacity)

namespace {

const models::Names unit_words{"count", "number", "share", "seconds", "bytes", "cores", "bytes_per_second", "dollars"};

// Time series and per-user rows are bulky, and need no more than this.
double rounded(double value) { return std::round(value * 1000) / 1000; }

Json margins_json(const std::vector<Margin>& rows) {
  Json json = Json::array();
  for (const Margin& row : rows) {
    json.push_back({{"what", row.what},
                    {"unit", unit_words[static_cast<size_t>(row.unit)]},
                    {"used", row.used},
                    {"ceiling", row.ceiling},
                    {"kind", row.kind},
                    {"key", row.key}});
  }
  return json;
}

Margin read_margin(const Json& json) {
  using Value = std::optional<double>;
  return {json.at("what"), read_unit(json), json.at("used").get<Value>(), json.at("ceiling").get<Value>(),
          json.at("kind"), json.at("key")};
}

Json visits_json(const Result& result) {
  Json rows = Json::array();
  for (const models::Visit& visit : evenly_spaced(result.visits, 1000)) {
    Json steps = Json::array();
    for (const auto& step : visit.steps) steps.push_back(rounded(step.total.value));
    rows.push_back({visit.group, rounded(visit.arrived.value), rounded(visit.ended.value),
                    models::failure_names[static_cast<size_t>(visit.outcome)], steps});
  }
  return {{"columns", {"group", "arrived", "ended", "outcome", "steps"}},
          {"groups", result.groups},
          {"steps", result.steps},
          {"rows", rows}};
}

void read_visits(const Json& json, Result& result) {
  json.at("groups").get_to(result.groups);
  json.at("steps").get_to(result.steps);
  const models::Names outcomes(models::failure_names.begin(), models::failure_names.end());
  for (const Json& row : json.at("rows")) {
    models::Visit visit{
        row.at(0), {row.at(1)}, {row.at(2)}, static_cast<models::Failure>(models::index_of(row.at(3), outcomes))};
    for (const double time : row.at(4)) visit.steps.push_back({{time}, {}});
    if (visit.group >= result.groups.size() || visit.steps.size() > result.steps.size())
      throw models::ValueError("a user's row does not fit its columns");
    result.visits.push_back(std::move(visit));
  }
}

}  // namespace

// JSON has no infinity: a time that never comes is null, with `never` set.
Json estimate_json(const Estimate& estimate) {
  Json json{{"value", nullptr},
            {"low", nullptr},
            {"high", nullptr},
            {"unit", unit_words[static_cast<size_t>(estimate.unit)]}};
  if (!estimate.interval) {
    json["reason"] = estimate.unknown_because;
    return json;
  }
  json.update({{"value", estimate.interval->value},
               {"low", estimate.interval->low},
               {"high", estimate.interval->high},
               {"runs", estimate.runs}});
  if (std::isinf(estimate.interval->high)) json["never"] = true;
  return json;
}

models::Unit read_unit(const Json& json) {
  return static_cast<models::Unit>(models::index_of(json.at("unit"), unit_words));
}

Estimate read_estimate(const std::string& name, const Json& json) {
  Estimate estimate{name, read_unit(json), std::nullopt, json.value("reason", ""), json.value("runs", 0)};
  const auto number = [&](const char* key) { return json.at(key).is_null() ? INFINITY : json.at(key).get<double>(); };
  if (!json.contains("reason")) estimate.interval = {number("value"), number("low"), number("high")};
  return estimate;
}

Json node_json(const io::Node& node) {
  if (node.is_null()) return nullptr;
  if (node.is_scalar()) {
    const Json plain = io::to_number(node.text) || node.text == "true" || node.text == "false"
                           ? Json::parse(node.text, nullptr, false)
                           : Json();
    return plain.is_discarded() || plain.is_null() || plain.dump() != node.text ? Json(node.text) : plain;
  }
  Json json = node.is_map() ? Json::object() : Json::array();
  for (const io::Node& child : node.children)
    (node.is_map() ? json[child.key] : json.emplace_back()) = node_json(child);
  return json;
}

void to_json(Json& json, const Estimates& estimates) {
  json = Json::object();
  for (const Estimate& estimate : estimates.all) json[estimate.name] = estimate_json(estimate);
}

void from_json(const Json& json, Estimates& estimates) {
  for (const auto& entry : json.items()) estimates.all.push_back(read_estimate(entry.key(), entry.value()));
}

void to_json(Json& json, const Verdict& verdict) {
  const Objective& objective = verdict.objective;
  json = {{"metric", objective.metric},
          {"comparison", std::string(objective.at_most ? "<" : ">") + (objective.strict ? "" : "=")},
          {"limit", objective.limit},
          {"met", verdict.met}};
  json.update(estimate_json(verdict.judged));
}

void from_json(const Json& json, Verdict& verdict) {
  const std::string comparison = json.at("comparison");
  verdict.judged = read_estimate(json.at("metric"), json);
  verdict.objective = {verdict.judged.name, verdict.judged.unit, comparison.starts_with('<'),
                       !comparison.ends_with('='), json.at("limit")};
  verdict.met = json.at("met");
}

JSON_FIELDS(EventOutcome, name, summary, objectives)

Json json_envelope(const std::string& command) {
  return {{"format", result_format}, {"command", command}, {"version", io::version()}};
}

void to_json(Json& json, const Result& result) {
  Json extrapolations = Json::array();
  for (const Extrapolation& beyond : result.extrapolations) {
    extrapolations.push_back({{"metric", beyond.metric},
                              {"fitted", beyond.fitted},
                              {"simulated", beyond.simulated},
                              {"factor", beyond.simulated / beyond.fitted}});
  }
  Json timeline{{"time", result.timeline.times}};
  for (const Timeline::Series& series : result.timeline.series) {
    Json& values = timeline[series.name] = Json::array();
    for (const double value : series.values) values.push_back(rounded(value));
  }
  json = json_envelope("run");
  json.update({{"version", result.version},
               {"name", result.name},
               {"description", result.description},
               {"seed", result.seed},
               {"replications", result.replications},
               {"objectives", result.objectives},
               {"events", result.events},
               {"bottleneck", result.bottleneck},
               {"metrics", result.metrics},
               {"peaks", result.peaks},
               {"histogram", result.histogram},
               {"extrapolated", extrapolations},
               {"warnings", result.warnings},
               {"limits", margins_json(result.margins)},
               {"envelope", result.envelope},
               {"registered_users", result.registered_users},
               {"week_time", result.week_time},
               {"fee", result.fee},
               {"control_plane", result.control_plane},
               {"pools", result.pools},
               {"services", result.services},
               {"scenario", node_json(result.scenario)},
               {"inputs", result.inputs},
               {"samples", result.samples},
               {"timeline", timeline},
               {"users", visits_json(result)}});
}

void from_json(const Json& json, Result& result) {
  const auto read = [&](const char* key, auto& target) { json.at(key).get_to(target); };
  read("version", result.version);
  read("name", result.name);
  read("description", result.description);
  read("seed", result.seed);
  read("replications", result.replications);
  read("objectives", result.objectives);
  if (json.contains("events")) read("events", result.events);
  read("bottleneck", result.bottleneck);
  read("metrics", result.metrics);
  read("peaks", result.peaks);
  read("histogram", result.histogram);
  read("warnings", result.warnings);
  for (const Json& row : json.at("limits")) result.margins.push_back(read_margin(row));
  read("envelope", result.envelope);
  read("registered_users", result.registered_users);
  read("week_time", result.week_time);
  read("fee", result.fee);
  read("control_plane", result.control_plane);
  read("pools", result.pools);
  read("services", result.services);
  read("inputs", result.inputs);
  if (json.contains("samples")) read("samples", result.samples);
  for (const Json& beyond : json.at("extrapolated"))
    result.extrapolations.push_back({beyond.at("metric"), beyond.at("fitted"), beyond.at("simulated")});
  result.scenario = io::parse_yaml(json.at("scenario").dump(), "scenario");
  json.at("timeline").at("time").get_to(result.timeline.times);
  for (const auto& entry : json.at("timeline").items()) {
    if (entry.key() != "time") result.timeline.series.push_back({entry.key(), entry.value()});
    if (entry.value().size() != result.timeline.times.size()) throw models::ValueError("the timeline is ragged");
  }
  if (result.control_plane.max != 0 &&
      !result.metrics[fmt::format("control_plane.nodes.{}.idle_cores.min", result.control_plane.max)].interval)
    throw models::ValueError("a control-plane node has no metrics");
  read_visits(json.at("users"), result);
}

std::string json_text(const Json& json) { return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n'; }
std::string json_text(const Result& result) { return json_text(Json(result)); }

std::string with_key(const std::string& object, const std::string& key, const std::string& value) {
  Json json = Json::parse(object);
  json[key] = value;
  return json_text(json);
}

}  // namespace analysis
