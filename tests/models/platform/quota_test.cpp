#include "analysis/diagnosis/diagnosis.hpp"
#include "tests/support/scenarios.hpp"

using test::bare;
using test::contains;
using test::within;

TEST_CASE("quota: refused pods bring no node, and pods that wait get in as others leave") {
  const test::Settings one_user{"users.all={count: 1, sessions: 40, retries: 0, session: 5m}",
                                "cluster.pools.main.max=5"};
  const auto run = [&](const char* quota) { return test::run(bare, {one_user[0], one_user[1], quota}); };
  const auto refused = run("platform.quota={pods: 10}");
  CHECK(refused.metrics.value("users.failed") == 30);
  CHECK(refused.metrics.value("nodes.peak") == 1);
  CHECK(refused.bottleneck.kind == analysis::Cause::namespace_quota);
  CHECK(run("platform.quota={pods: 40}").metrics.value("nodes.peak") == 3);

  const auto waited = run("platform.quota={requests: {cpu: 10}, over_amounts: wait}");
  CHECK(waited.metrics.value("users.failed") == 0);
  CHECK(waited.metrics.value("users.peak_concurrent") == 10);
  CHECK(waited.metrics.value("time_to_ready.max") == within(0.02, 3 * 305));
}

TEST_CASE("quota: it is each user's own unless all share it, and covers all that they run") {
  const auto in = [](const test::Settings& settings) {
    return test::run(bare, settings).metrics.value("users.succeeded");
  };
  CHECK(in({"platform.quota={pods: 1}"}) == 10);
  CHECK(in({"platform.quota={pods: 4, scope: all}"}) == 4);
  CHECK(in({"platform.quota={pods: 2}",
            "users.jobs={count: 30, start: 1m, arrival: {every: 1s}, namespace_of: all}"}) == 20);
}

TEST_CASE("starts fail at the given rate only when many are in progress") {
  const test::Settings slow{"platform.spawner={failure_rate: 3%}", "cluster.kubelet.sandbox_time=20s",
                            "users.all={count: 4000, retries: 0, session: 1s, requests: {cpu: 1m, memory: 1Mi}}"};
  CHECK(test::run(bare, slow, 4).metrics.value("users.failed") == within(0.15, 120));
  CHECK(test::run(bare, {slow[0], slow[1], slow[2], "users.all.arrival={every: 5s}"}).metrics.value("users.failed") ==
        0);
}

TEST_CASE("an idle session is suspended to its home, and read back when its user returns") {
  const auto result =
      test::run(bare, {"platform={pod: {home: shared}, culler: {timeout: 10m, every: 10s, suspends: true}}",
                       "users.all={count: 1, session: 70m, usage: {memory: 2.5GB, working: 5m, idle: 1h}}"});
  CHECK(result.metrics.value("users.suspended") == 1);
  CHECK(test::mean_between(result, "users.running", 1000, 3800) == 0);
  CHECK(result.metrics.value("time_to_resume.max") == within(0.01, 20));  // at 125 MB/s
  CHECK(result.metrics.value("availability") == 1);
}

TEST_CASE("cml-high-volume goes through Cloudera's flows") {
  const auto result = test::run("cml-high-volume", {}, 2);
  const auto value = [&](const std::string& name) { return result.metrics.value(name); };
  CHECK(value("groups.default-quota.over_quota") == 200);
  CHECK(contains(result.bottleneck.sentence, "OVERRIDE_PODQUOTA"));
  CHECK(value("events.refused-250.nodes.peak") <= 2 + 1 + 17);  // 50 pods, three to a node
  CHECK(value("groups.override.failed") == 0);
  CHECK(value("platform.pods_in_namespace.peak") == 250);
  CHECK(value("platform.failed_starts") > 0);
  CHECK(test::mean_between(result, "pools.cpu.nodes", 2.8 * 3600, 2.95 * 3600) == 1);
  CHECK(test::mean_between(result, "pools.cpu.nodes", 3.1 * 3600, 3.45 * 3600) == 100);
  CHECK(test::mean_between(result, "pools.cpu.nodes", 3.55 * 3600, 3.7 * 3600) == 0);
  CHECK(test::mean_between(result, "pools.cpu.nodes", 9.1 * 3600, 10 * 3600) == 1);
  CHECK(value("events.suspend.users.manual_restarts") == 3);
  CHECK(value("events.upgrade.nodes.peak") == 100 + 10 + 2);
  for (const analysis::EventOutcome& event : result.events) {
    CHECK(value("events." + event.name + ".duration") > 0);
    CHECK(value("events." + event.name + ".control_plane.busy_cores.peak") > 0);
  }
}

TEST_CASE("a design past what its vendor has verified is warned of") {
  const auto warns = [](const test::Settings& settings, const char* text) {
    return std::ranges::any_of(warnings_of(test::study("cml-high-volume", settings)),
                               [&](const std::string& warning) { return contains(warning, text); });
  };
  CHECK_FALSE(warns({}, "has verified"));
  CHECK(warns({}, "closed source"));
  CHECK(warns({"cluster.pools.cpu.max=101"}, "101 nodes"));
  CHECK(warns({"users.override={sessions: 251, quota: {pods: 300}}"}, "251 pods"));
}
