#include "io/error.hpp"
#include "models/workloads/pipelines/step_graph.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using test::within;

// A diamond whose critical path is 65 + 205 + 45 s, with pods that start and end at once.
const std::string diamond = R"(
cluster:
  kubelet: {sandbox_time: 0s, container_time: 0s, relist: 0s, stop_time: 0s}
  nodes: {reserved: {eviction: 0}}
  pools:
    main: {cpu: 8, memory: 8Gi, min: 1}
pipeline_engine: {init_time: 0s, finish_time: 0s}
pipelines:
  p:
    count: 1
    steps:
      join: {after: [short, long], duration: 45s}
      load: {duration: 65s}
      short: {after: [load], duration: 100s}
      long: {after: [load], duration: 205s}
)";
constexpr double critical_path = 65 + 205 + 45;
const std::string no_delay = "pipeline_engine.controller.requeue_delay=0s";

double measure(const std::string& metric, const test::Settings& settings = {}) {
  return test::run(diamond, settings).metrics.value("pipelines.p." + metric);
}

std::string outline(const std::string& yaml) {
  std::string text;
  for (const models::GraphStep& step : models::read_step_graph(io::parse_yaml_documents(yaml, "p.yaml")).steps) {
    text += step.name + (step.driver ? "*" : "");
    for (const size_t earlier : step.after) text += '<' + std::to_string(earlier);
    text += ' ';
  }
  return text;
}

const std::string argo = R"(
apiVersion: argoproj.io/v1alpha1
kind: Workflow
spec:
  entrypoint: main
  onExit: work
  templates:
    - name: main
      dag:
        tasks:
          - {name: last, template: work, depends: "(fan.Succeeded || fan.Skipped) && inner"}
          - {name: first, template: work}
          - {name: fan, template: work, dependencies: [first], withItems: [a, b]}
          - {name: inner, template: two, dependencies: [first]}
    - name: two
      steps: [[{name: x, template: work}], [{name: y, template: work}]]
    - name: work
      retryStrategy: {limit: "2"}
      container: {image: busybox, resources: {requests: {cpu: 500m, memory: 1Gi}}}
)";

const std::string compiled = R"(
components:
  comp-a: {executorLabel: exec-a}
  comp-for-loop-1: {dag: {tasks: {b: {componentRef: {name: comp-a}}}}}
deploymentSpec:
  executors:
    exec-a: {container: {image: "python:3.9", resources: {cpuRequest: 2.0, memoryLimit: 4.0}}}
root:
  dag:
    tasks:
      a: {componentRef: {name: comp-a}}
      for-loop-1: {componentRef: {name: comp-for-loop-1}, dependentTasks: [a], parameterIterator: {items: {raw: '[1, 2]'}}}
schemaVersion: 2.1.0
---
platforms:
  kubernetes: {deploymentSpec: {executors: {exec-a: {nodeSelector: {labels: {disk: ssd}}}}}}
)";

}  // namespace

TEST_CASE("Pipelines: a run alone takes its critical path and one requeue delay for each level") {
  CHECK(measure("duration.max") == within(0.001, critical_path + 3 * 10));
  CHECK(measure("duration.max", {no_delay}) == within(0.001, critical_path));
  CHECK(measure("wait.work") == within(1e-9, critical_path));
  CHECK(measure("wait.requeue") == within(0.001, 30));
}

TEST_CASE("Pipelines: drivers make 2n + 1 pods, and each waits for the controller too") {
  const test::Settings v2{"pipelines.p.drivers=true", "pipeline_engine.driver.duration=25s"};
  CHECK(measure("pods", v2) == 9);
  CHECK(measure("duration.max", v2) == within(0.001, critical_path + 4 * 25 + 7 * 10));
}

TEST_CASE("Pipelines: parallelism limits hold back pods and runs") {
  CHECK(measure("duration.max", {no_delay, "pipelines.p.parallelism=1"}) == within(0.001, critical_path + 100));
  const auto result = test::run(diamond, {no_delay, "pipelines.p.count=3", "pipeline_engine.controller.parallelism=1"});
  CHECK(result.metrics.value("pipelines.p.duration.max") == within(0.002, 3 * critical_path));
  CHECK(result.bottleneck.kind == analysis::Cause::parallelism);
}

TEST_CASE("Pipelines: steps that request nothing share the CPU, and those that do wait for room") {
  const auto crowded = test::run(diamond, {no_delay, "pipelines.p.count=32"});
  CHECK(crowded.metrics.value("pipelines.p.duration.max") == within(0.03, 32 * (critical_path + 100) / 8));
  CHECK(crowded.bottleneck.kind == analysis::Cause::step_cpu);
  const auto queued = test::run(diamond, {"pipelines.p.count=32", "pipelines.p.each_step.requests.cpu=1"});
  CHECK(queued.metrics.value("pipelines.p.wait.crowding") < 0.01);
  CHECK(queued.bottleneck.kind == analysis::Cause::no_room);
  double parts = 0;
  for (const char* wait : {"parallelism", "requeue", "controller", "node", "overhead", "work", "crowding"})
    parts += queued.metrics.value(std::string("pipelines.p.wait.") + wait);
  CHECK(parts == within(1e-9, queued.metrics.value("pipelines.p.duration.mean")));
}

TEST_CASE("Pipelines: the API server's and the controller's rate limits pace a burst") {
  const test::Settings burst{"pipelines.p.count=60", "pipelines.p.each_step.cpu=0", "cluster.pools.main.min=2"};
  CHECK(measure("create_latency.p50", burst) == within(0.05, 1 / 5.0));
  test::Settings slow = burst;
  slow.emplace_back("pipeline_engine.controller.qps=1");
  const auto result = test::run(diamond, slow);
  CHECK(result.metrics.value("pipelines.p.duration.max") > 60 * 4 * 2);  // each pod is created and labelled
  CHECK(result.bottleneck.kind == analysis::Cause::workflow_controller);
}

TEST_CASE("Pipelines: runs fail as often as their steps' rates and retries imply") {
  test::Settings flaky{"pipelines.p.count=400", "pipelines.p.arrival.every=10s",
                       "pipelines.p.each_step={cpu: 0, failure_rate: 20%}"};
  CHECK(measure("runs.succeeded", flaky) == within(0.15, 400 * std::pow(0.8, 4)));
  flaky.emplace_back("pipelines.p.each_step.retries=1");
  CHECK(measure("runs.succeeded", flaky) == within(0.06, 400 * std::pow(0.96, 4)));
}

TEST_CASE("Pipelines: every run ends, and is counted") {
  CHECK(measure("runs.out_of_memory", {"pipelines.p.each_step.memory=5Gi"}) == 1);
  CHECK(measure("runs.timed_out", {"pipelines.p.steps.long.requests.cpu=99", "pipelines.p.timeout=1h"}) == 1);
  CHECK(measure("runs.timed_out",
                {"pipelines.p.count=3", "pipeline_engine.controller.parallelism=1", "pipelines.p.timeout=400s"}) == 2);
  CHECK(measure("runs.unfinished", {"pipelines.p.count=3", "pipelines.p.arrival.every=1m", "run.cutoff=90s"}) == 3);
  CHECK(
      measure("runs.evicted", {"users.u={count: 1, start: 30s, arrival: {every: 1s}, requests: {cpu: 8}, priority: 9}",
                               "pipelines.p.each_step.requests.cpu=1"}) == 1);
}

TEST_CASE("Pipelines: finished pods stay in the API until their run is deleted") {
  const auto pods_left = [](const char* deletes) {
    return test::run(diamond, {std::string("pipelines.p.delete=") + deletes, "run.duration=10m"})
        .timeline["pods.total"]
        .back();
  };
  CHECK(pods_left("false") == 4);
  CHECK(pods_left("true") == 0);
}

TEST_CASE("Pipelines: an Argo Workflow is flattened, and the scenario adds to its steps") {
  CHECK(outline(argo) == "first fan<0 fan<0 inner/x<0 inner/y<3 last<1<2<4 work<0<1<2<4<5 ");
  const test::Scratch scratch;
  const auto study = test::study(
      diamond, {"pipelines.q={count: 1, each_step: {duration: 7s, requests: {cpu: 3}}, steps: {fan: {duration: 9s}}}",
                "pipelines.q.manifest=" + scratch.write("p.yaml", argo)});
  const auto& steps = study.scenario.workloads.pipelines.at(1).steps;
  CHECK(steps[0].work.duration.mean().value == 7);
  CHECK(steps[2].work.duration.mean().value == 9);
  CHECK(steps[2].work.retries == 2);
  CHECK(steps[2].pod.requests.cpu().value == 0.5);
}

TEST_CASE("Pipelines: a compiled v2 pipeline has a driver for each nested graph") {
  CHECK(outline(compiled) == "a for-loop-1*<0 for-loop-1/b<1 for-loop-1*<0 for-loop-1/b<3 ");
  const models::StepGraph graph = models::read_step_graph(io::parse_yaml_documents(compiled, "p.yaml"));
  CHECK(with_drivers(graph.steps).size() == 1 + 5 + 3);
  CHECK(graph.steps[0].resources.memory_limit->value == 4e9);
  CHECK(graph.steps[0].constraints.selector.at("disk") == "ssd");
}

TEST_CASE("Pipelines: a step's GPUs and tolerations follow the rules of Kubernetes and Argo") {
  const auto pod_of = [](const std::string& workflow, const std::string& step) {
    const auto study = test::study(diamond, {"cluster.pools.tainted={cpu: 8, memory: 8Gi, min: 1, taints: [gpu]}",
                                             "pipelines.q={count: 1, inline: {entrypoint: a, tolerations: [" +
                                                 workflow + "], templates: [{name: a, " + step + "}]}}"});
    return study.scenario.workloads.pipelines.at(1).steps.at(0).pod;
  };
  const auto tolerated = [&](const std::string& workflow, const std::string& own) {
    return static_cast<bool>(pod_of(workflow, "container: {}, tolerations: [" + own + "]").allowed_pools.at(1));
  };
  CHECK(pod_of("", "container: {resources: {limits: {amd.com/gpu: 2}}}").requests[models::Resource::gpus] == 2);
  CHECK(tolerated("", "{operator: Exists}"));
  CHECK(tolerated("{key: gpu, value: a100, effect: NoSchedule}", ""));
  CHECK_FALSE(tolerated("", "{key: other, operator: Exists}"));
  CHECK_FALSE(tolerated("", "{key: gpu, operator: Exists, effect: PreferNoSchedule}"));
  CHECK_FALSE(tolerated("{key: gpu}", "{key: other}"));  // the template's list replaces the workflow's
}

TEST_CASE("Pipelines: a graph of unknown size, or with a cycle, is refused") {
  CHECK_THROWS_WITH(outline("{entrypoint: a, templates: [{name: a, steps: [[{name: again, template: a}]]}]}"),
                    doctest::Contains("calls itself"));
  CHECK_THROWS_WITH(
      outline("{entrypoint: a, templates: [{name: a, steps: [[{name: b, template: a, withParam: '{{x}}'}]]}]}"),
      doctest::Contains("replace it with a fixed list"));
  CHECK_THROWS_WITH_AS(test::study(diamond, {"pipelines.p.steps.load.after=[join]"}),
                       doctest::Contains("comes after itself"), io::InputError);
}

TEST_CASE("Pipelines: a burst of runs slows notebook starts on the nodes that they share") {
  const auto alone = test::run("pipelines-and-notebooks", {"pipelines.training.count=0"}).metrics;
  const auto shared = test::run("pipelines-and-notebooks").metrics;
  CHECK(alone.value("wait.node") < 1);
  CHECK(shared.value("time_to_ready.p90") > 2 * alone.value("time_to_ready.p90"));
}

TEST_CASE("a step can set its pipeline's priority back to 0") {
  const auto steps = test::study(test::bare, {"pipelines.p={count: 1, each_step: {priority: 5}, steps: {a: {duration: "
                                              "1s}, b: {duration: 1s, priority: 0}}}"})
                         .scenario.workloads.pipelines.at(0)
                         .steps;
  std::vector<int> priorities;
  for (const models::PipelineStep& step : steps) {
    if (step.name == "a" || step.name == "b") priorities.push_back(step.pod.priority);
  }
  CHECK(priorities == std::vector{5, 0});
}
