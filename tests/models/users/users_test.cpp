#include "analysis/diagnosis/diagnosis.hpp"
#include "tests/support/scenarios.hpp"

using test::bare;
using test::within;

TEST_CASE("steady concurrency follows Little's law") {
  const analysis::Result result = test::run(
      bare, {"users.all={count: 20000, arrival: {poisson: 6s}, session: {lognormal: {median: 20m, sigma: 0.5}}}",
             "cluster.pools.main={min: 20, max: 20}"});
  CHECK(test::mean_between(result, "users.running", 10000, 110000) == within(0.04, 1200 * std::exp(0.125) / 6));
}

TEST_CASE("users who will not wait for a full pool are blocked as Erlang's formula says") {
  const analysis::Result result = test::run(
      bare, {"users.all={count: 20000, arrival: {poisson: 40s}, session: {exponential: 10m}, patience: 0.1s}"}, 2);
  CHECK(result.metrics.value("users.failed") / 20000 == within(0.05, test::erlang_b(16, 15)));
}

TEST_CASE("a timetable brings its share of the group to each class") {
  const analysis::Result result =
      test::run(bare, {"run={start: Wed 00:00, duration: 7d}", "users.all.count=500", "users.all.requests=null",
                       "cluster.pools.main.max_pods=600",
                       "users.all.arrival.timetable={'Tue,Thu 10:00': {within: 10m, share: 80%}}"});
  CHECK(static_cast<double>(result.visits.size()) == within(0.05, 800));
  for (const models::Visit& visit : result.visits) {
    const double minutes = std::fmod(visit.arrived.value - 34 * 3600, 5 * 86400) / 60;
    REQUIRE((minutes >= 0 && minutes <= 10));
  }
}

TEST_CASE("a daily curve follows its hours and days") {
  const analysis::Result result = test::run(bare, {"run.duration=7d", "users.all.count=2000", "users.all.session=1s",
                                                   "users.all.arrival.daily={visits: 1, days: [2, 0, 0, 0, 0, 0, 1], "
                                                   "hours: [0,0,0,0,0,0,0,0,0,3,1,0,0,0,0,0,0,0,0,0,0,0,0,0]}"});
  const auto in_hour = [&](int hour) {
    return static_cast<double>(std::ranges::count_if(
        result.visits, [&](const auto& visit) { return std::floor(visit.arrived.value / 3600) == hour; }));
  };
  CHECK(in_hour(9) == within(0.08, 1500));
  CHECK(in_hour(6 * 24 + 9) == within(0.1, 750));
  CHECK(in_hour(9) + in_hour(10) + in_hour(153) + in_hour(154) == static_cast<double>(result.visits.size()));
}

TEST_CASE("a trace gives the starts and the session lengths, whatever the group's count") {
  const test::Scratch scratch;
  const std::string trace =
      "users.all.arrival.trace=" + scratch.write("starts.csv", "start_s,duration_s\n100,50\n10,1000\n40,\n");
  const analysis::Result result = test::run(bare, {trace, "users.all.session=200s"});
  REQUIRE(result.visits.size() == 3);
  CHECK(result.visits[2].arrived.value == 100);
  CHECK(result.metrics.value("run.length") == within(1e-3, 1010));
  CHECK(warnings_of(test::study(bare, {trace})).empty());
  CHECK(test::contains(warnings_of(test::study(bare, {trace, "users.all.count=7"})).at(0), "count is not used"));
  CHECK(warnings_of(test::study(bare, {trace}).with({"users.all.count=7"})).size() == 1);
  CHECK(test::run(bare, {trace, "users.all.resample=6"}).visits.size() == 6);
}

TEST_CASE("a mix of sizes is dealt by weight") {
  const analysis::Result result =
      test::run(bare, {"users.all={count: 1000, session: 1s, patience: 1s}",
                       "users.all.profiles={small: {weight: 3}, huge: {weight: 1, requests: {cpu: 64}}}"});
  CHECK(result.metrics.value("users.failed") == within(0.12, 250));
}

TEST_CASE("overcommitted CPU slows work, and overcommitted memory gets kernels killed") {
  const test::Settings crowd{"users.all.count=32", "users.all.requests.cpu=0.1",
                             "users.all.usage={cpu: 1, memory: 3Gi}"};
  const analysis::Result result = test::run(bare, crowd);
  CHECK(result.metrics.value("usage.slowdown.mean") == within(0.02, 2));
  CHECK(result.metrics.value("usage.out_of_memory") == 32 - 64 / 3);
  CHECK(test::run(bare, {"users.all.limits.memory=2Gi", "users.all.usage.memory=3Gi"})
            .metrics.value("usage.out_of_memory") == 10);
  CHECK_FALSE(test::run(bare).metrics["usage.slowdown.mean"].interval);
}

TEST_CASE("users share the home storage's throughput") {
  // EarthScope planned for 140 users writing 1 GB each at 125 MB/s: about 19 minutes.
  const analysis::Result result =
      test::run(bare, {"platform.pod.home=shared", "cluster.pools.main={min: 10, max: 10}",
                       "users.all={count: 140, arrival: {every: 0s}, usage: {home_write: 1GB}}"});
  CHECK(result.metrics.value("usage.home_write.max") == within(0.01, 1120));
  CHECK(result.bottleneck.kind == analysis::Cause::shared_home);
}

TEST_CASE("a distribution varies each gap between arrivals, and a setting from one replication to the next") {
  const auto visits =
      test::run(bare, {"users.all.count=400", "users.all.session=1s", "users.all.arrival.every={uniform: [1s, 5s]}"})
          .visits;
  CHECK(visits.back().arrived.value == within(0.05, 399 * 3));
  CHECK(visits[2].arrived - visits[1].arrived != visits[1].arrived - visits[0].arrived);
  const analysis::Result unsure = test::run(bare, {"platform.poll_interval={uniform: [10s, 30s]}"}, 20);
  const analysis::Interval wait = *unsure.metrics["spawn_wait.p50"].interval;
  CHECK(wait.value == within(0.06, 20));
  CHECK(wait.low < 13);
  CHECK(wait.high > 27);
}

TEST_CASE("a user who returns to a running server signs in and is counted, but starts nothing") {
  const analysis::Result result =
      test::run(bare, {"users.all.arrival={timetable: {1m: 1m, 3h: 1m}}", "users.all.abandon=100%",
                       "cluster.kubelet.sandbox_time=10s",
                       "platform.journey={login: {think: 2s}, start: {starts_server: true}}"});
  CHECK(result.metrics.value("users.succeeded") == 20);
  CHECK(result.metrics.value("pod_start.mean") == within(0.02, 10));
  CHECK(result.metrics.value("time_to_ready.mean") == within(0.02, (12 + 2) / 2.0));
}
