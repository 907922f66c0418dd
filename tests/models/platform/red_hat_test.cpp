// The expected values are those of Red Hat's recorded run, which the preset was fitted on.
#include "tests/support/scenarios.hpp"

using test::contains;
using test::within;

TEST_CASE("openshift-ai-300 matches the recorded run") {
  const analysis::Result result = test::run("openshift-ai-300", {}, 10);
  CHECK(result.metrics.value("time_to_ready.p50") == within(0.029, 98.9));
  CHECK(result.metrics.value("time_to_ready.p90") == within(0.029, 127.4));
  CHECK(result.metrics.value("pod_start.p50") == within(0.09, 22));
  REQUIRE(result.peaks.size() == 2);
  CHECK(result.peaks[1].at - result.peaks[0].at == within(0.05, 30));
  CHECK(std::abs(result.peaks[1].share - 0.16) <= 0.06);
  CHECK(test::mean_between(result, "control_plane.busy_cores", 120, 900) == within(0.13, 7.2));
  CHECK(test::mean_between(result, "control_plane.busy_cores", 1020, 1200) == within(0.13, 2.9));
  CHECK(test::mean_between(result, "api.requests_per_second", 120, 900) == within(0.13, 272));
  CHECK(result.metrics.value("pools.notebooks.seats") == 6);
  CHECK(result.meets_objectives());
}

TEST_CASE("the late peak is the pods that miss the first poll") {
  const auto late_share = [](const std::string& mount_time) {
    const auto visits = test::run("openshift-ai-300", {"cluster.volumes.mount_time=" + mount_time}).visits;
    return static_cast<double>(
               std::ranges::count_if(visits, [](const auto& visit) { return visit.spawn_wait.value > 55; })) /
           300;
  };
  CHECK(late_share("0s") < 0.02);
  CHECK(late_share("15s") == 1);
}

TEST_CASE("polling every 5 s removes the late peak, at the price of more polls") {
  const analysis::Result usual = test::run("openshift-ai-300", {}, 2);
  const analysis::Result quick = test::run("openshift-ai-300", {"platform.poll_interval=5s"}, 2);
  CHECK(quick.peaks.size() == 1);
  CHECK(quick.metrics.value("spawn_wait.mean") < usual.metrics.value("spawn_wait.mean") - 3);
  CHECK(quick.metrics.value("platform.status_polls") > 2 * usual.metrics.value("platform.status_polls"));
}

TEST_CASE("small control-plane nodes and a user every second exhaust idle CPU") {
  const analysis::Result result =
      test::run("openshift-ai-300", {"cluster.control_plane.type=m6a.xlarge", "users.testers.arrival.every=1s"}, 2);
  CHECK(result.metrics.value("control_plane.idle_cores.min") < 0.05);
  CHECK(result.metrics.value("time_to_ready.p50") > 150);
  CHECK_FALSE(result.objectives.at(0).met);
  CHECK(result.bottleneck.kind == analysis::Cause::control_plane);
  CHECK_FALSE(result.extrapolations.empty());
}

TEST_CASE("3,000 users on the same 50 nodes run out of seats" * doctest::test_suite("long")) {
  const analysis::Result result = test::run("openshift-ai-300", {"users.testers.count=3000"});
  CHECK(result.metrics.value("users.peak_concurrent") == 300);
  CHECK(contains(result.bottleneck.sentence, "Seats ran out: pool notebooks has 300"));
  CHECK(std::isinf(result.objectives.at(0).judged.interval->value));
}
