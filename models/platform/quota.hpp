#pragma once

#include "models/cluster/pod.hpp"

namespace models {

// A ResourceQuota.
struct Quota {
  std::optional<int> pods;
  ContainerResources amounts;

  bool empty() const;
  // With `base` wherever this says nothing.
  Quota over(const Quota& base) const { return {pods ? pods : base.pods, amounts.over(base.amounts)}; }
};
void declare(Section& section, Quota& quota);

// The quota that a platform sets, and what it does to a start that would pass it.
struct QuotaPolicy {
  enum class Scope { user, all };
  enum class Excess { refuse, wait };

  Quota quota;
  Scope scope{};
  Excess over_pods{};
  Excess over_amounts{};
  std::string override_name;
};
void declare(Section& section, QuotaPolicy& policy);

// What the pods of one namespace add up to.
struct Namespace {
  // The room that a quota has left for pods of one kind.
  Seats seats(const Quota& quota, const PodSpec& pod) const;

  Resources requests;
  Resources limits;
};
inline Seats seats_in(const Quota& quota, const PodSpec& pod) { return Namespace{}.seats(quota, pod); }

}  // namespace models
