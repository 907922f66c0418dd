// Ranges: what they hold, and how often the truth falls within them.
#include <cmath>
#include <numeric>
#include <set>

#include "tests/support/scenarios.hpp"

TEST_CASE("a range's ends are values that runs gave") {
  std::vector<double> values(39);
  std::iota(values.begin(), values.end(), 1);
  CHECK(analysis::predict_next(values).low == 2);
  CHECK(analysis::predict_next(values).high == 38);
  values.resize(20);
  CHECK(analysis::predict_next(values).high == 20);
}

TEST_CASE("draws from a range are stratified") {
  for (const int seed : {1, 2, 3}) {
    std::set<int> sixteenths;
    for (uint32_t number = 0; number < 16; ++number)
      sixteenths.insert(static_cast<int>(16 * sim::stratified(sim::Seed(seed), number)));
    CHECK(sixteenths.size() == 16);
  }
}

TEST_CASE("truths drawn from the declared ranges fall within the 90% range 85 to 95% of the time" *
          doctest::test_suite("long")) {
  const analysis::Study study =
      test::study("jupyterhub-class", {"users.students.count=60", "users.students.session=5m"});
  int within = 0;
  int all = 0;
  for (int seed = 1; seed <= 15; ++seed) {
    const analysis::Estimates predicted = estimate(study, replicate(study, {.seed = seed, .jobs = 2}, 0));
    std::vector<analysis::Job> jobs;
    jobs.reserve(20);
    for (int truth = 0; truth < 20; ++truth) jobs.push_back({&study, 1000 * seed + truth, 1});
    for (const analysis::Replication& run : replicate(jobs, {.jobs = 2})) {
      for (const char* name : {"time_to_ready.p50", "time_to_ready.p90", "pod_start.mean",
                               "control_plane.busy_cores.peak", "services.hub.cores.peak"}) {
        const double value = *run.values[study.metric_index(name)];
        within += value >= predicted[name].interval->low && value <= predicted[name].interval->high ? 1 : 0;
        ++all;
      }
    }
  }
  MESSAGE("coverage ", 1.0 * within / all);
  CHECK(within >= 0.85 * all);
  CHECK(within <= 0.95 * all);
}

TEST_CASE("a range is part of its value: it is resolved, replaced by a plain value, and may be the user's own") {
  const auto range_with = [](const std::vector<std::string>& settings) {
    return test::study("jupyterhub-class", settings).parameters.at({"cluster", "nodes", "boot_time"}).range;
  };
  CHECK(range_with({}).has_value());
  CHECK(!range_with({"cluster.nodes.boot_time=2m"}).has_value());
  const auto own = range_with({"cluster.nodes.boot_time={value: 2m, range: [1m, 5m]}"});
  REQUIRE(own.has_value());
  CHECK(own->best * own->factor_at(0) == doctest::Approx(60));
  CHECK(own->best * own->factor_at(1) == doctest::Approx(300));
  CHECK_THROWS(range_with({"cluster.nodes.boot_time={value: 9m, range: [1m, 5m]}"}));
  CHECK_THROWS(range_with({"users.students.count={range: [10, 20]}"}));
}
