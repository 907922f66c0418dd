#include "models/platform/quota.hpp"

namespace models {

void declare(Section& section, Quota& quota) {
  section.field("pods", quota.pods, {"Pods at once."});
  ContainerResources& amounts = quota.amounts;
  section.section("requests", "The sum of their requests.", [&](Section& requests) {
    requests.field("cpu", amounts.cpu_request, {"CPU."});
    requests.field("memory", amounts.memory_request, {"Memory."});
    requests.field("gpus", amounts.gpus, {"GPUs."});
  });
  section.section("limits", "The sum of the limits that they state.", [&](Section& limits) {
    limits.field("cpu", amounts.cpu_limit, {"CPU."});
    limits.field("memory", amounts.memory_limit, {"Memory."});
  });
}

void declare(Section& section, QuotaPolicy& policy) {
  declare(section, policy.quota);
  section.choice("scope", policy.scope, {"user", "all"}, {"Each user has a namespace, or all share one.", "user"});
  const Names excess{"refuse", "wait"};
  const char* source = "Kubernetes, ResourceQuota";
  section.choice("over_pods", policy.over_pods, excess, {"What happens to a start beyond pods.", "refuse", source});
  section.choice("over_amounts", policy.over_amounts, excess, {"And beyond requests or limits.", "refuse", source});
  section.field("override", policy.override_name, {"The platform's own setting for a user's pods, for messages."});
}

bool Quota::empty() const {
  return !pods && !amounts.cpu_request && !amounts.memory_request && !amounts.gpus && !amounts.cpu_limit &&
         !amounts.memory_limit;
}

Namespace::Verdict Namespace::judge(const PodSpec& pod, const Quota& quota) const {
  const Resources asked = requests + pod.requests;
  if (quota.pods && asked[Resource::pods] > *quota.pods) return Verdict::too_many_pods;
  const Resources most = limits + pod.limits;
  const auto passes = [](const auto& total, const auto& limit) { return limit && total > *limit; };
  const ContainerResources& amounts = quota.amounts;
  return passes(asked.cpu(), amounts.cpu_request) || passes(asked.memory(), amounts.memory_request) ||
                 passes(asked[Resource::gpus], amounts.gpus) || passes(most.cpu(), amounts.cpu_limit) ||
                 passes(most.memory(), amounts.memory_limit)
             ? Verdict::too_much
             : Verdict::fits;
}

}  // namespace models
