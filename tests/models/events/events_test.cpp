#include "analysis/report/answers.hpp"
#include "analysis/saved/results.hpp"
#include "tests/support/faults.hpp"

using test::bare;
using test::contains;
using test::within;

namespace {

analysis::Result with_event(const std::string& scenario, const std::string& event, test::Settings settings = {}) {
  settings.push_back("events.x=" + event);
  return test::run(scenario, settings);
}

double during(const analysis::Result& result, const std::string& metric) {
  const auto interval = result.metrics["events.x." + metric].interval;
  REQUIRE_MESSAGE(interval, metric);
  return interval->value;
}

std::string error_of(const std::string& event, test::Settings settings = {}) {
  settings.push_back("events.x=" + event);
  return test::faults(bare, settings);
}

const test::Settings three_nodes{"cluster.pools.main.min=3", "cluster.pools.main.max=3", "users.all.count=9"};

}  // namespace

TEST_CASE("events: one of three control-plane nodes is lost, and the other two take its load") {
  const auto before = test::run("openshift-ai-300");
  const auto after = with_event("openshift-ai-300", "{at: 5m, lose_control_plane: 1}");
  const auto busy = [](const analysis::Result& result, int node) {
    return 8 - test::mean_between(result, "control_plane.nodes." + std::to_string(node) + ".idle_cores", 420, 840);
  };
  CHECK(busy(after, 3) < 1e-6);
  // All of the lost node's load moves, but for what it used when nothing happened.
  const double base = test::study("openshift-ai-300").scenario.cluster.control_plane.costs.base.value;
  CHECK(busy(after, 1) + busy(after, 2) == within(0.03, busy(before, 1) + busy(before, 2) + busy(before, 3) - base));
  CHECK(busy(after, 1) > 1.2 * busy(before, 1));
  CHECK(after.metrics.value("users.failed") == 0);
}

TEST_CASE("events: without a quorum nothing starts, and running notebooks carry on") {
  const auto result = with_event("openshift-ai-300", "{at: 5m, for: 10m, lose_control_plane: 2}");
  const double running = test::mean_between(result, "users.running", 335, 340);
  CHECK(running > 50);
  CHECK(test::mean_between(result, "users.running", 340, 900) == running);
  CHECK(during(result, "users.interrupted") == 0);
  CHECK(during(result, "availability") == 1);
  CHECK(result.metrics.value("users.succeeded") == 300);
  CHECK(result.bottleneck.kind == analysis::Cause::event);
  REQUIRE(result.events.at(0).objectives.size() == 2);
  CHECK_FALSE(result.events[0].objectives[0].met);

  const auto for_good = with_event("openshift-ai-300", "{at: 5m, lose_control_plane: 2}");
  CHECK(for_good.metrics.value("users.failed") == 300 - for_good.metrics.value("users.succeeded"));
  CHECK(for_good.metrics.value("users.peak_concurrent") == running);
}

TEST_CASE("events: with etcd elsewhere, one API server of two is enough") {
  const test::Settings two{"cluster.control_plane.count=2", "users.all.start=1m"};
  CHECK(with_event(bare, "{at: 0s, lose_control_plane: 1}", two).metrics.value("users.failed") == 10);
  CHECK(
      with_event(bare, "{at: 0s, lose_control_plane: 1}", {two[0], two[1], "cluster.control_plane.separate_etcd=true"})
          .metrics.value("users.failed") == 0);
}

TEST_CASE("events: a dead node's sessions are back after Kubernetes' own delays") {
  const auto result = with_event(bare, "{at: 10m, lose_nodes: {}}", three_nodes);
  CHECK(during(result, "users.interrupted") == 3);
  CHECK(during(result, "time_to_recover.max") == within(0.001, 50 + 300));
  CHECK(during(result, "duration") == within(0.005, 50 + 300 + 100));
  CHECK(result.metrics.value("availability") == within(1e-4, 9 * 3600.0 / (9 * 3600 + 3 * 350)));

  test::Settings volumes = three_nodes;
  volumes.insert(volumes.end(), {"platform.pod.home=volume", "platform.spawner.owner=stateful_set",
                                 "cluster.volumes={attach_time: 0s, mount_time: 0s}"});
  CHECK(during(with_event(bare, "{at: 10m, lose_nodes: {}}", volumes), "time_to_recover.max") ==
        within(0.002, 50 + 300 + 360));
  CHECK(during(with_event(bare, "{at: 10m, for: 2m, lose_nodes: {}}", volumes), "time_to_recover.max") ==
        within(0.01, 120));
  // A drained node lets go of its volumes.
  CHECK(during(with_event(bare, "{at: 10m, reclaim: {}}", volumes), "time_to_recover.max") < 2);
}

TEST_CASE("events: a lost zone takes a third of the nodes, and the volumes that are in it") {
  test::Settings settings = three_nodes;
  const char* event = "{at: 10m, for: 15m, lose_zone: b}";
  const auto shared = with_event(bare, event, settings);
  CHECK(during(shared, "users.interrupted") == 3);
  CHECK(during(shared, "time_to_recover.max") == within(0.01, 350));
  settings.insert(settings.end(), {"platform.pod.home=volume", "cluster.volumes={attach_time: 0s, mount_time: 0s}"});
  CHECK(during(with_event(bare, event, settings), "time_to_recover.max") == within(0.01, 900));
  const auto too_long = with_event(bare, "{at: 10m, for: 2h, lose_zone: b}", settings);
  CHECK(during(too_long, "users.not_recovered") == 3);
  CHECK(too_long.metrics.value("availability") < 0.75);
}

TEST_CASE("events: a restart stops starts only if no replica is left") {
  const test::Settings portal{"platform.services.web={replicas: 2, request_cpu: 1ms}",
                              "platform.requests.go={service: web}", "platform.spawner.start=[go]",
                              "users.all.retry_delay=1s"};
  CHECK(during(with_event(bare, "{at: 0s, for: 1m, restart: {service: web, replicas: 1}}", portal),
               "time_to_ready.max") < 1);
  const auto all = with_event(bare, "{at: 4.5s, restart: {service: web}}", portal);
  CHECK(during(all, "duration") == 30);
  CHECK(during(all, "time_to_ready.max") == within(0.02, 30));
  CHECK(during(all, "users.interrupted") == 0);
}

TEST_CASE("events: a short restart is not blamed for nodes that were slow anyway") {
  CHECK(with_event("jupyterhub-class", "{at: 5m, for: 10s, restart: {service: hub}}").bottleneck.kind ==
        analysis::Cause::node_boot);
  CHECK(with_event("jupyterhub-class", "{at: 2m, for: 10m, restart: {service: hub}}").bottleneck.kind ==
        analysis::Cause::event);
}

TEST_CASE("events: a registry outage holds up only the pods that must ask it") {
  const test::Settings image{"images.a={size: 1MB, startup: 0s}", "users.all.image=a"};
  const char* event = "{at: 0s, for: 2m, registry_outage: true}";
  CHECK(during(with_event(bare, event, image), "time_to_ready.max") < 1);
  const auto always = with_event(bare, event, {image[0], image[1], "platform.pod.always_pull=true"});
  for (const models::Visit& visit : always.visits) CHECK(visit.ended.value > 120);
  CHECK(always.bottleneck.kind == analysis::Cause::event);
}

TEST_CASE("events: no node comes during a capacity outage") {
  const auto result = with_event(bare, "{at: 0s, for: 5m, capacity_outage: {}}", {"cluster.pools.main.min=0"});
  CHECK(result.visits.front().ended.value == within(0.03, 300 + 100 + 5));
  CHECK(result.metrics.value("wait.node.outage") == within(0.03, 295));
}

TEST_CASE("events: an upgrade replaces each node once, as many at a time as its surge") {
  const test::Settings six{"cluster.pools.main.min=6", "cluster.pools.main.max=6"};
  const auto surge = with_event(bare, "{at: 1m, upgrade: {surge: 2, control_plane_time: 1m}}", six);
  CHECK(during(surge, "duration") == within(0.03, 3 * 60 + 3 * 100));
  CHECK(during(surge, "nodes.peak") == 8);
  CHECK(surge.metrics.value("users.interrupted") == 10);
  const auto in_place = with_event(bare, "{at: 1m, upgrade: {surge: 0, unavailable: 1, control_plane_time: 0s}}", six);
  CHECK(during(in_place, "duration") == within(0.03, 6 * 100));
  CHECK(during(in_place, "nodes.peak") == 6);
  CHECK(with_event(bare, "{at: 1m, upgrade: {surge: 6, grace: 2h}}", six).metrics.value("users.interrupted") == 0);
  const auto no_quota =
      with_event(bare, "{at: 1m, upgrade: {control_plane_time: 0s}}", {six[0], six[1], "cluster.quota.nodes=6"});
  CHECK(during(no_quota, "duration") == within(0.03, 6 * 100));
}

TEST_CASE("events: a pool follows its new range, and returns to the old one") {
  const auto result = with_event(bare, "{at: 5m, for: 20m, resize: {pool: main, min: 4}}");
  CHECK(test::mean_between(result, "nodes.ready", 410, 1490) == 4);
  CHECK(test::mean_between(result, "nodes.ready", 1510, 3000) == 1);
  CHECK(result.metrics.value("users.interrupted") == 0);  // the empty nodes go
}

TEST_CASE("events: a suspended platform pays for no node, and some kinds wait for a person") {
  const auto result = with_event(
      bare, "{at: 10m, for: 10m, suspend: true}",
      {"users.all.retry_delay=1s", "platform.kinds={session: {}, app: {interactive: false, manual_restart: 5m}}",
       "users.apps={kind: app, count: 2, arrival: {every: 1s}}"});
  CHECK(test::mean_between(result, "pools.main.nodes", 610, 1195) == 0);
  CHECK(during(result, "users.interrupted") == 12);
  CHECK(during(result, "users.manual_restarts") == 2);
  CHECK(during(result, "time_to_recover.p50") == within(0.01, 600 + 100));
  CHECK(during(result, "time_to_recover.max") == within(0.01, 600 + 100 + 300));
}

TEST_CASE("events: a backup takes its data over the file server's throughput") {
  const auto online = with_event(bare, "{at: 1m, backup: {data: 25GB}}");
  CHECK(during(online, "duration") == within(0.001, 200));
  CHECK(during(online, "users.interrupted") == 0);
  CHECK(during(with_event(bare, "{at: 1m, backup: {data: 25GB, offline: true}}"), "users.interrupted") == 10);
}

TEST_CASE("events: a load is multiplied in its window only") {
  const test::Settings many{"users.all={count: 100, requests: {cpu: 10m, memory: 1Mi}, session: 1s}"};
  CHECK(
      with_event(bare, "{at: 20s, for: 30s, load: {of: users.all, times: 3}}", many).metrics.value("users.succeeded") ==
      160);
  CHECK(with_event(bare, "{at: 50s, load: {of: users.all, times: 0}}", many).metrics.value("users.succeeded") == 50);
  const auto service = with_event(bare, "{at: 5m, for: 5m, load: {of: deployments.api, times: 4}}",
                                  {"deployments.api={load: {curve: {0s: 10}}}", "run.duration=20m"});
  CHECK(service.metrics.value("deployments.api.requests") == within(0.03, 900 * 10 + 300 * 40));
}

TEST_CASE("events: a time of day is counted from run.start, and comes every day") {
  const auto result =
      with_event(bare, "{at: '09:05', reclaim: {}}", {"run={start: Mon 09:00, duration: 2d}", "users.all.session=3d"});
  CHECK(during(result, "began_at") == 300);
  CHECK(during(result, "users.interrupted") == 10);
  CHECK(result.metrics.value("availability") <
        with_event(bare, "{at: 5m, reclaim: {}}", {"run.duration=2d", "users.all.session=3d"})
            .metrics.value("availability"));
}

TEST_CASE("events: a mistake is named") {
  CHECK(contains(error_of("{at: 5m}"), "give exactly one of lose_nodes"));
  CHECK(contains(error_of("{lose_zone: a}"), "events.x.at: is missing"));
  CHECK(contains(error_of("{at: 5m, lose_zone: d}"), "d is unknown"));
  CHECK(contains(error_of("{at: 5m, lose_control_plane: 4}"), "has only 3"));
  CHECK(contains(error_of("{at: 5m, for: 1h, upgrade: {}}"), "does not apply"));
  CHECK(contains(error_of("{at: 5m, load: {of: users.al, times: 2}}"), "users.all"));
  CHECK(contains(error_of("{at: 5h, suspend: true}", {"run.duration=1h"}), "after the end of the run"));
  CHECK(contains(error_of("{at: 5m, resume: true}"), "nothing suspends"));
}

TEST_CASE("events: they are in the report, also of a saved result") {
  const auto result = with_event(bare, "{at: 10m, lose_nodes: {}}", {"objectives.availability=>= 99%"});
  const test::Scratch scratch;
  const std::string text = to_markdown(analysis::open_saved(scratch.write("result.json", json_text(result))).report);
  CHECK(contains(text, "1 node is lost"));
  CHECK(contains(text, "| MISSED | x | availability"));
}
