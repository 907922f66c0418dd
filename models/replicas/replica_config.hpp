#pragma once

#include "models/cluster/pod_config.hpp"
#include "models/load/curve.hpp"
#include "models/replicas/hpa_rules.hpp"

namespace models {

// Something that a model exports, and that an autoscaler may follow.
struct Exported {
  std::string owner;  // such as `deployments.web`
  std::string what;
  bool per_pod = false;
  bool counter = false;  // it is read as a rate

  std::string name() const { return owner + '.' + what; }
};

// The HPA controller, and the path by which metrics reach it.
struct PodAutoscalingConfig {
  HpaSettings controller;
  sim::Duration scrape_interval;
  sim::Duration rate_window;
  sim::Duration resource_interval;
};
void declare(Section& section, PodAutoscalingConfig& config);

// What stands behind one metric of an HPA: an exported quantity or a recorded series.
struct MetricSource {
  enum class Aggregate { sum, avg, max, min };

  std::string name;
  std::optional<Exported> quantity;
  Aggregate aggregate{};
  sim::Duration refresh;
  Curve series;
};

struct HpaConfig {
  HpaSpec spec;
  std::vector<MetricSource> sources;  // in the order of spec.metrics
  std::optional<sim::Time> created;
};

// The pods of a Deployment, and what resizes it.
struct ReplicaConfig {
  std::string key;  // the owner of what it exports
  PodSpec pod;
  int replicas = 0;
  std::optional<HpaConfig> autoscaler;
  Path path;  // of its section in the scenario

  int most() const { return autoscaler ? autoscaler->spec.max : replicas; }
  // Its pods run on nodes that the scenario does not describe.
  bool is_outside() const { return pod.allowed_pools.empty(); }
};

struct ReplicaChoices {
  PodChoices pods;
  const PodAutoscalingConfig& autoscaling;
  std::vector<Exported> exported;
};
// Needs config.key.
void declare(Section& section, ReplicaConfig& config, const ReplicaChoices& choices);
// Only its `autoscaler` section. Needs config.key and config.pod.
void declare_autoscaler(Section& section, ReplicaConfig& config, const ReplicaChoices& choices);

}  // namespace models
