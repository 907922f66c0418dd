#include <algorithm>

#include "tests/support/scenarios.hpp"

namespace {

using test::within;

// Two workers, and six jobs of 590 s.
const std::string pool = R"(
cluster:
  kubelet: {sandbox_time: 0s, container_time: 0s, relist: 0s}
  pools:
    main: {cpu: 8, memory: 64Gi, min: 1}
batch:
  pool:
    workers: {replicas: 2}
    jobs:
      first: {count: 6, duration: 590s}
)";

double measure(const char* metric, const test::Settings& settings = {}) {
  return test::run(pool, settings).metrics.value(std::string("batch.pool.") + metric);
}

// The autoscaler takes one of the two workers away at 105 s.
const std::string shrinks =
    "batch.pool.workers.autoscaler={created: 0s, inline: {maxReplicas: 2, behavior: {scaleDown: "
    "{stabilizationWindowSeconds: 0}}, "
    "metrics: [{type: External, external: {metric: {name: m}, target: {type: AverageValue, averageValue: 1}}}]}, "
    "metrics: {m: {curve: {0s: 2, 100s: 1}}}}";

}  // namespace

TEST_CASE("Batch: a claim runs jobs back to back, and without one each waits for a negotiation") {
  CHECK(measure("done_at") == within(1e-6, 3 * 590));
  CHECK(measure("done_at", {"batch.pool.claim_worklife=0s"}) == within(1e-6, 600 + 600 + 590));
  CHECK(measure("done_at", {"batch.pool.slots=3"}) == within(1e-6, 590));
}

TEST_CASE("Batch: jobs slow down under a CPU limit") {
  CHECK(measure("done_at", {"batch.pool.slots=3", "batch.pool.workers.limits.cpu=1"}) == within(1e-6, 3 * 590));
}

TEST_CASE("Batch: submitters share the slots") {
  // Were the first served first, the second's long job would start after 20 minutes.
  CHECK(measure("done_at", {"batch.pool.jobs.second={count: 1, duration: 2h}"}) == within(1e-6, 7200));
}

TEST_CASE("Batch: a killed job starts again, after its lease if the worker vanished") {
  const test::Settings graceful{shrinks, "batch.pool.jobs.first.count=2"};
  CHECK(measure("jobs.killed", graceful) == 1);
  CHECK(measure("work_lost", graceful) == within(0.01, 105));
  CHECK(measure("done_at", graceful) == within(1e-6, 2 * 590));
  // The lease ends at 2,505 s, and the next cycle is at 2,520 s.
  CHECK(measure("done_at", {shrinks, "batch.pool.jobs.first.count=2", "batch.pool.shutdown=abrupt"}) ==
        within(1e-6, 2520 + 590));
}

TEST_CASE("Batch: a pool whose workers fit nowhere ends at its timeout, and says why") {
  const auto result = test::run(pool, {"batch.pool.workers.requests.cpu=64", "batch.pool.timeout=1h"});
  CHECK(result.metrics.value("batch.pool.jobs.unfinished") == 6);
  CHECK(result.metrics.value("run.length") == 3600);
  CHECK(result.bottleneck.kind == analysis::Cause::no_room);
}

TEST_CASE("Batch: a full backlog grows htcondor-pool by a third at each step") {
  // With equal starts no sync can fall between two workers of one step turning Ready.
  std::vector<double> sizes =
      test::run("htcondor-pool", {"run.cutoff=30m", "cluster.kubelet={sandbox_time: 1s, relist: 0s}"})
          .timeline["batch.pool.replicas"];
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  CHECK(sizes == std::vector<double>{1, 2, 3, 4, 6, 8, 10});
}

TEST_CASE("Batch: by default scale-down kills jobs beside idle workers, and idle-first does not") {
  const auto stock = test::run("htcondor-pool", {}, 5);
  const auto idle_first = test::run("htcondor-pool", {"batch.pool.removal=idle_first"}, 5).metrics;
  const auto cooldown = test::run("htcondor-pool", {"pod_autoscaling.downscale_stabilization=1h"}, 5).metrics;
  CHECK(stock.metrics.value("batch.pool.jobs.killed_beside_idle") > 0);
  CHECK(stock.bottleneck.kind == analysis::Cause::scale_down);
  CHECK(idle_first.value("batch.pool.jobs.killed") == 0);
  CHECK(cooldown.value("batch.pool.jobs.killed") < stock.metrics.value("batch.pool.jobs.killed"));
  CHECK(cooldown.value("batch.pool.pod_hours") > idle_first.value("batch.pool.pod_hours"));
  CHECK(stock.metrics.value("batch.pool.jobs.completed") == 60);
}
