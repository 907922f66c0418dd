#include "analysis/calibration/calibrate.hpp"
#include "analysis/recording/read.hpp"
#include "tests/support/scenarios.hpp"

namespace {

const analysis::RunOptions twenty{.replications = 20, .jobs = 2};

analysis::Recording recorded(const std::string& name) { return analysis::read_recording(test::shared_path(name)); }

analysis::Calibrated fit_of(const analysis::Study& study, const std::vector<std::string>& names) {
  std::vector<analysis::Recording> recordings;
  recordings.reserve(names.size());
  for (const std::string& name : names) recordings.push_back(recorded(name));
  return calibrate(study, recordings, {.replications = 1, .jobs = 2});
}

void check_within(const analysis::Validation& validation, const char* metric, double share) {
  INFO(validation.recording, " ", std::string(metric));
  CHECK(std::abs(*validation.find(metric)->relative_error()) < share);
}

const std::vector<std::string> unsaturated{"lab/core1-u300", "lab/core1-u300-repeat", "lab/core1-sweep"};

}  // namespace

TEST_CASE("fitted below saturation, a control plane of one core is predicted through it" * doctest::test_suite("long") *
          doctest::skip(test::no_shared_data())) {
  const analysis::Study study = test::study("control-plane-one-core");
  const analysis::Study fitted = fit_of(study, unsaturated).applied_to(study);
  for (const char* name : {"lab/core1-u1200", "lab/core1-u1200-repeat"}) {
    const analysis::Validation run = validate(fitted, recorded(name), twenty);
    // Both are predicted short, and the two runs differ by 12% at p90.
    check_within(run, "time_to_ready.mean", 0.13);
    check_within(run, "time_to_ready.p90", 0.19);
    check_within(run, "control_plane.memory.peak", 0.15);
    CHECK(std::abs(run.find("users.failed")->predicted->value - run.find("users.failed")->observed) < 0.06 * 1200);
  }
}

TEST_CASE("a starved server's late scrapes show no more than its cores, and do not move a fit" *
          doctest::test_suite("long") * doctest::skip(test::no_shared_data())) {
  CHECK(recorded("lab/core1-u1200").control_plane.at(0).busy_cores.peak() == 1);
  const analysis::Study study = test::study("control-plane-one-core");
  std::vector<std::string> all = unsaturated;
  all.emplace_back("lab/core1-u1200");
  const analysis::Calibrated with = fit_of(study, all);
  for (const analysis::FitRow& row : fit_of(study, unsaturated).values) {
    INFO(row.key);
    if (row.pinned && row.after.value > 0 && !test::contains(row.key, "background"))
      CHECK(with.find(row.key)->after.value == test::within(0.05, row.after.value));
  }
}

TEST_CASE("two small runs give the hub's preset, from any start, and predict the large ones" *
          doctest::test_suite("long") * doctest::skip(test::no_shared_data())) {
  const analysis::Study study = test::study("jupyterhub-lab", {"platform.services.hub.request_cpu=50ms"});
  const analysis::Calibrated fit = fit_of(study, {"hub-lab/hub-100", "hub-lab/hub-200"});
  const analysis::Study preset = test::study("jupyterhub-class");
  for (const char* name : {"request_cpu", "memory_use.base", "memory_use.per_server"}) {
    const std::string key = std::string("platform.services.hub.") + name;
    CHECK(preset.parameters.find(key)->range->best == test::within(0.03, fit.find(key)->after.value));
  }
  const analysis::Study fitted = fit.applied_to(study);
  for (const char* name : {"hub-lab/hub-slots", "hub-lab/hub-cpu", "hub-lab/hub-1500"}) {
    const analysis::Validation run = validate(fitted, recorded(name), twenty);
    check_within(run, "time_to_ready.mean", 0.1);
    check_within(run, "time_to_ready.p90", 0.15);
    check_within(run, "services.hub.cores.peak", 0.15);
  }
  // Whether five failures come in a row is chance, so one run can only be expected inside the range.
  const analysis::Validation restarts =
      validate(fitted, recorded("hub-lab/hub-timeout"), {.replications = 60, .jobs = 2});
  CHECK(restarts.find("platform.restarts")->observed == 4);
  CHECK(restarts.find("users.throttled")->observed == 76);
  for (const char* metric : {"platform.restarts", "users.failed", "time_to_ready.mean", "time_to_ready.p90"})
    CHECK(restarts.find(metric)->in_interval());
}

TEST_CASE("a table of attempts adds refusals to users and no users, and can stand alone") {
  const test::Scratch folder;
  folder.write("attempts.csv",
               "user,step,try,start,end,outcome\n"
               "ann,spawn,1,100,101,throttled\nann,spawn,2,140,150,ok\nbob,spawn,1,102,132,spawn_failed\n");
  const analysis::Recording alone = analysis::read_recording(folder.path());
  REQUIRE(alone.users.size() == 2);
  CHECK(alone.users[0].steps.at(0).duration.value == 50);
  CHECK(alone.users[0].steps.at(0).passed);
  CHECK_FALSE(alone.users[1].steps.at(0).passed);
  folder.write("users.csv", "user,step,start,end,status\nann,spawn,100,150,ok\nbob,spawn,102,160,timeout\n");
  const analysis::Recording both = analysis::read_recording(folder.path());
  REQUIRE(both.users.size() == 2);
  CHECK(both.users[0].throttled == 1);
  CHECK(both.users[1].steps.at(0).duration.value == 58);
}
