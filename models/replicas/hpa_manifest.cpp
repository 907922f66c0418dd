#include "models/replicas/hpa_manifest.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/error.hpp"
#include "io/text.hpp"
#include "kubernetes/objects.hpp"
#include "kubernetes/setting.hpp"
#include "parameters/manifest.hpp"

namespace models {
namespace {

using Target = HpaMetric::Target;

size_t word_of(const io::Node& node, const Names& words) {
  try {
    return index_of(node.text, words);
  } catch (const ValueError& error) {
    refuse(node, fmt::format("{}: {}", node.key, error.what()));
  }
}

// A misspelt key would otherwise silently become a default.
void allow_keys(const io::Node& map, const Names& keys) {
  if (!map.is_map() && !map.is_null()) refuse(map, fmt::format("{} needs a map of keys", map.key));
  for (const io::Node& entry : map.children) {
    if (std::ranges::count(keys, entry.key) == 0)
      refuse(entry, fmt::format("{} is an unknown key; {}", entry.key, io::suggest(entry.key, keys)));
  }
}

void set_goal(HpaMetric& metric, Target target, const io::Node& node) {
  metric.target = target;
  metric.goal =
      target == Target::utilization ? whole_number_of(node, 1, 1'000'000) : thousandths(kubernetes::quantity_of(node));
  if (metric.goal <= 0) refuse(node, fmt::format("{} must be at least 1m", node.key));
  if (target == Target::utilization && metric.type != HpaMetric::Type::resource)
    refuse(node, "only cpu and memory have a utilization; use AverageValue");
  if (target == Target::value && metric.per_pod()) refuse(node, "a metric of each pod has no Value; use AverageValue");
}

HpaMetric read_metric(const io::Node& node) {
  using Type = HpaMetric::Type;
  const size_t type = word_of(required(node, "type"), {"Resource", "Pods", "Object", "External", "ContainerResource"});
  const io::Node& source =
      required(node, std::array{"resource", "pods", "object", "external", "containerResource"}[type]);
  HpaMetric metric{std::array{Type::resource, Type::pods, Type::object, Type::external, Type::resource}[type]};
  if (metric.type == Type::resource) {
    word_of(required(source, "name"), {"cpu", "memory"});
    metric.name = source["name"].text;
  } else {
    metric.name =
        source["metricName"].is_null() ? required(required(source, "metric"), "name").text : source["metricName"].text;
  }
  // v2beta1 and v1's annotation name the kind of target in the key.
  for (const auto& [key, target] : {std::pair{"targetAverageUtilization", Target::utilization},
                                    {"targetAverageValue", Target::average_value},
                                    {"averageValue", Target::average_value},
                                    {"targetValue", Target::value}}) {
    if (source[key].is_null()) continue;
    set_goal(metric, target, source[key]);
    return metric;
  }
  const io::Node& target = required(source, "target");
  const size_t kind = word_of(required(target, "type"), {"Utilization", "AverageValue", "Value"});
  set_goal(metric, static_cast<Target>(kind),
           required(target, std::array{"averageUtilization", "averageValue", "value"}[kind]));
  return metric;
}

void read_rules(const io::Node& node, ScalingRules& rules) {
  allow_keys(node, {"stabilizationWindowSeconds", "selectPolicy", "policies", "tolerance"});
  if (const io::Node& window = node["stabilizationWindowSeconds"]; !window.is_null())
    rules.window = sim::seconds(whole_number_of(window, 0, 3600));
  if (const io::Node& select = node["selectPolicy"]; !select.is_null())
    rules.select = static_cast<ScalingRules::Select>(word_of(select, {"Max", "Min", "Disabled"}));
  if (!node["tolerance"].is_null()) rules.tolerance = kubernetes::quantity_of(node["tolerance"]);
  if (!node["policies"].children.empty()) rules.policies.clear();
  for (const io::Node& policy : node["policies"].children) {
    rules.policies.push_back({word_of(required(policy, "type"), {"Pods", "Percent"}) == 1,
                              whole_number_of(required(policy, "value"), 1, 1'000'000),
                              sim::seconds(whole_number_of(required(policy, "periodSeconds"), 1, 1800))});
  }
}

// The behavior annotation spells its keys as Go does, with a capital.
void lower_keys(io::Node& node) {
  node.key.replace(0, 1, io::lower(node.key.substr(0, 1)));
  node.line = 0;
  for (io::Node& child : node.children) lower_keys(child);
}

// autoscaling/v1 keeps what it has no field for as JSON in annotations.
io::Node field_or_annotation(const io::Node& spec, const io::Node& metadata, const std::string& field) {
  const io::Node& annotation = metadata["annotations"]["autoscaling.alpha.kubernetes.io/" + field];
  if (annotation.is_null()) return spec[field];
  try {
    io::Node parsed = io::parse_yaml(annotation.text, annotation.key);
    lower_keys(parsed);
    return parsed;
  } catch (const io::InputError& error) {
    refuse(annotation, error.what());
  }
}

HpaSpec read_spec(const io::Node& spec, const io::Node& metadata) {
  allow_keys(spec,
             {"scaleTargetRef", "minReplicas", "maxReplicas", "metrics", "behavior", "targetCPUUtilizationPercentage"});
  HpaSpec hpa{metadata["name"].text, spec["scaleTargetRef"]["name"].text};
  if (!spec["minReplicas"].is_null()) hpa.min = whole_number_of(spec["minReplicas"], 0, most_replicas);
  hpa.max = whole_number_of(required(spec, "maxReplicas"), std::max(hpa.min, 1), most_replicas);
  const io::Node metrics = field_or_annotation(spec, metadata, "metrics");
  if (!metrics.is_null() && !metrics.is_list()) refuse(metrics, "metrics needs a list");
  for (const io::Node& metric : metrics.children) hpa.metrics.push_back(read_metric(metric));
  const io::Node& percent = spec["targetCPUUtilizationPercentage"];
  if (hpa.metrics.empty() || !percent.is_null()) {
    hpa.metrics.push_back({HpaMetric::Type::resource, "cpu", Target::utilization, 80});
    if (!percent.is_null()) set_goal(hpa.metrics.back(), Target::utilization, percent);
  }
  if (const io::Node behavior = field_or_annotation(spec, metadata, "behavior"); !behavior.is_null()) {
    allow_keys(behavior, {"scaleUp", "scaleDown"});
    read_rules(behavior["scaleUp"], hpa.behavior.emplace().up);
    read_rules(behavior["scaleDown"], hpa.behavior->down);
  }
  return hpa;
}

}  // namespace

std::vector<HpaSpec> read_hpas(const std::vector<io::Node>& documents) {
  std::vector<HpaSpec> hpas;
  const auto read = [&](const io::Node& object) {
    if (object["kind"].text == "HorizontalPodAutoscaler") {
      hpas.push_back(read_spec(required(object, "spec"), object["metadata"]));
    } else if (!object["maxReplicas"].is_null()) {
      hpas.push_back(read_spec(object, {}));
    }
  };
  for (const io::Node& document : documents) kubernetes::visit_items(document, read);
  return hpas;
}

}  // namespace models
