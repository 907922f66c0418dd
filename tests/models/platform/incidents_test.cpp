// Each case is a published outage: the failure, the fix that did not work, and the one that did.
#include "tests/support/scenarios.hpp"

using models::Wait;
using test::contains;

TEST_CASE("UC Merced: slow nodes fill the spawn slots; a higher limit does not help and warm nodes do") {
  const analysis::Result day = test::run("incident-merced");
  CHECK(day.metrics.value("pools.users.seats") == 29);
  const auto& visits = day.visits;
  const auto trigger =
      std::ranges::find_if(visits, [](const auto& visit) { return test::waited(visit, Wait::node) > 30; });
  const auto refused = std::ranges::find_if(visits, [](const auto& visit) { return visit.throttled > 0; });
  REQUIRE(refused != visits.end());
  CHECK(refused->arrived - trigger->arrived < sim::minutes(4));
  std::vector<double> ends;
  ends.reserve(visits.size());
  for (const models::Visit& visit : visits) ends.push_back(visit.ended.value);
  std::ranges::sort(ends);
  const double first_on_new_node = (ends.at(size_t{2} * 29) - trigger->arrived.value) / 60;
  CHECK(first_on_new_node > 10);
  CHECK(first_on_new_node < 12);
  CHECK(day.bottleneck.kind == analysis::Cause::node_boot);
  CHECK(contains(day.bottleneck.sentence, "which filled the 64 spawn slots"));

  const analysis::Result higher =
      test::run("incident-merced", {"platform.spawner.concurrent_limit=100", "cluster.pools.users.type=n2-highmem-8"});
  CHECK(higher.metrics.value("time_to_ready.p75") > 300);
  CHECK(test::run("incident-merced", {"cluster.pools.users.min=5", "cluster.pools.users.type=n2-highmem-8"}, 3)
            .meets_objectives());
}

TEST_CASE("Berkeley 2019: users time out on nodes that are still pulling, unless placeholders are node-sized") {
  const test::Settings no_retry{"users.present.retries=0", "users.surge.retries=0", "platform.spawner.failure_limit=0"};
  const analysis::Result small = test::run("incident-slow-pull", no_retry);
  CHECK(small.bottleneck.kind == analysis::Cause::image_pull);
  // Each node that joins during the surge fails those who come in the first minutes of its pull.
  std::vector<double> failed;
  for (const models::Visit& visit : small.visits) {
    if (visit.group == 1 && visit.timeouts > 0) failed.push_back(visit.arrived.value);
  }
  REQUIRE(failed.size() >= 5);
  const double until_last_fails = (failed.back() + 300 - (failed.front() + 270)) / 60;
  CHECK(until_last_fails > 4);
  CHECK(until_last_fails < 10);
  CHECK(test::run("incident-slow-pull", {"autoscaling.placeholders.spare.count=200"}, 3)
            .metrics.value("users.timed_out") > 5);

  const test::Settings whole_nodes{"autoscaling.placeholders.spare=null",
                                   "autoscaling.placeholders.nodes={fills: users, count: 3}"};
  CHECK(test::run("incident-slow-pull", whole_nodes, 5).metrics.value("users.timed_out") == 0);
}

TEST_CASE("Berkeley 2017: the limit that binds goes from memory to volumes and back") {
  const analysis::Result before = test::run("incident-volume-limit", {"users.students.limits.memory=2Gi"});
  CHECK(before.pools.at(0).seat_limit == "memory");
  CHECK(before.metrics.value("pools.users.seats") <= 13);
  const analysis::Result halved = test::run("incident-volume-limit");
  CHECK(halved.metrics.value("users.failed") == 330 - 15 * 16);
  CHECK(contains(halved.bottleneck.sentence, "15 nodes of 16, limited by volumes"));
  const analysis::Result smaller =
      test::run("incident-volume-limit", {"cluster.pools.users={type: n1-highmem-2, min: 30, max: 30}"});
  CHECK(smaller.pools.at(0).seat_limit == "memory");
  CHECK(smaller.metrics.value("pools.users.seats") == 12);
  CHECK(smaller.meets_objectives());
}

TEST_CASE("five failed starts in a row restart the hub, and a culler stops what was abandoned") {
  const test::Settings stuck{"platform.preset=jupyterhub", "users.all.requests.cpu=100", "users.all.retries=0"};
  const analysis::Result result = test::run(test::bare, stuck);
  CHECK(result.metrics.value("platform.restarts") == 1);
  CHECK(result.metrics.value("users.timed_out") >= 5);
  const analysis::Result left =
      test::run(test::bare, {"platform.preset=jupyterhub", "users.all.abandon=100%", "run.duration=3h"});
  CHECK(test::mean_between(left, "users.running", 3700, 7100) == 10);
  CHECK(test::mean_between(left, "users.running", 7900, 10800) == 0);
  CHECK(left.metrics.value("users.culled") == 10);
}

TEST_CASE("Kubeflow's idle pods take room for every registered user") {
  const analysis::Result result =
      test::run(test::bare, {"platform.preset=kubeflow", "platform.per_user.pods=2", "users.all.count=25"});
  CHECK(result.metrics.value("users.succeeded") == std::floor((16 - 25 * 0.5) / 1.1));
  CHECK(contains(result.bottleneck.sentence, "50 pods that registered users always have"));
}
