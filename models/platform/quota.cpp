#include "models/platform/quota.hpp"

namespace models {

void declare(Section& section, Quota& quota) {
  section.field("pods", quota.pods, {"Pods at once.", {.bears_on = "wait.quota"}});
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

Seats Namespace::seats(const Quota& quota, const PodSpec& pod) const {
  constexpr int any = INT32_MAX;
  const auto room = [&](std::optional<sim::Cores> cpu, std::optional<sim::Bytes> memory, int gpus, int pods) {
    Resources all = Resources::of(cpu.value_or(sim::Cores{1e15}), memory.value_or(sim::Bytes{0x1p62}), gpus, pods, any);
    std::fill(all.amounts.begin() + first_extended, all.amounts.end(), any);
    return all;
  };
  const ContainerResources& most = quota.amounts;
  const Resources requestable =
      room(most.cpu_request, most.memory_request, most.gpus.value_or(any), quota.pods.value_or(any));
  // First on a tie, so that a refusal for pods comes before a wait for amounts.
  const Seats by_pods{std::max<int64_t>(requestable[Resource::pods] - requests[Resource::pods], 0), Resource::pods};
  return std::ranges::min({by_pods, seats_in(requestable - requests, pod.requests),
                           seats_in(room(most.cpu_limit, most.memory_limit, any, any) - limits, pod.limits)},
                          {}, &Seats::count);
}

}  // namespace models
