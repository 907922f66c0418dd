#include "kubernetes/pod_spec.hpp"

#include "io/text.hpp"

namespace kubernetes {
namespace {

constexpr int most_gpus = 64;

bool holds(const Constraints::Requirement& requirement, const Labels& labels) {
  const auto& [key, relation, values] = requirement;
  const auto label = labels.find(key);
  if (label == labels.end()) return relation == "NotIn" || relation == "DoesNotExist";
  if (relation == "In" || relation == "NotIn")
    return (std::ranges::count(values, label->second) > 0) == (relation == "In");
  if (relation != "Gt" && relation != "Lt") return relation == "Exists";
  const auto own = io::to_number(label->second);
  const auto bound = values.empty() ? std::nullopt : io::to_number(values.front());
  return own && bound && (relation == "Gt" ? *own > *bound : *own < *bound);
}

}  // namespace

bool is_gpu(std::string_view resource) {
  return resource.starts_with("nvidia.com/") || resource.ends_with("/gpu") || resource.starts_with("gpu.intel.com/") ||
         resource == "habana.ai/gaudi";
}

std::optional<int> read_gpus(const Setting& amounts) {
  int gpus = 0;
  for (const std::string& name : amounts.keys()) {
    if (is_gpu(name)) gpus = std::min(gpus + amounts[name].count().value_or(0), most_gpus);
  }
  return gpus > 0 ? std::optional(gpus) : std::nullopt;
}

models::ContainerResources read_resources(const Setting& resources) {
  const Setting requests = resources["requests"];
  const Setting limits = resources["limits"];
  return {requests["cpu"].cores(), requests["memory"].kubernetes_bytes(), unless_zero(limits["cpu"].cores()),
          unless_zero(limits["memory"].kubernetes_bytes()), read_gpus(limits.over(requests))};
}

models::Resources larger(models::Resources a, const models::Resources& b) {
  std::ranges::transform(a.amounts, b.amounts, a.amounts.begin(), std::ranges::max);
  return a;
}

// Kubernetes, pkg/api/v1/resource/helpers.go: an init container that restarts is a sidecar and keeps running.
models::Resources pod_requests(models::Resources others, const Setting& containers, const Setting& init_containers) {
  for (const Setting& one : containers.items()) others += read_resources(one["resources"]).requests();
  models::Resources sidecars;
  models::Resources at_start;
  for (const Setting& one : init_containers.items()) {
    const models::Resources own = read_resources(one["resources"]).requests();
    at_start = larger(at_start, sidecars + own);
    if (one["restartPolicy"].text() == "Always") sidecars += own;
  }
  return larger(others + sidecars, at_start);
}

Labels read_labels(const Setting& map) {
  Labels labels;
  for (const std::string& key : map.keys()) labels[key] = map[key].text();
  return labels;
}

std::string first_label(const Labels& labels, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (labels.contains(key)) return labels.at(key);
  }
  return "";
}

std::string instance_type(const Labels& labels) {
  return first_label(labels, {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"});
}

std::vector<Taint> read_taints(const Setting& taints) {
  std::vector<Taint> read;
  for (const Setting& item : taints.items()) {
    const auto parts = io::split(item.text(), ':');
    read.push_back(item.node().is_map() ? Taint{item["key"].text(), item["value"].text(), item["effect"].text()}
                                        : Taint{item.node().key, parts.size() > 1 ? parts.front() : "", parts.back()});
  }
  std::erase_if(read, [](const Taint& taint) {
    const bool temporary = taint.key.starts_with("node.kubernetes.io/") || taint.key.ends_with("ClusterAutoscaler") ||
                           taint.key.starts_with("karpenter.sh/");
    return temporary || taint.effect == "PreferNoSchedule";
  });
  std::ranges::sort(read);
  return read;
}

void Constraints::add_terms(const Setting& list) {
  for (const Setting& term : list.items()) {
    terms.emplace_back();
    for (const Setting& expression : term["matchExpressions"].items()) {
      Requirement& added =
          terms.back().emplace_back(Requirement{expression["key"].text(), expression["operator"].text()});
      for (const Setting& value : expression["values"].items()) added.values.push_back(value.text());
    }
  }
}

void Constraints::add_tolerations(const Setting& list) {
  for (const Setting& item : list.items()) {
    tolerations.push_back(
        {{item["key"].text(), item["value"].text(), item["effect"].text()}, item["operator"].text() == "Exists"});
  }
}

Constraints read_constraints(const Setting& pod_spec) {
  Constraints constraints{.selector = read_labels(pod_spec["nodeSelector"])};
  constraints.add_terms(
      pod_spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]);
  constraints.add_tolerations(pod_spec["tolerations"]);
  return constraints;
}

bool Constraints::selects(const Labels& labels) const {
  const auto term_holds = [&](const std::vector<Requirement>& term) {
    return std::ranges::all_of(term, [&](const Requirement& requirement) { return holds(requirement, labels); });
  };
  return std::ranges::includes(labels, selector) && (terms.empty() || std::ranges::any_of(terms, term_holds));
}

bool Constraints::tolerates(const Taint& taint) const {
  return std::ranges::any_of(tolerations, [&](const Toleration& own) {
    return (own.taint.key.empty() || own.taint.key == taint.key) && (own.any_value || own.taint.value == taint.value) &&
           (own.taint.effect.empty() || own.taint.effect == taint.effect);
  });
}

bool Constraints::tolerates_key(const std::string& key) const {
  return std::ranges::any_of(tolerations, [&](const Toleration& own) {
    return (own.taint.key.empty() ? own.any_value : own.taint.key == key) && own.taint.effect != "PreferNoSchedule";
  });
}

Labels Constraints::wanted_labels() const {
  Labels labels = selector;
  for (const Requirement& wanted : terms.empty() ? std::vector<Requirement>{} : terms.front()) {
    if (wanted.relation == "In" && !wanted.values.empty()) labels.emplace(wanted.key, wanted.values.front());
    if (wanted.relation == "Exists") labels.emplace(wanted.key, "");
  }
  return labels;
}

}  // namespace kubernetes
