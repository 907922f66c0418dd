#include <map>

#include "analysis/calibration/calibrate.hpp"
#include "analysis/calibration/regression.hpp"
#include "io/error.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/support/synthetic.hpp"

using namespace analysis;
using test::within;

TEST_CASE("non-negative least squares holds at zero what plain least squares would make negative") {
  // Unconstrained, the answer is (2, -1); with the second at zero, the first is the mean of 2 and 1.
  const Row x = non_negative_least_squares({{1, 0}, {0, 1}, {1, 1}}, {2, -1, 1});
  CHECK(x[0] == within(1e-9, 1.5));
  CHECK(x[1] == 0);
}

TEST_CASE("known values are recovered from simulated recordings, within their 90% intervals nine times in ten" *
          doctest::test_suite("long")) {
  const std::map<std::string, double> truth{{"platform.journey.think.think", 4},
                                            {"cluster.kubelet.sandbox_time", 6 * std::exp(0.08)},
                                            {"cluster.control_plane.costs.write", 3e-3},
                                            {"cluster.control_plane.costs.listed_object", 60e-6}};
  const Study start = test::study("control-plane-lab", {"users.testers.count=200", "users.testers.arrival.every=0.5s"});
  const Study real = start.with(
      {"platform.journey.think.think={uniform: [2s, 6s]}",
       "cluster.kubelet.sandbox_time={lognormal: {median: 6s, sigma: 0.4}}",
       "cluster.control_plane.costs={base: 0.05, per_node: 1m, read: 1ms, write: 3ms, listed_object: 60us}"});
  constexpr int recordings = 40;
  std::map<std::string, std::vector<double>> found;
  int covered = 0;
  for (int seed = 0; seed < recordings; ++seed) {
    const double run_factor = std::exp(0.1 * sim::normal_quantile((seed + 0.5) / recordings));
    const Calibrated fit =
        calibrate(start, {test::record(real, 100 + seed, run_factor)}, {.replications = 1, .jobs = 2});
    for (const auto& [key, value] : truth) {
      const Interval& after = fit.find(key)->after;
      found[key].push_back(after.value);
      covered += value >= after.low && value <= after.high ? 1 : 0;
    }
  }
  for (const auto& [key, value] : truth) {
    INFO(key);
    CHECK(mean_of(found[key]) == within(key.ends_with("time") || key.ends_with("think") ? 0.02 : 0.15, value));
  }
  const double coverage = 1.0 * covered / recordings / static_cast<double>(truth.size());
  MESSAGE("coverage ", coverage);
  CHECK(coverage > 0.84);
  CHECK(coverage < 0.97);
}

TEST_CASE("a delay that no recording shows is found from how many users miss a poll" * doctest::test_suite("long")) {
  const test::Settings small{"users.testers.count=200", "platform.polls=null",
                             "platform.requests.access_check.calls=[]"};
  const Study start = test::study("openshift-ai-300", small).with({"platform.controllers.kubeflow.lag=1s"});
  Recording recording =
      test::record(start.with({"platform.controllers.kubeflow.lag={lognormal: {median: 8s, sigma: 0.3}}"}), 7);
  recording.pods.clear();
  const Calibrated fit = calibrate(start, {recording}, {.replications = 1, .jobs = 2});
  CHECK(fit.find("platform.controllers.kubeflow.lag")->after.value == within(0.1, 8 * std::exp(0.045)));
}

TEST_CASE("a spawn histogram with coarse buckets is enough to fit a server's start-up" * doctest::test_suite("long")) {
  const Study start = test::study("jupyterhub-class", {"cluster.pools.users.min=6", "users.students.arrival.within=20m",
                                                       "users.students.session=1m"});
  const Recording real =
      test::record(start.with({"images.datascience.startup={lognormal: {median: 16s, sigma: 0.25}}"}), 7);
  Recording histogram{.name = "histogram", .fingerprint = "h"};
  for (const double upper : {5.0, 10.0, 15.0, 30.0, 60.0, 1.0 * INFINITY}) {
    const auto count = std::ranges::count_if(
        real.users, [&](const RecordedUser& user) { return user.steps.at(1).duration.value <= upper; });
    histogram.spawn_histogram.push_back({{upper}, static_cast<double>(count)});
  }
  const Calibrated fit = calibrate(start, {histogram}, {.replications = 1, .jobs = 2});
  CHECK(fit.find("images.datascience.startup")->after.value == within(0.1, 16.5));
  CHECK(fit.checks.at(0).passes());
}

TEST_CASE("a recording of other steps, or with nothing to fit, is refused with the way out") {
  const Study study = test::study("jupyterhub-class");
  CHECK_THROWS_WITH(
      calibrate(study, {test::record(test::study("control-plane-lab", {"users.testers.count=5"}), 1)}, {}),
      doctest::Contains("Set platform.journey.spawn.recorded_as"));
  CHECK_THROWS_AS(calibrate(study, {Recording{.name = "empty"}}, {}), io::InputError);
}
