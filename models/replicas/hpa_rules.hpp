#pragma once

// The HorizontalPodAutoscaler's arithmetic, after kubernetes/kubernetes pkg/controller/podautoscaler.
// Metric values are whole thousandths, as they are there.

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/units.hpp"

namespace models {

inline constexpr int most_replicas = 10'000;

struct HpaMetric {
  enum class Type { resource, pods, object, external };
  enum class Target { utilization, average_value, value };

  Type type{};
  std::string name;
  Target target{};
  double goal = 0;  // thousandths, or percent of the request

  bool per_pod() const { return type == Type::resource || type == Type::pods; }
};

struct ScalingRules {
  enum class Select { max, min, disabled };
  struct Policy {
    bool percent;
    int value;
    sim::Duration period;
  };

  std::vector<Policy> policies;
  std::optional<sim::Duration> window;  // if absent: none going up, and the controller's going down
  Select select = Select::max;
  std::optional<double> tolerance;
};

struct ScalingBehavior {
  ScalingRules up{{{false, 4, sim::seconds(15)}, {true, 100, sim::seconds(15)}}};
  ScalingRules down{{{true, 100, sim::seconds(15)}}};
};

struct HpaSpec {
  std::string name;
  std::string target;  // the Deployment's name
  int min = 1;
  int max = 1;
  std::vector<HpaMetric> metrics;
  std::optional<ScalingBehavior> behavior;  // without one, other limits apply than its defaults
};

// kube-controller-manager's flags.
struct HpaSettings {
  sim::Duration sync_period;
  double tolerance = 0;
  sim::Duration downscale_stabilization;
  sim::Duration cpu_initialization;
  sim::Duration initial_readiness_delay;
};

struct Tolerance {
  double down;
  double up;
  bool covers(double ratio) const { return 1 - down <= ratio && ratio <= 1 + up; }
};
Tolerance tolerance_of(const HpaSpec& spec, const HpaSettings& settings);

double thousandths(double value);

struct PodReading {
  enum class Phase { pending, running, ready, gone };

  Phase phase{};
  std::optional<double> value;
  double request = 0;
  sim::Time started;
  sim::Time readiness_changed;
  sim::Time sample_from;  // where the window of a CPU sample begins
};

// What one metric asks for; nothing if it cannot be computed.
std::optional<int> propose_from_pods(const HpaMetric& metric, std::span<const PodReading> pods, int current,
                                     Tolerance tolerance, const HpaSettings& settings, sim::Time now);
struct ReplicaCounts {
  int wanted;    // spec.replicas
  int existing;  // status.replicas
  int ready;
};
int propose_from_value(const HpaMetric& metric, double value, ReplicaCounts counts, Tolerance tolerance);
// The largest; but a metric that failed forbids scaling down.
std::optional<int> combine_proposals(std::span<const std::optional<int>> proposals, int current);

// What the controller remembers of one autoscaler, and the decisions that depend on it.
class ScaleHistory {
 public:
  ScaleHistory(const HpaSpec& spec, const HpaSettings& settings) : spec_(spec), settings_(settings) {}

  // One sync: the replica count to set.
  int decide(sim::Time now, int current, std::optional<int> proposal);
  // The step from `current` towards `wanted` that the rate limits and the range allow.
  int limit(sim::Time now, int current, int wanted) const;
  void record_change(sim::Time now, int change) { changes_.push_back({now, change}); }

 private:
  struct Entry {
    sim::Time at;
    int value;
  };

  int stabilize(sim::Time now, int current, int proposal);
  int furthest(const ScalingRules& rules, int direction, sim::Time now, int current) const;

  const HpaSpec& spec_;
  const HpaSettings& settings_;
  bool seen_ = false;
  std::deque<Entry> proposals_;
  std::deque<Entry> changes_;
};

// What a ReplicaSet looks at when it chooses the pods to delete (controller_utils.go, ActivePodsWithRanks).
struct RemovalFacts {
  bool scheduled = true;
  PodReading::Phase phase = PodReading::Phase::ready;
  int deletion_cost = 0;
  int on_same_node = 1;
  sim::Duration ready_for;
  sim::Duration age;
  double uid = 0;
};
bool removed_before(const RemovalFacts& a, const RemovalFacts& b);

}  // namespace models
