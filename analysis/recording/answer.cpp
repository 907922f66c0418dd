#include "analysis/recording/answer.hpp"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <simdjson.h>

#include "io/error.hpp"
#include "io/text.hpp"
#include "kubernetes/objects.hpp"

namespace analysis::recording {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;
using simdjson::dom::object;

Sample to_sample(element pair) {
  const element value = pair.at(1);
  if (value.is_number()) return {double(pair.at(0)), double(value)};
  const auto text = std::string_view(value);
  const auto number = io::to_number(text);
  if (!number && text != "NaN" && !text.ends_with("Inf")) throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  return {double(pair.at(0)), number.value_or(NAN)};
}

Series to_series(element result) {
  Series series;
  for (const auto label : object(result["metric"])) {
    (label.key == "__name__" ? series.metric : series.labels[std::string(label.key)]) = std::string_view(label.value);
  }
  if (array values; result["values"].get(values) == simdjson::SUCCESS) {
    series.samples.reserve(values.size());
    for (const element pair : values) series.samples.push_back(to_sample(pair));
  } else if (element pair; result["value"].get(pair) == simdjson::SUCCESS) {
    series.samples.push_back(to_sample(pair));
  }
  return series;
}

Answer to_answer(element root) {
  Answer answer;
  if (root.is_object() && object(root).size() == 0) return answer;
  if (std::string_view error; root["error"].get(error) == simdjson::SUCCESS && !error.empty()) {
    answer.error = error;
    return answer;
  }
  for (const char* field : {"warnings", "infos"}) {
    array lines;
    if (root[field].get(lines) != simdjson::SUCCESS) continue;
    for (const element line : lines) answer.warnings.emplace_back(std::string_view(line));
  }
  for (const element result : root.is_array() ? array(root) : array(root["data"]["result"])) {
    answer.series.push_back(to_series(result));
    answer.series.back().form.thinned = root.is_array();  // as Red Hat's scale test caches them
  }
  return answer;
}

}  // namespace

Answer parse_answer(const std::string& text, const std::string& name) {
  simdjson::dom::parser parser;
  element root;
  if (parser.parse(text).get(root) != simdjson::SUCCESS) kubernetes::not_json(name);
  try {
    return to_answer(root);
  } catch (const simdjson::simdjson_error&) {
    throw io::InputError(fmt::format("{}: not shaped like an answer of Prometheus's /api/v1/query_range", name));
  }
}

std::string format_answer(const Answer& answer) {
  using Json = nlohmann::ordered_json;
  Json result = Json::array();
  for (const Series& series : answer.series) {
    Json labels = series.labels;
    labels["__name__"] = series.metric;
    Json values = Json::array();
    for (const Sample& sample : series.samples) {
      values.push_back(
          Json::array({sample.time, std::isfinite(sample.value) ? fmt::format("{}", sample.value) : "NaN"}));
    }
    result.push_back({{"metric", std::move(labels)}, {"values", std::move(values)}});
  }
  Json root{{"status", "success"}, {"data", {{"resultType", "matrix"}}}};
  root["data"]["result"] = std::move(result);
  if (!answer.warnings.empty()) root["warnings"] = answer.warnings;
  return root.dump() + '\n';
}

}  // namespace analysis::recording
