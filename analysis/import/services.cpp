// HorizontalPodAutoscalers, and the Deployments that they scale.
#include <algorithm>

#include <fmt/core.h>

#include "analysis/import/pools.hpp"
#include "models/replicas/hpa_manifest.hpp"

namespace analysis::importing {
namespace {

using models::HpaMetric;

constexpr size_t most_services = 100;

io::Node text(const std::string& value) { return io::Node::scalar(value); }
io::Node number(double value) { return text(fmt::format("{}", value)); }

// In the syntax of autoscaling/v2, without the selectors and described objects, which the model does not read.
io::Node written_metric(const HpaMetric& metric) {
  const auto type = static_cast<size_t>(metric.type);
  const auto kind = static_cast<size_t>(metric.target);
  io::Node node;
  node.set("type", text(std::array{"Resource", "Pods", "Object", "External"}[type]));
  io::Node& source = node.entry(std::array{"resource", "pods", "object", "external"}[type]);
  (metric.type == HpaMetric::Type::resource ? source : source.entry("metric")).set("name", text(metric.name));
  io::Node& target = source.entry("target");
  target.set("type", text(std::array{"Utilization", "AverageValue", "Value"}[kind]));
  target.set(std::array{"averageUtilization", "averageValue", "value"}[kind],
             number(metric.target == HpaMetric::Target::utilization ? metric.goal : metric.goal / 1000));
  return node;
}

io::Node written_rules(const models::ScalingRules& rules) {
  io::Node node;
  if (rules.window) node.set("stabilizationWindowSeconds", number(rules.window->value));
  if (rules.tolerance) node.set("tolerance", number(*rules.tolerance));
  node.set("selectPolicy", text(std::array{"Max", "Min", "Disabled"}[static_cast<size_t>(rules.select)]));
  io::Node& policies = node.set("policies", io::Node::list());
  for (const auto& policy : rules.policies) {
    io::Node& entry = policies.children.emplace_back();
    entry.set("type", text(policy.percent ? "Percent" : "Pods"));
    entry.set("value", written(policy.value));
    entry.set("periodSeconds", number(policy.period.value));
  }
  return node;
}

// What a custom metric measures is in the metrics adapter's rules, so only its name hints at it.
io::Node guess_source(const HpaMetric& metric, const std::string& deployment) {
  io::Node source;
  for (const auto& [word, quantity] :
       {std::pair{"fds", "open_files"}, {"connection", "connections"}, {"requests", "requests"}, {"rps", "requests"}}) {
    if (metric.type == HpaMetric::Type::external || metric.name.find(word) == std::string::npos) continue;
    source.set("quantity", text(deployment + '.' + quantity));
    return source;
  }
  source.entry("curve").set("0s", number(metric.goal / 1000));
  return source;
}

void write_autoscaler(Site& site, const std::string& key, models::HpaSpec hpa) {
  Draft& draft = site.draft;
  io::Node metrics = io::Node::list();
  io::Node sources;
  std::set<std::string> names;
  for (HpaMetric& metric : hpa.metrics) {
    if (metric.type != HpaMetric::Type::resource) {
      std::string name = site.safe_name(metric.name, "metric");
      std::ranges::replace(name, '-', '_');
      metric.name = unique_name(name, names);
      sources.set(metric.name, guess_source(metric, key));
    }
    metrics.children.push_back(written_metric(metric));
  }
  draft.set(key + ".autoscaler.inline.minReplicas", written(hpa.min));
  draft.set(key + ".autoscaler.inline.maxReplicas", written(hpa.max));
  draft.set(key + ".autoscaler.inline.metrics", metrics);
  if (hpa.behavior) {
    draft.set(key + ".autoscaler.inline.behavior.scaleUp", written_rules(hpa.behavior->up));
    draft.set(key + ".autoscaler.inline.behavior.scaleDown", written_rules(hpa.behavior->down));
  }
  if (sources.is_null()) return;
  draft.set(key + ".autoscaler.metrics", sources);
  draft.assume(
      {key + ".autoscaler.metrics"},
      "What each custom metric measures: a quantity going by its name, or else a value that stays at the target.");
}

ObjectName identity(const Setting& object, const std::string& name) {
  return {object["metadata"]["namespace"].text(), name};
}

}  // namespace

void read_autoscaler(const Setting& object, Site& site) {
  if (site.autoscalers.size() == most_services) return site.skip("HorizontalPodAutoscaler", "beyond the first hundred");
  try {
    const models::HpaSpec spec = models::read_hpas({object.node()}).front();
    site.autoscalers.push_back({spec, identity(object, spec.target), object.place()});
  } catch (const models::ValueError& error) {
    object.fail(error.what());
  }
}

void read_deployment(const Setting& object, Site& site) {
  if (read_placeholder_deployment(object, site)) return;
  const Setting spec = object["spec"]["template"]["spec"];
  const models::Resources requests = pod_requests({}, spec["containers"], spec["initContainers"]);
  Size size{
      .resources = {requests.cpu(), requests.memory()}, .constraints = read_constraints(spec), .place = object.place()};
  if (requests[models::Resource::gpus] > 0) size.resources.gpus = static_cast<int>(requests[models::Resource::gpus]);
  site.deployments[identity(object, object["metadata"]["name"].text())] = size;
}

void write_services(Site& site, Pools& pools) {
  Draft& draft = site.draft;
  std::set<std::string> names;
  for (const auto& [hpa, target, place] : site.autoscalers) {
    const std::string key =
        "deployments." + unique_name(site.safe_name(hpa.target.empty() ? hpa.name : hpa.target, "service"), names);
    const bool known = site.deployments.contains(target);
    Size size = known ? site.deployments.at(target) : Size{};
    size.weight = pools.all().empty() ? 1 : 0;
    models::ContainerResources& own = size.resources;
    if (own.requests().cpu().value == 0 || own.requests().memory().value == 0) {
      if (own.requests().cpu().value == 0) own.cpu_request = sim::Cores{0.25};
      if (own.requests().memory().value == 0) own.memory_request = sim::mebibytes(256);
      draft.assume({key + ".requests"},
                   "A service's pod requests 250m and 256Mi, unless its Deployment is given and says otherwise.");
    }
    const models::Resources requests = own.requests() + models::Resources::of({}, {}, 0, 1);
    pools.place(size, requests, requests);
    io::Node amounts;
    add_resources(amounts, own);
    draft.set(key + ".requests", amounts["requests"], size.place);
    if (!size.pools.empty()) draft.set(key + ".pools", written(size.pools));
    draft.set(key + ".load", io::parse_yaml("{curve: {0s: 5}}", ""));
    write_autoscaler(site, key, hpa);
    draft.remark(key, place);
    draft.set("run.duration", "1h");
    draft.assume({key + ".load", "run.duration"},
                 "Each service gets 5 requests a second for an hour, at the default cost of a request.");
  }
  for (const auto& service : site.autoscalers) site.deployments.erase(service.target);
  if (!site.deployments.empty())
    site.skip("Deployment", "scaled by no autoscaler among the files", site.deployments.size());
}

}  // namespace analysis::importing
