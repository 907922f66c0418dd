#include "analysis/experiments/limit.hpp"
#include "io/file.hpp"
#include "tests/support/faults.hpp"

namespace {

using test::within;

// Each user signs in with one request to a service that is an event loop.
const std::string one_thread = R"(
cluster:
  kubelet: {sandbox_time: 0s, container_time: 0s, relist: 0s}
  pools:
    main: {cpu: 64, memory: 1Ti, min: 1, max_pods: 5000}
platform:
  services:
    web: {request_cpu: 1s, timeout: 1h, event_loop: {blocked: 0}}
  requests:
    page: {service: web}
  journey:
    login: {send: [page]}
    spawn: {starts_server: true}
users:
  all: {count: 200, arrival: {every: 0s}, session: 1s, patience: 10h, retries: 0, requests: {cpu: 1m, memory: 1Mi}}
)";

analysis::Estimates lab_hub(const test::Settings& settings, int replications = 1) {
  return test::run("jupyterhub-lab", settings, replications).metrics;
}

analysis::Result cluster_case(const std::string& name, const test::Settings& settings = {}) {
  return test::run(io::read_file(test::source_path("tests/cases/clusters/" + name + ".yaml")), settings);
}

}  // namespace

TEST_CASE("hub: an event loop with requests of one turn is an M/D/1 queue") {
  const auto metrics = test::run(one_thread, {"users.all={count: 20000, arrival: {poisson: 2s}}"}).metrics;
  CHECK(metrics.value("wait.request") == within(0.04, 1 + 0.5 / (2 * (1 - 0.5))));  // Pollaczek and Khinchine
}

TEST_CASE("hub: a thread that waits for its database is saturated below one core") {
  const auto metrics = test::run(one_thread, {"platform.services.web.event_loop.blocked=0.25"}).metrics;
  CHECK(metrics.value("services.web.cores.peak") == within(0.001, 0.8));
  CHECK(metrics.value("time_to_ready.max") == within(0.001, 250));
}

TEST_CASE("hub: requests of many turns end together, and a call fails if the loop is too slow to see its answer") {
  const auto many = test::run(one_thread, {"platform.requests.page.turns=10"}).metrics;
  CHECK(many.value("time_to_ready.mean") == within(0.01, 190));
  test::Settings calls{"platform.requests.page.calls=[get]", "platform.services.web.event_loop.call_timeout=3s"};
  // All but the last few wait behind the others' work.
  CHECK(test::run(one_thread, calls).metrics.value("users.failed") >= 196);
  calls.emplace_back("platform.services.web.event_loop.call_retries_for=10m");
  CHECK(test::run(one_thread, calls).metrics.value("users.failed") == 0);
}

TEST_CASE("a service finishes the requests of clients that have timed out") {
  const auto result =
      test::run(one_thread, {"platform.services.web={event_loop: null, timeout: 10s}", "run.duration=10m"});
  CHECK(result.metrics.value("users.failed") == 200);
  CHECK(test::mean_between(result, "services.web.cores", 0, 600) == within(0.01, 200 / 600.0));
}

TEST_CASE("hub: progress pages cost watchers times events") {
  // 50 users watch pods that have 7 events each, and so cost the hub 50 x 350 x 10 us a second.
  const auto result = test::run(
      "jupyterhub-lab", {"users.students={count: 50, arrival: {every: 0.1s}}", "cluster.kubelet.sandbox_time=1s",
                         "images.emulated.startup=100s", "platform.spawner.http_timeout=10m",
                         "platform.requests.progress={weight: 0, weight_per_event: 0.001}",
                         "platform.services.hub={request_cpu: 10ms, idle_cpu: 0}"});
  CHECK(test::mean_between(result, "services.hub.cores", 20, 90) == within(0.02, 50 * 350 * 10e-6));
}

TEST_CASE("hub: after a restart it adopts the pods that run, and deletes the rest") {
  const auto after_restart = [](const char* pod_start) {
    return lab_hub({"users.students={count: 10, retry_delay: 1s}",
                    std::string("cluster.kubelet.sandbox_time=") + pod_start,
                    "events.crash={at: 10s, for: 20s, restart: {service: hub}}", "platform.spawner.silence=0s"});
  };
  const auto adopted = after_restart("20s");
  CHECK(adopted.value("time_to_ready.max") == within(0.04, 30.5));
  CHECK(adopted.value("spawn_wait.max") == within(0.04, 30.5));
  // Back at 30 s, it dials each for about 30 s; then the users start again and wait 50 s, and up to 5 s to be noticed.
  CHECK(after_restart("50s").value("time_to_ready.mean") == within(0.04, 30 + 30 + 50 + 2 - 2));
}

TEST_CASE("hub: at its memory limit it is killed, and limit says at how many users") {
  const test::Settings small{
      "platform.services.hub={limits: {memory: 200MB}, memory_use: {base: 100MB, per_server: 1MB}}",
      "users.students={count: 100, arrival: {within: 5m}}"};
  const auto fits = lab_hub(small);
  CHECK(fits.value("services.hub.memory.peak") == 200e6);
  CHECK(fits.value("services.hub.out_of_memory") == 0);
  const analysis::Result over = test::run("jupyterhub-lab", {small[0], small[1], "users.students.count=150"});
  CHECK(over.metrics.value("services.hub.out_of_memory") >= 1);
  CHECK(over.bottleneck.kind == analysis::Cause::service_memory);

  const analysis::LimitResult limit = find_limit(
      test::study("jupyterhub-lab", {small[0], small[1], "objectives.users.failed=<= 0"}), {.replications = 1}, 200);
  const auto memory = std::ranges::find(limit.run_outs, "memory of the hub", &analysis::RunOut::resource);
  REQUIRE(memory != limit.run_outs.end());
  CHECK(memory->middle == within(0.04, 101));
}

TEST_CASE("hubs: each has its own limits, thread and failures, on the same nodes") {
  const test::Settings two{"platform.hubs.small={server_limit: 20}",
                           "users.guests={count: 50, arrival: {every: 1s}, image: emulated, hub: small, retries: 0}"};
  const auto metrics = lab_hub(two);
  CHECK(metrics.value("groups.guests.failed") == 30);
  CHECK(metrics.value("groups.students.failed") == 0);
  CHECK(metrics.value("users.peak_concurrent") == 220);
  CHECK(metrics.value("services.hub.cores.peak") == within(0.03, lab_hub({}).value("services.hub.cores.peak")));
  CHECK(metrics.value("services.small-hub.memory.peak") < metrics.value("services.hub.memory.peak"));

  const auto failing = lab_hub({two[0], two[1], "platform.hubs.small.start_timeout=1s"});
  CHECK(failing.value("platform.restarts") >= 1);
  CHECK(failing.value("users.first_try") == 200);
  CHECK(test::contains(test::faults("jupyterhub-lab", {two[1]}), "users.guests.hub"));
}

TEST_CASE("hub: five refusals by a quota in a row restart it") {
  const auto restarts = [](int users) {
    return lab_hub({"platform.quota={pods: 10, scope: all}",
                    "users.students={arrival: {every: 30s}, retries: 0, count: " + std::to_string(users) + "}"})
        .value("platform.restarts");
  };
  CHECK(restarts(14) == 0);
  CHECK(restarts(15) == 1);
}

TEST_CASE("hub: idle with 3,000 servers, it takes less CPU than a hub of 2020, which is inside its ranges") {
  const analysis::Result result = cluster_case("hub-3000");
  const double end = result.metrics.value("run.length");
  CHECK(result.metrics.value("users.failed") == 0);
  CHECK(test::mean_between(result, "services.hub.cores", end - 500, end) < 0.58);  // IBM/jupyter-tools
  const analysis::Study preset = test::study("jupyterhub-class");
  const auto range = [&](const std::string& key) {
    return *preset.parameters.find("platform.services.hub." + key)->range;
  };
  CHECK(3000 * range("per_server").high > 0.58);
  CHECK(range("memory_use.base").low + 3000 * range("memory_use.per_server").low < sim::mebibytes(570).value);
}

TEST_CASE("Kubeflow: in a burst the pods are ready within a minute, and a low rate limit makes their statuses lag") {
  // kubeflow/kubeflow issue 6452. Its 700 pods in a minute need more than kube-controller-manager's stock 20 calls a
  // second.
  const auto lag_with = [](const std::string& client) {
    const analysis::Result result = cluster_case("kubeflow-burst", {"cluster.controller_manager={qps: 300, burst: 400}",
                                                                    "platform.controllers.notebook=" + client});
    double last_pod = 0;
    for (const models::Visit& visit : result.visits)
      last_pod = std::max(last_pod, test::time_to_ready(visit) - test::waited(visit, models::Wait::poll));
    CHECK(last_pod < 60);
    return result.metrics.value("time_to_ready.max") - last_pod;
  };
  CHECK(lag_with("{qps: 20, burst: 30}") > 25);
  CHECK(lag_with("{qps: 100, burst: 200}") < 15);  // with a poll of 8 s
}

TEST_CASE("Kubeflow and OpenShift AI have today's defaults") {
  CHECK(cluster_case("kubeflow").metrics.value("nodes.peak") == 25);  // 300 users, 12 to a node
  const auto workbench = test::run(test::bare, {"platform.preset=openshift-ai", "users.all.requests=null"}).metrics;
  CHECK(workbench.value("pools.main.seats") == std::floor(16 / 2.1));
  CHECK(workbench.value("wait.poll") < 3);
}
