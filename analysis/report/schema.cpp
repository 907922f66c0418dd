#include <nlohmann/json.hpp>

#include "analysis/report/reference.hpp"
#include "analysis/saved/stored.hpp"

namespace analysis {
namespace {

using Kind = models::Parameter::Kind;

// Any key may be null, which removes what an earlier layer gave; none is required, since a file may be an overlay.
Json schema_of(const models::Parameter& row) {
  Json schema{{"description", row.spec.help}};
  if (row.spec.fallback != nullptr)
    schema["description"] = std::string(row.spec.help) + " Default: " + row.spec.fallback;
  if (!row.choices.empty()) {
    schema["enum"] = row.choices;
    schema["enum"].push_back(nullptr);
  } else if (row.kind == Kind::distribution || (row.kind == Kind::value && row.unit == models::Unit::seconds)) {
    schema["$ref"] = "#/definitions/distribution";
  } else if (row.kind == Kind::flag) {
    schema["type"] = {"boolean", "null"};
  } else if (row.kind == Kind::list) {
    schema["type"] = {"array", "string", "null"};
  } else if (row.kind == Kind::value || row.kind == Kind::text) {
    schema["type"] = {"string", "number", "null"};
    if (row.may_have_range && row.unit != models::Unit::count) schema["type"].push_back("object");
    if (row.kind == Kind::value)
      schema[row.spec.rules.positive ? "exclusiveMinimum" : "minimum"] =
          row.spec.rules.positive ? 0 : std::min(row.spec.rules.least, 0.0);
  } else {
    schema["type"] = {"object", "null"};
    if (row.key.ends_with(".timetable")) schema["type"].push_back("string");  // a CSV file
    if (row.kind != Kind::table) schema["additionalProperties"] = false;
    if (row.kind == Kind::alternatives) schema["maxProperties"] = 1;
  }
  return schema;
}

}  // namespace

std::string json_schema() {
  Json root = Json::parse(R"({
    "$schema": "http://json-schema.org/draft-07/schema#",
    "title": "spawncast scenario",
    "type": "object",
    "additionalProperties": false,
    "definitions": {"distribution": {
      "type": ["string", "number", "object", "null"], "additionalProperties": false,
      "properties": {
        "value": {"$ref": "#/definitions/distribution"},
        "range": {"type": "array", "minItems": 2, "maxItems": 2},
        "basis": {"type": "string"},
        "uniform": {"type": "array", "minItems": 2, "maxItems": 2},
        "exponential": {"type": ["string", "number"]},
        "lognormal": {"type": "object", "required": ["median", "sigma"]},
        "quantiles": {"type": "object"}}}},
    "properties": {
      "provenance": {"type": "object", "description": "Where this file's values came from, by key."},
      "fit": {"type": "object", "description": "The recordings and the load that calibrated values were fitted on."}}})");
  const models::ParameterTable& format = Study::format();
  for (const models::Parameter& row : format.rows) {
    Json* schema = &root;
    for (const std::string& name : row.path)
      schema = name == "NAME" ? &(*schema)["additionalProperties"] : &(*schema)["properties"][name];
    *schema = schema_of(row);
  }
  return write_json([&](Saved saved) { saved.json() = root; });
}

}  // namespace analysis
