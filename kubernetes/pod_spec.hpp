#pragma once

#include <map>

#include "kubernetes/resources.hpp"
#include "kubernetes/setting.hpp"

namespace kubernetes {

// A limit of zero means no limit, and KubeSpawner leaves out any amount of zero.
auto unless_zero(const auto& amount) { return amount && amount->value > 0 ? amount : std::nullopt; }

// Whether a resource name is a GPU of any maker. A MIG slice or a time-shared GPU counts as one.
bool is_gpu(std::string_view resource);
// The GPUs in a map of resource names; nothing for none.
std::optional<int> read_gpus(const Setting& amounts);

// A container's `resources`.
models::ContainerResources read_resources(const Setting& resources);

models::Resources larger(models::Resources a, const models::Resources& b);

// What the scheduler sets aside for a pod with these containers, besides running ones that request `others`.
models::Resources pod_requests(models::Resources others, const Setting& containers, const Setting& init_containers);

using Labels = std::map<std::string, std::string>;
Labels read_labels(const Setting& map);
// The value of the first of these labels that is there, or an empty text.
std::string first_label(const Labels& labels, std::initializer_list<const char*> keys);
std::string instance_type(const Labels& labels);

struct Taint {
  std::string key;
  std::string value;
  std::string effect;
  auto operator<=>(const Taint&) const = default;
};
// The taints that keep pods off a healthy node, from a list or from eksctl's map of `value:Effect`.
std::vector<Taint> read_taints(const Setting& taints);

// Where a pod may run, by the rules of kube-scheduler's filters.
struct Constraints {
  struct Requirement {
    std::string key;
    std::string relation;
    std::vector<std::string> values;
    bool operator==(const Requirement&) const = default;
  };
  struct Toleration {
    Taint taint;  // an empty key or effect matches any
    bool any_value = false;
    bool operator==(const Toleration&) const = default;
  };

  Labels selector;
  std::vector<std::vector<Requirement>> terms;  // one of them must hold
  std::vector<Toleration> tolerations;

  void add_terms(const Setting& list);
  void add_tolerations(const Setting& list);

  bool selects(const Labels& labels) const;
  bool tolerates(const Taint& taint) const;
  // For a taint whose value and effect are unknown, except that it keeps pods off.
  bool tolerates_key(const std::string& key) const;
  // Labels for a node that it would select: the selector, and the In and Exists of the first term.
  Labels wanted_labels() const;
  bool operator==(const Constraints&) const = default;
};
Constraints read_constraints(const Setting& pod_spec);

}  // namespace kubernetes
