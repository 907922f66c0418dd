#include "models/workloads/pipelines/pipeline_config.hpp"

#include <climits>

#include "io/error.hpp"
#include "models/cluster/doubts.hpp"
#include "models/workloads/pipelines/step_graph.hpp"
#include "parameters/manifest.hpp"

namespace models {
namespace {

// What the scenario says of one step, or of all.
struct GivenStep {
  std::string name;
  Names after;
  PodConfig pod;
  StepWork work;
  std::optional<int> retries;
};

// Only each_step has defaults. A named step starts with each_step's values in step.work, and overrides some.
void declare_step(Section& section, GivenStep& step, const PodChoices& choices, bool with_defaults) {
  const auto declare_key = [&](const char* key, Parameter::Kind kind, Unit unit, const char* help, const char* fallback,
                               const std::function<void(const sim::Shape&)>& set) {
    section.custom(key, kind, {help, with_defaults ? fallback : nullptr, assumed, {.unit = unit}},
                   [&](const io::Node& node) {
                     const sim::Shape shape = parse_shape(node, unit);
                     if (kind == Parameter::Kind::value && !node.is_scalar()) throw ValueError("needs one value");
                     if (unit == Unit::share && shape.scale > 1) throw ValueError("is above 100%; write it like 2%");
                     set(shape);
                   });
  };
  constexpr auto distribution = Parameter::Kind::distribution;
  constexpr auto value = Parameter::Kind::value;
  StepWork& work = step.work;
  declare(section, step.pod, choices);
  declare_key("duration", distribution, Unit::seconds, "On a node with CPU to spare.", "1m",
              [&](const sim::Shape& shape) { work.duration.shape = shape; });
  declare_key("cpu", value, Unit::cores, "CPU that it really uses.", "1",
              [&](const sim::Shape& shape) { work.cpu = {shape.scale}; });
  declare_key("memory", distribution, Unit::bytes, "Memory that it really uses.", "0",
              [&](const sim::Shape& shape) { work.memory.shape = shape; });
  declare_key("failure_rate", value, Unit::share, "The chance that an attempt fails at its end.", "0",
              [&](const sim::Shape& shape) { work.failure_rate = shape.scale; });
  section.field("retries", step.retries, {"Further attempts after a failure; none if absent.", {.most = 100}});
}

// Throws ValueError.
std::vector<GraphStep> graph_of(const std::vector<GivenStep>& given) {
  std::vector<Names> after;
  after.reserve(given.size());
  for (const GivenStep& step : given) after.push_back(step.after);
  std::vector<GraphStep> steps;
  for (const size_t index : dependency_order(names_of(given), after)) {
    GraphStep step{given[index].name};
    for (const std::string& name : after[index]) step.after.push_back(index_of(name, names_of(steps)));
    steps.push_back(std::move(step));
  }
  return steps;
}

// Precedence: the step's own keys, then the manifest, then each_step.
std::pair<PodConfig, StepWork> resolve(const GraphStep& step, const GivenStep& usual,
                                       const std::vector<GivenStep>& given, const PodChoices& choices) {
  PodConfig listed{{}, step.resources};
  if (!step.constraints.selector.empty())
    listed.placement.node_selector.emplace(step.constraints.selector.begin(), step.constraints.selector.end());
  if (const auto image = std::ranges::find(choices.images, step.image, &ImageConfig::name);
      image != choices.images.end())
    listed.container.image = image - choices.images.begin();
  listed = listed.over(usual.pod);
  if (!step.constraints.tolerations.empty()) listed.placement.tolerations = Names();
  for (const PoolConfig& pool : choices.pools) {
    if (step.constraints.tolerations.empty()) break;
    std::ranges::copy_if(pool.taints, std::back_inserter(*listed.placement.tolerations),
                         [&](const std::string& taint) { return step.constraints.tolerates_key(taint); });
  }
  const auto found = std::ranges::find(given, step.name, &GivenStep::name);
  const GivenStep own = found == given.end() ? GivenStep{.work = usual.work} : *found;
  StepWork work = own.work;
  work.retries = own.retries.value_or(step.retries.value_or(usual.retries.value_or(0)));
  return {own.pod.over(listed), work};
}

}  // namespace

void declare(Section& section, PipelineEngineConfig& config) {
  const char* argo = "Argo Workflows 3.4";
  const char* kubeflow = "kubeflow/pipelines backend";
  section.section("controller", "The workflow controller.", [&](Section& inner) {
    PipelineEngineConfig::Controller& controller = config.controller;
    inner.field("workers", controller.workers,
                {"Runs reconciled at once.", "32", argo, {.most = 1000, .positive = true}});
    declare(inner, controller.client, "20", "30", argo);
    inner.field("requeue_delay", controller.requeue_delay,
                {"From a change until it looks at the run; changes meanwhile share that look.", "10s", argo});
    inner.field("parallelism", controller.parallelism,
                {"Runs in progress at once.", "unlimited", argo, {.positive = true, .unlimited = true}});
    inner.field("pods_per_second", controller.pods_per_second,
                {"resourceRateLimit, with a burst of one; 0 for no limit.", "0", argo});
  });
  section.section("api_server", "The pipelines API server.", [&](Section& inner) {
    PipelineEngineConfig::ApiServer& server = config.api_server;
    inner.field("cores", server.cores, {"CPU that it can use.", "1", assumed, {.least = 0.01}});
    declare(inner, server.client, "5", "10", nullptr);
    inner.field("create_cpu", server.create_cpu,
                {"CPU to create a run.", "50ms", assumed, {.most = 60, .doubt = doubt::pipeline}});
    inner.field("call_cpu", server.call_cpu,
                {"CPU for any other call.", "10ms", assumed, {.most = 60, .doubt = doubt::pipeline}});
    inner.field("database", server.database,
                {"Each call's wait for the database.",
                 "{lognormal: {median: 10ms, sigma: 0.5}}",
                 assumed,
                 {.most = 60, .doubt = doubt::pipeline}});
  });
  section.section("persistence_agent", "Copies each run's state to the database, which clients read.",
                  [&](Section& inner) {
                    inner.field("workers", config.agent_workers,
                                {"Runs reported at once.", "2", kubeflow, {.most = 1000, .positive = true}});
                    declare(inner, config.agent_client, "5", "10", kubeflow);
                  });
  section.field("init_time", config.init_time,
                {"The executor's init container, in every pod.", "1s", assumed, {.doubt = doubt::pipeline}});
  section.field(
      "finish_time", config.finish_time,
      {"From a step's end until its pod shows it: saving outputs.", "2s", assumed, {.doubt = doubt::pipeline}});
  section.section("driver", "The pods that prepare each step of a v2 pipeline.", [&](Section& driver) {
    sim::Cores cpu;
    sim::Bytes memory;
    driver.field("duration", config.driver_time, {"How long one works.", "2s"});
    driver.field("cpu", cpu, {"Its CPU request, which it also uses.", "100m", kubeflow});
    driver.field("memory", memory, {"Its memory request.", "64Mi", kubeflow});
    config.driver = {cpu, memory};
  });
}

void declare(Section& section, PipelineConfig& config, const PipelineEngineConfig& engine, const PodChoices& choices) {
  declare(section, config.submissions, {"pipelines", config.name});
  StepGraph graph;
  declare_manifest(section, "A file with an Argo Workflow or a compiled v2 pipeline, from which the steps are read.",
                   "Instead, the same in place.",
                   [&](const Documents& documents) { graph = read_step_graph(documents); });
  const bool listed = section.has("manifest") || section.has("inline");
  GivenStep usual;
  section.section("each_step", "What holds for a step unless the manifest or its own keys say otherwise.",
                  [&](Section& inner) { declare_step(inner, usual, choices, true); });
  std::vector<GivenStep> given;
  section.collection("steps", "The steps by name; with a manifest, what to add to or change in its steps.", given,
                     [&](Section& entry, GivenStep& step) {
                       step.work = usual.work;
                       entry.field("after", step.after, {"The steps that must succeed first."});
                       declare_step(entry, step, choices, false);
                       if (listed && entry.has("after")) entry.reject("after", "comes from the manifest; remove it");
                       const Names known = names_of(graph.steps);
                       if (!known.empty() && std::ranges::count(known, step.name) == 0)
                         entry.reject("", "is not a step of the manifest; " + io::suggest(step.name, known));
                     });
  section.field("drivers", graph.has_drivers,
                {"A driver pod before each step; if absent, only for a compiled v2 pipeline."});
  section.field(
      "parallelism", graph.parallelism,
      {"Pods of one run at once; if absent, the manifest's or no limit.", {.positive = true, .unlimited = true}});
  config.parallelism = graph.parallelism.value_or(INT_MAX);
  section.field(
      "timeout", config.timeout,
      {"A run is stopped, and has failed, this long after it was created.", "24h", assumed, {.positive = true}});
  section.field(
      "poll_interval", config.poll_interval,
      {"How often the client asks about each unfinished run.", "60s", "Kubeflow's benchmark notebook", {.least = 1}});
  section.field("delete", config.deletes,
                {"The client deletes its runs, and so their pods, once all have ended.", "false"});
  if (!section.sound()) return;
  try {
    if (!listed) graph.steps = graph_of(given);
  } catch (const ValueError& error) {
    return section.reject("steps", error.what());
  }
  if (graph.steps.empty())
    return section.reject("", "has no steps; give a manifest, or steps such as {train: {duration: 5m}}");

  for (const GraphStep& step : graph.has_drivers ? with_drivers(graph.steps) : graph.steps) {
    auto [pod, work] = resolve(step, usual, given, choices);
    if (step.driver) {
      pod = {{}, engine.driver, usual.pod.placement};
      work = {engine.driver_time, *engine.driver.cpu_request};
    }
    PodSpec spec = pod.spec(section, choices);
    spec.has_controller = false;  // none that the Cluster Autoscaler knows
    spec.add({.init = true, .startup = engine.init_time}, {});
    config.steps.push_back({step.name, step.after, std::move(spec), work});
  }
  config.submissions.pods_each = config.steps.size();
}

}  // namespace models
