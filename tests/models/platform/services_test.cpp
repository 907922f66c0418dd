#include "tests/support/faults.hpp"

namespace {

using test::within;

// A user every 2 s, each costing the dashboard 4 s of CPU: two cores' worth of work.
const std::string dashboard = R"(
cluster:
  pools:
    main: {cpu: 256, memory: 1Ti, min: 1, max_pods: 1000}
    infra: {cpu: 16, memory: 64Gi, min: 1, taints: [infra]}
platform:
  services:
    web: {requests: {cpu: 1}, request_cpu: 4s, startup: 20s, timeout: 10m}
  requests:
    page: {service: web}
  journey:
    open: {send: [page]}
    start: {starts_server: true}
users:
  all: {count: 900, arrival: {every: 2s}, session: 1m, patience: 2h}
)";
const std::string half_busy =
    "platform.services.web.autoscaler.inline={maxReplicas: 10, targetCPUUtilizationPercentage: 50}";

}  // namespace

TEST_CASE("a dashboard's autoscaler adds the replicas that its load needs, on or off the scenario's nodes") {
  CHECK(test::run(dashboard, {"platform.services.web.timeout=2h"}).metrics.value("time_to_ready.p50") > 900);
  for (const char* place : {"platform.services.web.pools=[infra]", "platform.services.web.pools=null"}) {
    const analysis::Result result = test::run(dashboard, {half_busy, place});
    CHECK(result.metrics.value("users.failed") == 0);
    CHECK(result.metrics.value("time_to_ready.p50") < 20);
    // Two cores at a target of half a core each, within the controller's tolerance.
    CHECK(test::mean_between(result, "services.web.ready", 1500, 1790) == within(0.26, 4));
    CHECK(test::mean_between(result, "services.web.cores", 1500, 1790) == within(0.25, 0.5));
  }
}

TEST_CASE("a service's autoscaler needs a CPU request and a metric that the service has") {
  CHECK(
      test::contains(test::faults(dashboard, {half_busy, "platform.services.web.requests=null"}), "set requests.cpu"));
  CHECK(test::contains(test::faults(dashboard, {half_busy, "platform.services.web.on_control_plane=true"}),
                       "on_control_plane"));
}

TEST_CASE("a dashboard on a crowded node is slowed like any other pod") {
  const test::Settings crowded{"platform.services.web={pools: [infra], replicas: 4, requests: {cpu: 100m}}",
                               "users.all.count=200"};
  test::Settings small = crowded;
  small.emplace_back("cluster.pools.infra.cpu=1");
  CHECK(test::run(dashboard, small).metrics.value("wait.request") >
        2 * test::run(dashboard, crowded).metrics.value("wait.request"));
}
