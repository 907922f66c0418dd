#include "analysis/calibration/calibrate.hpp"
#include "analysis/calibration/replay.hpp"
#include "analysis/recording/read.hpp"
#include "io/file.hpp"
#include "tests/support/scenarios.hpp"

using namespace analysis;
using test::contains;
using test::within;

namespace {

const RunOptions options{.replications = 6, .jobs = 2};

Recording shared(const std::string& name) { return read_recording(test::shared_path(name)); }
double error_of(const Validation& validation, const char* metric) {
  return std::abs(*validation.find(metric)->relative_error());
}

}  // namespace

TEST_CASE("from wrong starting values, the Red Hat folder gives the shipped preset's numbers" *
          doctest::test_suite("long") * doctest::skip(test::no_shared_data())) {
  const Study shipped = test::study("openshift-ai-300");
  const Study wrong =
      shipped.with({"platform.journey.jupyter_page.think=2m", "platform.journey.spawn.think=20s",
                    "platform.controllers.kubeflow.lag=40s", "platform.services.dashboard.request_cpu=1s",
                    "cluster.volumes.mount_time=60s", "cluster.kubelet.sandbox_time=30s",
                    "cluster.control_plane={skew: 0, background_requests: 0, costs: {base: 5, read: 0.3s, write: 0.5s, "
                    "listed_object: 1ms}}"});
  const Calibrated fit = calibrate(wrong, {shared("rhods-300-users/run")}, {.replications = 10, .jobs = 2});
  const Validation& check = fit.checks.at(0);
  CHECK(check.in_sample);
  CHECK(check.find("time_to_ready.p50")->observed == within(0.002, 98.9));
  CHECK(check.find("time_to_ready.p90")->observed == within(0.002, 127.4));
  CHECK(error_of(check, "time_to_ready.p50") < 0.03);
  CHECK(error_of(check, "time_to_ready.p90") < 0.03);
  CHECK(std::abs(check.result.peaks.at(1).share - 0.16) <= 0.06);
  CHECK(test::mean_between(check.result, "control_plane.busy_cores", 120, 900) == within(0.13, 7.2));
  CHECK(test::mean_between(check.result, "control_plane.busy_cores", 1020, 1190) == within(0.13, 2.9));
  CHECK(test::mean_between(check.result, "api.requests_per_second", 120, 900) == within(0.13, 272));
  for (const FitRow& row : fit.values) {
    INFO(row.key);
    const double preset = parse_shape(shipped.parameters.find(row.key)->value, row.unit).mean();
    if (row.pinned && !contains(row.key, "control_plane")) CHECK(preset == within(0.1, row.after.value));
  }
}

TEST_CASE("fitted on Red Hat's first 150 users, it predicts the other 150" * doctest::test_suite("long") *
          doctest::skip(test::no_shared_data())) {
  const Recording all = shared("rhods-300-users/run");
  const Study study = test::study("openshift-ai-300");
  const Study fitted = calibrate(study, {select_users(all, "1-150")}, {.replications = 1, .jobs = 2}).applied_to(study);
  const Validation rest = validate(fitted, select_users(all, "151-300"), options);
  CHECK(rest.find("time_to_ready.p50")->observed == within(0.002, 99.6));
  CHECK(error_of(rest, "time_to_ready.p50") < 0.05);
  CHECK_FALSE(rest.in_sample);
}

TEST_CASE("fitted where nothing queues, the lab predicts 1,000 users and what holds them up" *
          doctest::skip(test::no_shared_data())) {
  const Study study = test::study("control-plane-lab");
  const Calibrated fit =
      calibrate(study, {shared("lab/u300"), shared("lab/u300-repeat"), shared("lab/cpu-sweep")}, options);
  const Validation large = validate(fit.applied_to(study), shared("lab/u1000"), options);
  CHECK_FALSE(large.in_sample);
  CHECK(large.find("spawn_wait.p50")->observed == within(0.002, 65.1));
  CHECK(error_of(large, "spawn_wait.p50") < 0.1);
  CHECK(error_of(large, "spawn_wait.p90") < 0.1);
  CHECK(error_of(large, "control_plane.busy_cores.peak") < 0.2);
  CHECK(contains(large.result.bottleneck.sentence, "StatefulSet controller's client rate limit"));
  CHECK_FALSE(large.result.extrapolations.empty());
}

TEST_CASE("one small run cannot pin the cost of a listed object, and says so" * doctest::test_suite("long") *
          doctest::skip(test::no_shared_data())) {
  const Study study = test::study("control-plane-lab");
  const Recording large = shared("lab/u1000");
  for (const char* name : {"lab/u100", "lab/u300", "lab/u300-repeat"}) {
    CAPTURE(name);
    const Calibrated fit = calibrate(study, {shared(name)}, {.replications = 1, .jobs = 2});
    CHECK_FALSE(fit.find("cluster.control_plane.costs.listed_object")->pinned);
    const Comparison peak =
        *validate(fit.applied_to(study), large, {.replications = 10, .jobs = 2}).find("control_plane.busy_cores.peak");
    CHECK(peak.in_interval());
    CHECK(peak.predicted->high - peak.predicted->low > 0.3 * peak.observed);
  }
}

TEST_CASE("calibrate writes an overlay that run and validate take, and a wrong scenario fails validation") {
  const test::Scratch scratch;
  const std::string recording = test::source_path("examples/recordings/lab-300");
  const std::string fitted = scratch.path("fitted.yaml");
  REQUIRE(test::spawncast({"calibrate", "control-plane-lab", "--from", recording,
                           test::source_path("examples/recordings/lab-cpu-sweep"), "-o", fitted})
              .status == 0);
  CHECK_FALSE(contains(io::read_file(fitted), test::source_path("")));
  const test::Finished same = test::spawncast({"validate", "control-plane-lab", "-f", fitted, "--against", recording});
  CHECK(same.status == 0);
  CHECK(contains(same.out, "In-sample"));
  CHECK(test::spawncast({"validate", "control-plane-lab", "-f", fitted, "--against", recording, "--set",
                         "cluster.controller_manager.qps=8"})
            .status == 3);
  CHECK(contains(test::spawncast({"run", "control-plane-lab", "-f", fitted, "--set", "users.testers.count=900",
                                  "--replications", "2"})
                     .out,
                 "users.peak_concurrent is 3.0x"));
}
