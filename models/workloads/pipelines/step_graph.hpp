#pragma once

#include "kubernetes/pod_spec.hpp"
#include "models/cluster/pod.hpp"

namespace models {

inline constexpr size_t most_steps = 2000;

// One pod of a pipeline, as its manifest describes it.
struct GraphStep {
  std::string name;           // `outer/inner` within a nested graph; the copies of a loop share one
  std::vector<size_t> after;  // earlier steps
  bool driver = false;
  std::string image;
  ContainerResources resources;
  kubernetes::Constraints constraints;
  std::optional<int> retries;
};

struct StepGraph {
  std::vector<GraphStep> steps;
  bool has_drivers = false;
  std::optional<int> parallelism;
};

// A topological order of the steps. Throws ValueError for a cycle or an unknown name.
std::vector<size_t> dependency_order(const Names& names, const std::vector<Names>& after);
// With a driver before the whole graph and before each step.
std::vector<GraphStep> with_drivers(const std::vector<GraphStep>& steps);

// The graph of an Argo Workflow, WorkflowTemplate or CronWorkflow, or of a compiled Kubeflow Pipelines v2
// definition, with nested graphs and fixed loops flattened. Throws ValueError.
StepGraph read_step_graph(const std::vector<io::Node>& documents);

}  // namespace models
