#include "analysis/saved/sweep_json.hpp"

#include "analysis/saved/field_lists.hpp"

namespace analysis {
namespace {

using namespace field_lists;

void difference_fields(auto& change, auto field) {
  field("value", change.value);
  field("low", change.low);
  field("high", change.high);
  field("unit", change.unit);
  field("significant", change.significant);
}

void row_fields(auto& row, auto field) {
  load_fields(row.load, field);
  field("objectives", row.objectives);
  field("extrapolated", row.extrapolations);
  field("metrics", row.metrics);
}

Json differences_json(const std::vector<Difference>& differences) {
  Json json = Json::object();
  for (const Difference& change : differences) difference_fields(change, Writer{json[change.metric]});
  return json;
}

std::vector<Difference> read_differences(const Json& json) {
  std::vector<Difference> differences;
  for (const auto& entry : json.items())
    difference_fields(differences.emplace_back(Difference{entry.key()}), Reader{entry.value()});
  return differences;
}

}  // namespace

JSON_FIELDS(Axis, key, values)
JSON_FIELDS(Extrapolation, metric, fitted, simulated)

void to_json(Json& json, const SweepRow& row) {
  json["met"] = row.meets_objectives();
  bottleneck_fields(row.bottleneck, Writer{json["bottleneck"]});
  json["differences"] = differences_json(row.differences);
  row_fields(row, Writer{json});
}

void from_json(const Json& json, SweepRow& row) {
  bottleneck_fields(row.bottleneck, Reader{json.at("bottleneck")});
  row.differences = read_differences(json.at("differences"));
  row_fields(row, Reader{json});
}

void to_json(Json& json, const SweepResult& result) {
  json = json_envelope("sweep");
  study_fields(result, Writer{json});
  json.update({{"axes", result.axes}, {"shown", result.shown}, {"warnings", result.warnings}, {"rows", Json::array()}});
  for (const SweepRow& row : result.rows) {
    Json& entry = json["rows"].emplace_back();
    for (size_t i = 0; i < row.values.size(); ++i)
      entry["values"][result.axes[i].key] = node_json(io::Node::scalar(row.values[i]));
    entry.update(Json(row));
  }
}

void from_json(const Json& json, SweepResult& result) {
  study_fields(result, Reader{json});
  json.at("axes").get_to(result.axes);
  json.at("shown").get_to(result.shown);
  json.at("warnings").get_to(result.warnings);
  for (const Json& entry : json.at("rows")) {
    SweepRow& row = result.rows.emplace_back(entry.get<SweepRow>());
    for (const Axis& axis : result.axes) {
      const Json& value = entry.at("values").at(axis.key);
      row.values.push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
}

void to_json(Json& json, const CompareResult& result) {
  json = json_envelope("compare");
  json.update({{"paired", result.paired},
               {"shown", result.shown},
               {"differences", differences_json(result.differences)},
               {"a", result.a},
               {"b", result.b}});
}

void from_json(const Json& json, CompareResult& result) {
  result = {json.at("a"), json.at("b"), json.at("paired"), read_differences(json.at("differences")), json.at("shown")};
}

std::string json_text(const SweepResult& result) { return json_text(Json(result)); }
std::string json_text(const CompareResult& result) { return json_text(Json(result)); }

}  // namespace analysis
