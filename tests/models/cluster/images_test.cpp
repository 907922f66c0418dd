#include <fmt/core.h>

#include "tests/support/pulls.hpp"
#include "tests/support/scenarios.hpp"

using test::within;

namespace {

// 1 GB downloads in 10 s and unpacks in 20 s.
analysis::Result cold(test::Settings settings) {
  settings.insert(
      settings.begin(),
      {"cluster.pools.main.warm=false", "cluster.pulls={round_trip: 0s, connection: 100MB/s, unpack: 100MB/s, qps: 0}",
       "images.one={size: 2GB, download_size: 1GB, startup: 0s}", "users.all={count: 1, image: one}"});
  return test::run(test::bare, settings);
}

double pull_of(const analysis::Result& result, size_t user) {
  return test::waited(result.visits.at(user), models::Wait::pull);
}

}  // namespace

TEST_CASE("an image downloads and then unpacks, and layers let the two overlap") {
  CHECK(pull_of(cold({}), 0) == within(1e-3, 30));
  CHECK(pull_of(cold({"images.one.layers=10", "cluster.pulls.parallel_layers=1"}), 0) == within(1e-3, 21));
}

TEST_CASE("a node pulls an image once, and only the layers that it lacks") {
  const analysis::Result result = cold({"users.all={count: 2, image: one, arrival: {every: 12s}}",
                                        "images.two={size: 3GB, download_size: 1.5GB, base: one}",
                                        "users.later={count: 1, start: 1m, arrival: {every: 1s}, image: two}"});
  CHECK(pull_of(result, 1) == within(1e-3, 18));
  CHECK(pull_of(result, 2) == within(1e-3, 15));
}

TEST_CASE("a serial kubelet keeps a small image behind a large one") {
  const auto small_pull = [](const std::string& parallel) {
    return pull_of(cold({"cluster.pulls.parallel=" + parallel, "images.small={size: 200MB, download_size: 100MB}",
                         "users.later={count: 1, start: 1s, arrival: {every: 1s}, image: small}"}),
                   1);
  };
  CHECK(small_pull("1") == within(1e-3, 32));
  CHECK(small_pull("unlimited") == within(1e-3, 3));
}

TEST_CASE("nodes share the egress, and a slow disk binds once the page cache is full") {
  const test::Settings eight{"cluster.pools.main.min=8", "cluster.pools.main.max=8",
                             "users.all={count: 8, image: one, arrival: {every: 0s}}", "cluster.pulls.egress=200MB/s"};
  CHECK(cold(eight).metrics.value("wait.pull") == within(0.01, 40 + 20));
  CHECK(pull_of(cold({"cluster.pools.main.memory=10GB", "cluster.pulls.page_cache=10%", "cluster.pulls.disk=10MB/s"}),
                0) == within(1e-3, 10 + 100));
}

TEST_CASE("a registry's limit puts pulls into back-off until its window has passed") {
  const analysis::Result result = cold({"cluster.pools.main.min=3", "cluster.pools.main.max=3",
                                        "users.all={count: 3, image: one, requests: {cpu: 10}}",
                                        "cluster.pulls.limit=2", "cluster.pulls.limit_window=5m"});
  CHECK(pull_of(result, 2) > 300);
  CHECK(pull_of(result, 2) < 300 + 1.5 * 300);
  CHECK(result.bottleneck.kind == analysis::Cause::registry_limit);
}

TEST_CASE("a pre-puller helps when the node comes before the user") {
  const auto pull = [](const std::string& pre_puller) {
    return pull_of(cold({"cluster.pools.main.min=0", "cluster.pools.main.schedule={0s: 1}",
                         "cluster.pools.main.schedule_resizes=true", "users.all.start=5m",
                         "cluster.pulls.pre_puller=" + pre_puller}),
                   0);
  };
  CHECK(pull("false") == within(1e-3, 30));
  CHECK(pull("true") == 0);
}

TEST_CASE("pull times fitted on half of GKE's sizes predict the rest, and real applications" *
          doctest::skip(test::no_shared_data())) {
  const auto synthetic = test::recorded_pulls("gke-ghcr", true);
  const test::PullLine line = test::fit_every_other(synthetic);
  REQUIRE(synthetic.size() == 6);
  for (const auto& [bytes, seconds] : synthetic) {
    CHECK(std::abs(test::simulated_pull("gke", fmt::format("{{size: {:.0f}, download_size: 10MB}}", bytes), line) /
                       seconds -
                   1) < 0.15);
  }
  const auto applications = test::recorded_pulls("gke-apps", false);
  REQUIRE(applications.size() == 4);
  for (const auto& [bytes, seconds] : applications) {
    CHECK(std::abs(test::simulated_pull("gke", fmt::format("{{size: {:.0f}}}", 3 * bytes), line) / seconds - 1) < 0.3);
  }
  CHECK(test::study("jupyterhub-class").scenario.cluster.pulls.unpack_rate.value == within(0.01, line.rate));
}
