#include "analysis/report/calibration_summary.hpp"
#include "analysis/saved/json_fields.hpp"

namespace analysis {

JSON_FIELDS(RecordingUse, name, used, ignored, warnings)

namespace {

// A value with an interval is saved as a metric is, with more keys beside it.
Json as_metric(const std::string& name, models::Unit unit, const std::optional<Interval>& interval) {
  Json json = Json(Estimates{{{name, unit, interval, "no user got in"}}})[name];
  json.erase("runs");
  return json;
}

Estimate read_metric(const std::string& name, const Json& json) {
  return Json{{name, json}}.get<Estimates>().all.front();
}

}  // namespace

void to_json(Json& json, const Validation& validation) {
  Json comparisons = Json::object();
  for (const Comparison& row : validation.comparisons) {
    comparisons[row.metric] = {
        {"observed", row.observed},      {"predicted", as_metric(row.metric, row.unit, row.predicted)},
        {"error", row.relative_error()}, {"in_interval", row.in_interval()},
        {"allowed_error", row.allowed},  {"passes", row.passes()}};
  }
  json = json_envelope("validate");
  json.update({{"recording", validation.recording},
               {"passes", validation.passes()},
               {"in_sample", validation.in_sample},
               {"comparisons", comparisons},
               {"distance", validation.distance},
               {"distance_of", validation.distance_of},
               {"observed_quantiles", validation.observed_quantiles},
               {"predicted_quantiles", validation.predicted_quantiles},
               {"notes", validation.notes},
               {"result", validation.result}});
}

void from_json(const Json& json, Validation& validation) {
  const auto read = [&](const char* key, auto& target) { json.at(key).get_to(target); };
  read("recording", validation.recording);
  read("in_sample", validation.in_sample);
  read("distance", validation.distance);
  read("distance_of", validation.distance_of);
  read("observed_quantiles", validation.observed_quantiles);
  read("predicted_quantiles", validation.predicted_quantiles);
  read("notes", validation.notes);
  read("result", validation.result);
  for (const auto& entry : json.at("comparisons").items()) {
    const Estimate predicted = read_metric(entry.key(), entry.value().at("predicted"));
    validation.comparisons.push_back({entry.key(), predicted.unit, entry.value().at("observed"), predicted.interval,
                                      entry.value().at("allowed_error").get<std::optional<double>>()});
  }
}

void to_json(Json& json, const Calibrated& calibrated) {
  Json values = Json::object();
  for (const FitRow& row : calibrated.values) {
    (values[row.key] = as_metric(row.key, row.unit, row.after))
        .update({{"before", row.before}, {"pinned", row.pinned}, {"method", row.method}});
  }
  Json load = Json::object();
  for (const auto& [metric, most] : calibrated.load) load[metric] = most;
  json = json_envelope("calibrate");
  json.update({{"name", calibrated.name},
               {"values", values},
               {"load", load},
               {"notes", calibrated.notes},
               {"recordings", calibrated.recordings},
               {"overlay", calibrated.overlay},
               {"checks", calibrated.checks}});
}

void from_json(const Json& json, Calibrated& calibrated) {
  const auto read = [&](const char* key, auto& target) { json.at(key).get_to(target); };
  read("name", calibrated.name);
  read("notes", calibrated.notes);
  read("recordings", calibrated.recordings);
  read("overlay", calibrated.overlay);
  read("checks", calibrated.checks);
  for (const auto& entry : json.at("load").items()) calibrated.load.emplace_back(entry.key(), entry.value());
  for (const auto& entry : json.at("values").items()) {
    const Json& row = entry.value();
    const Estimate after = read_metric(entry.key(), row);
    calibrated.values.push_back({entry.key(), after.unit, row.at("before"), after.interval.value_or(Interval{}),
                                 row.at("pinned"), row.at("method")});
  }
}

std::string json_text(const Calibrated& calibrated) { return json_text(Json(calibrated)); }
std::string json_text(const Validation& validation) { return json_text(Json(validation)); }

}  // namespace analysis
