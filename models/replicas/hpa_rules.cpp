#include "models/replicas/hpa_rules.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace models {
namespace {

using Phase = PodReading::Phase;

int round_up(double replicas) { return static_cast<int>(std::clamp(std::ceil(replicas), 0.0, 1e9)); }

// A starting program burns CPU that says nothing about its load.
bool still_starting(const PodReading& pod, const HpaSettings& settings, sim::Time now) {
  const bool ready = pod.phase == Phase::ready;
  if (now < pod.started + settings.cpu_initialization) return !ready || pod.sample_from < pod.readiness_changed;
  return !ready && pod.readiness_changed < pod.started + settings.initial_readiness_delay;
}

struct Tally {
  double value = 0;
  double request = 0;
  int pods = 0;

  void add(double pod_value, const PodReading& pod) {
    value += pod_value;
    request += pod.request;
    ++pods;
  }
  double ratio(const HpaMetric& metric) const {
    return std::floor(metric.target == HpaMetric::Target::utilization ? value * 100 / request : value / pods) /
           metric.goal;
  }
};

}  // namespace

// The allowance keeps 2.867 from becoming 2866.
double thousandths(double value) { return std::floor(value * 1000 + 1e-6); }

Tolerance tolerance_of(const HpaSpec& spec, const HpaSettings& settings) {
  const double usual = settings.tolerance;
  if (!spec.behavior) return {usual, usual};
  return {spec.behavior->down.tolerance.value_or(usual), spec.behavior->up.tolerance.value_or(usual)};
}

std::optional<int> propose_from_pods(const HpaMetric& metric, std::span<const PodReading> pods, int current,
                                     Tolerance tolerance, const HpaSettings& settings, sim::Time now) {
  const bool utilization = metric.target == HpaMetric::Target::utilization;
  const bool cpu = metric.type == HpaMetric::Type::resource && metric.name == "cpu";
  Tally tally;
  std::vector<const PodReading*> unready;
  std::vector<const PodReading*> missing;
  for (const PodReading& pod : pods) {
    if (pod.phase == Phase::gone) continue;
    if (pod.phase == Phase::pending || (pod.value && cpu && still_starting(pod, settings, now))) {
      unready.push_back(&pod);
    } else if (pod.value) {
      tally.add(*pod.value, pod);
    } else {
      missing.push_back(&pod);
    }
  }
  if (tally.pods == 0 || (utilization && tally.request == 0)) return std::nullopt;
  const double ratio = tally.ratio(metric);
  if (missing.empty() && (unready.empty() || ratio <= 1))
    return tolerance.covers(ratio) ? current : round_up(ratio * tally.pods);

  // Pods of which nothing is known are given the values that argue most against the change.
  if (ratio > 1) {
    for (const PodReading* pod : missing) tally.add(0, *pod);
    for (const PodReading* pod : unready) tally.add(0, *pod);
  } else if (ratio < 1) {
    for (const PodReading* pod : missing)
      tally.add(utilization ? std::floor(pod->request * std::max(100.0, metric.goal) / 100) : metric.goal, *pod);
  }
  const double cautious = tally.ratio(metric);
  if (tolerance.covers(cautious) || (ratio < 1) != (cautious < 1)) return current;
  const int proposal = round_up(cautious * tally.pods);
  return cautious < 1 ? std::min(proposal, current) : std::max(proposal, current);
}

int propose_from_value(const HpaMetric& metric, double value, ReplicaCounts counts, Tolerance tolerance) {
  const double ratio = value / metric.goal;
  if (metric.target == HpaMetric::Target::average_value) {
    const bool in_band = counts.existing > 0 && tolerance.covers(value / (metric.goal * counts.existing));
    return in_band ? counts.existing : round_up(ratio);
  }
  if (counts.wanted == 0) return round_up(ratio);
  return tolerance.covers(ratio) ? counts.wanted : round_up(ratio * counts.ready);
}

std::optional<int> combine_proposals(std::span<const std::optional<int>> proposals, int current) {
  std::optional<int> largest;
  bool failed = false;
  for (const std::optional<int>& proposal : proposals) {
    largest = std::max(largest, proposal);
    failed |= !proposal;
  }
  return failed && largest < current ? std::nullopt : largest;
}

int ScaleHistory::decide(sim::Time now, int current, std::optional<int> proposal) {
  if (!seen_) proposals_.push_back({now, current});
  seen_ = true;
  if (current == 0 && spec_.min > 0) return 0;  // how operators turn autoscaling off
  int next = std::clamp(current, spec_.min, spec_.max);
  if (next == current && proposal) next = limit(now, current, stabilize(now, current, *proposal));
  constexpr sim::Duration longest_period = sim::minutes(30);
  while (!changes_.empty() && changes_.front().at < now - longest_period) changes_.pop_front();
  if (next != current) record_change(now, next - current);
  return next;
}

int ScaleHistory::stabilize(sim::Time now, int current, int proposal) {
  const auto& behavior = spec_.behavior;
  const sim::Duration usual = settings_.downscale_stabilization;
  const sim::Duration down = behavior ? behavior->down.window.value_or(usual) : usual;
  const sim::Duration up = behavior ? behavior->up.window.value_or(sim::Duration{}) : sim::Duration{};
  while (!proposals_.empty() && proposals_.front().at < now - std::max(up, down)) proposals_.pop_front();
  int lowest = proposal;
  int highest = proposal;
  for (const Entry& earlier : proposals_) {
    if (earlier.at > now - up) lowest = std::min(lowest, earlier.value);
    if (earlier.at > now - down || !behavior) highest = std::max(highest, earlier.value);
  }
  proposals_.push_back({now, proposal});
  return behavior ? std::clamp(current, lowest, highest) : highest;
}

// The furthest count that the policies allow in a direction, +1 or -1.
int ScaleHistory::furthest(const ScalingRules& rules, int direction, sim::Time now, int current) const {
  if (rules.select == ScalingRules::Select::disabled) return current;
  std::vector<int> steps;
  for (const ScalingRules::Policy& policy : rules.policies) {
    int base = current;
    for (const Entry& change : changes_) base -= change.at > now - policy.period ? change.value : 0;
    const double scaled = base * (1 + direction * (policy.value / 100.0));
    const int by_percent = round_up(direction > 0 ? scaled : std::trunc(scaled));
    steps.push_back(direction * ((policy.percent ? by_percent : base + direction * policy.value) - current));
  }
  const int step = rules.select == ScalingRules::Select::max ? std::ranges::max(steps) : std::ranges::min(steps);
  return current + direction * std::max(step, 0);
}

int ScaleHistory::limit(sim::Time now, int current, int wanted) const {
  const auto& behavior = spec_.behavior;
  const int most = behavior ? furthest(behavior->up, 1, now, current) : std::max(2 * current, 4);
  const int fewest = behavior ? furthest(behavior->down, -1, now, current) : 0;
  return std::clamp(std::clamp(wanted, fewest, most), spec_.min, spec_.max);
}

// Ages count by their power of two in nanoseconds, so pods of about the same age go in no particular order.
bool removed_before(const RemovalFacts& a, const RemovalFacts& b) {
  const auto rank = [](const RemovalFacts& pod) {
    const sim::Duration age = pod.phase == Phase::ready ? pod.ready_for : pod.age;
    return std::tuple(pod.scheduled, pod.phase, pod.deletion_cost, -pod.on_same_node,
                      std::ilogb(std::max(age.value * 1e9, 1.0)), pod.uid);
  };
  return rank(a) < rank(b);
}

}  // namespace models
