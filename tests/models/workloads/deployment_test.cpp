#include "analysis/calibration/validation.hpp"
#include "analysis/recording/read.hpp"
#include "io/error.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using test::within;

const std::string service = R"(
cluster:
  kubelet: {sandbox_time: 0s, container_time: 0s, relist: 0s}
  pools:
    main: {cpu: 32, memory: 64Gi, min: 1}
deployments:
  web:
    requests: {cpu: 1}
    load: {curve: {0s: 5}}
    request: {cpu: {exponential: 100ms}}
run: {duration: 1h}
)";

analysis::Estimates run(const test::Settings& settings, int replications = 1) {
  return test::run(service, settings, replications).metrics;
}

const std::string on_connections =
    "deployments.web.autoscaler={inline: {maxReplicas: 2, metrics: [{type: Object, object: {metric: {name: open}, "
    "target: {type: Value, value: 1}}}]}, metrics: {open: {quantity: deployments.web.connections, aggregate: max}}}";

analysis::Validation replay(const std::string& recording, const test::Settings& settings = {}) {
  return validate(test::study("control-plane-lab", settings), analysis::read_recording(recording), {.replications = 2});
}

}  // namespace

TEST_CASE("Deployment: pods that share requests at random are M/M/1 queues") {
  const auto metrics = run({"deployments.web.replicas=2", "deployments.web.load.factor=2"});
  CHECK(metrics.value("deployments.web.requests") == within(0.02, 36000));
  CHECK(metrics.value("deployments.web.latency.mean") == within(0.06, 0.1 / (1 - 0.5)));
  CHECK(metrics.value("deployments.web.pod_hours") == within(0.001, 2));
}

TEST_CASE("Deployment: a connection limit refuses as Erlang's loss formula says") {
  const auto metrics = run({"deployments.web.request={cpu: 0s, wait: 1s}", "deployments.web.server.max_connections=5"});
  CHECK(metrics.value("deployments.web.error_share") == within(0.05, test::erlang_b(5, 5)));
  CHECK(metrics.value("deployments.web.errors.refused") == metrics.value("deployments.web.errors"));
}

TEST_CASE("Deployment: an overloaded pod times requests out, and is named") {
  const auto result = test::run(service, {"deployments.web.load.factor=4", "run.duration=5m"});
  CHECK(result.metrics.value("deployments.web.errors.timed_out") > 1000);
  CHECK(result.bottleneck.kind == analysis::Cause::replicas);
}

TEST_CASE("Deployment: an HPA on CPU settles where the load needs it") {
  // 3.5 cores at 50% of one core each need 7 pods. The tolerance lets 8 stay, after noise has asked for them.
  const auto result =
      test::run(service, {"deployments.web.load.factor=7", "deployments.web.request.cpu=100ms", "run.duration=15m",
                          "deployments.web.autoscaler.inline={maxReplicas: 20, targetCPUUtilizationPercentage: 50}"});
  const double last = result.timeline["deployments.web.replicas"].back();
  CHECK(last >= 7);
  CHECK(last <= 9);
}

TEST_CASE("Deployment: a step reaches the HPA after half a refresh, half a scrape and half a sync") {
  const auto metrics =
      run({on_connections, "deployments.web.load.curve={100s: 5}", "deployments.web.request={cpu: 0s, wait: 30s}",
           "deployments.web.autoscaler.metrics.open.refresh=20s", "run.duration=200s"},
          60);
  CHECK(metrics.value("deployments.web.scale_up.first_at") - 100 == within(0.15, 20 / 2.0 + 60 / 2.0 + 15 / 2.0));
}

TEST_CASE("Deployment: a counter is read as a rate, which climbs over its window") {
  // 5 a second against a target of 2 a pod passes the tolerance once 44% of the 5 minutes hold the load.
  const auto metrics = run(
      {"deployments.web.autoscaler={inline: {maxReplicas: 9, metrics: [{type: Object, object: {metric: {name: rps}, "
       "target: {type: AverageValue, averageValue: 2}}}]}, metrics: {rps: {quantity: deployments.web.requests}}}",
       "deployments.web.load.curve={10m: 5}", "pod_autoscaling.scrape_interval=5s", "run.duration=20m"},
      4);
  CHECK(metrics.value("deployments.web.scale_up.first_at") - 600 == within(0.15, 0.44 * 300 + 10));
  CHECK(metrics.value("deployments.web.replicas.peak") == 3);
}

TEST_CASE("Deployment: a manifest and a recorded series are read from files beside the scenario") {
  const test::Scratch scratch;
  const std::string hpa = scratch.write("hpa.yaml", "kind: HorizontalPodAutoscaler\nspec: {maxReplicas: 9}\n");
  const std::string cores = scratch.write("cpu.csv", "time_s,value\n0,0.5\n600,4\n");
  const auto metrics = run({"deployments.web.load=null", "deployments.web.autoscaler.manifest=" + hpa,
                            "deployments.web.autoscaler.metrics.cpu.trace=" + cores});
  CHECK(metrics.value("deployments.web.replicas.peak") == 5);  // 4 cores at 80%
}

TEST_CASE("Deployment: what cannot work is refused, with the way out") {
  const auto refused = [](const test::Settings& settings, const char* advice) {
    CHECK_THROWS_WITH_AS(test::study(service, settings), doctest::Contains(advice), io::InputError);
  };
  refused({"run=null"}, "set run.duration");
  refused({"deployments.web.load.factor=1e6"}, "shorten the run");
  refused({on_connections, "deployments.web.autoscaler.metrics=null"}, "say what that is under metrics.open");
  refused({"deployments.web.requests=null", "deployments.web.autoscaler.inline={maxReplicas: 3}"}, "set requests.cpu");
  refused({"deployments.web.node_selector={disk: ssd}"}, "add them to a pool's labels");
}

TEST_CASE("Deployment: the larger image of cmsweb-dbs delays its pods by its download and unpacking") {
  const auto start = [](const char* image) {
    return test::run("cmsweb-dbs",
                     {std::string("deployments.dbs.image=") + image, "run.duration=7m", "images.small.startup=4s",
                      "images.large.startup=4s", "deployments.dbs.readiness=null"})
        .metrics.value("deployments.dbs.scale_up.pod_start");
  };
  CHECK(start("large") - start("small") == within(0.05, (325.96 - 19.17) / 50 + (977.88 - 57.51) / 158));
}

TEST_CASE("HPA: replaying the lab gives the real controllers' replica sequences") {
  for (const char* name : {"lab-hpa", "lab-hpa-value"}) {
    CAPTURE(name);
    const analysis::Validation validation = replay(test::source_path("examples/recordings/") + name);
    CHECK(validation.comparisons.size() == 9);
    CHECK(validation.find("deployments.no-behavior.changes")->observed >= 10);
    CHECK(validation.passes());
  }
}

TEST_CASE("HPA: a replay with the wrong cooldown, or with pods that are Ready too soon, does not pass") {
  const std::string folder = test::source_path("examples/recordings/");
  CHECK_FALSE(replay(folder + "lab-hpa", {"pod_autoscaling.downscale_stabilization=5m"}).passes());
  CHECK_FALSE(replay(folder + "lab-hpa-value", {"cluster.kubelet.sandbox_time=1s"}).passes());
}

TEST_CASE("HPA: the lab's untrimmed recording replays too" * doctest::skip(test::no_shared_data())) {
  CHECK(replay(test::shared_path("lab/hpa")).passes());
}
