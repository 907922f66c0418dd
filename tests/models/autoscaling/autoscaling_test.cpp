#include "tests/support/scenarios.hpp"

using test::bare;
using test::within;

namespace {

analysis::Result elastic(test::Settings settings) {
  settings.insert(settings.begin(), {"cluster.pools.main.min=0", "cluster.pools.main.max=10"});
  return test::run(bare, settings);
}

double nodes_at(const analysis::Result& result, const std::string& pool, double minute) {
  return test::mean_between(result, "pools." + pool + ".nodes", 60 * minute - 10, 60 * minute + 10);
}

}  // namespace

TEST_CASE("the Cluster Autoscaler asks at once for just the nodes that pending pods need") {
  const analysis::Result result = elastic({"users.all.count=40", "users.all.arrival.every=0s"});
  CHECK(result.metrics.value("pools.main.nodes.peak") == 3);
  CHECK(result.metrics.value("time_to_ready.p50") > 2 + 100);
  CHECK(result.metrics.value("time_to_ready.max") < 2 + 10 + 100 + 1);
  CHECK(result.bottleneck.kind == analysis::Cause::node_boot);
}

TEST_CASE("a pool's maximum and the cloud quota each stop a scale-up, and are named") {
  const analysis::Result full = elastic({"users.all.count=40", "cluster.pools.main.max=2"});
  CHECK(full.metrics.value("users.failed") == 8);
  CHECK(full.bottleneck.kind == analysis::Cause::seats);
  const analysis::Result capped = elastic({"users.all.count=40", "cluster.quota.cpu=20"});
  CHECK(capped.metrics.value("users.failed") == 24);
  CHECK(capped.bottleneck.kind == analysis::Cause::quota);
}

TEST_CASE("expanders choose the pool with the least waste, or the first listed") {
  const auto small_nodes = [](const std::string& expander) {
    return elastic({"users.all.count=4", "users.all.arrival.every=0s",
                    "cluster.pools.small={cpu: 4, memory: 8Gi, max: 5}",
                    "autoscaling.cluster_autoscaler.expander=" + expander})
        .metrics.value("pools.small.nodes.peak");
  };
  CHECK(small_nodes("least-waste") == 1);
  CHECK(small_nodes("priority") == 0);
}

TEST_CASE("an empty node goes after ten unneeded minutes") {
  const analysis::Result result = elastic({"users.all.session=20m", "run.duration=1h"});
  CHECK(nodes_at(result, "main", 31) == 1);
  CHECK(nodes_at(result, "main", 33) == 0);
  CHECK(result.metrics.value("node_hours.scale_down_delay") == within(0.1, 10.0 / 60));
}

TEST_CASE("a bare pod pins its node, while a StatefulSet's is evicted and made again") {
  const auto run = [](const std::string& owner) {
    return elastic({"cluster.pools.main.initial=2", "users.all.count=4", "platform.spawner.owner=" + owner});
  };
  const analysis::Result pinned = run("spawner");
  CHECK(nodes_at(pinned, "main", 50) == 2);
  CHECK(pinned.metrics.value("users.interrupted") == 0);
  const analysis::Result moved = run("stateful_set");
  CHECK(nodes_at(moved, "main", 50) == 1);
  CHECK(moved.metrics.value("users.interrupted") == 2);
  CHECK(test::mean_between(moved, "pods.total", 1800, 3000) == 4);
}

TEST_CASE("placeholders give their room to users, and their replacements bring the next node") {
  const analysis::Result result = elastic({"autoscaling.placeholders.spare={like: all, count: 16}"});
  CHECK(result.metrics.value("time_to_ready.max") < 2);
  CHECK(nodes_at(result, "main", 5) == 2);
}

TEST_CASE("a weekly schedule raises and lowers a pool's minimum") {
  const analysis::Result result =
      elastic({"run={start: Tue 08:00, duration: 2h}", "users.all.count=1", "users.all.session=1m",
               "cluster.pools.main.schedule={Mon-Fri 08:30: 5, 09:00: 2}", "cluster.pools.main.schedule_resizes=true"});
  CHECK(nodes_at(result, "main", 20) == 2);
  CHECK(nodes_at(result, "main", 45) == 5);
  CHECK(nodes_at(result, "main", 80) == 2);
}

TEST_CASE("only pods that tolerate a GPU pool and need it bring its nodes") {
  const test::Settings pool{
      "cluster.pools.gpu={cpu: 8, memory: 32Gi, gpus: 2, max: 5, taints: [gpu], labels: {card: t4}}"};
  CHECK(elastic(pool).metrics.value("pools.gpu.nodes.peak") == 0);
  test::Settings wanting = pool;
  wanting.insert(wanting.end(),
                 {"users.all.requests.gpus=1", "users.all.tolerations=[gpu]", "users.all.node_selector={card: t4}"});
  const analysis::Result result = elastic(wanting);
  CHECK(result.metrics.value("pools.gpu.nodes.peak") == 5);
  CHECK(result.pools.at(1).seat_limit == "gpus");
  wanting.back() = "users.all.node_selector={card: a100}";
  CHECK(elastic(wanting).bottleneck.kind == analysis::Cause::no_suitable_pool);
}

TEST_CASE("Karpenter batches pods onto the cheapest type that holds them, and later moves to a cheaper one") {
  const test::Settings settings{"autoscaling.kind=karpenter",
                                "platform.spawner.owner=stateful_set",
                                "users.all.arrival.every=0.5s",
                                "users.all.session=20m",
                                "cluster.pools.small={cpu: 4, memory: 8Gi, price: 0.3, max: 5}",
                                "users.stay={count: 2, arrival: {every: 0s}, requests: {cpu: 1}, session: 1h}"};
  const analysis::Result result = elastic(settings);
  CHECK(nodes_at(result, "main", 10) == 1);
  CHECK(nodes_at(result, "small", 10) == 0);
  CHECK(result.metrics.value("time_to_ready.max") == within(0.02, 4.5 + 1 + 100));
  CHECK(nodes_at(result, "main", 30) == 0);
  CHECK(nodes_at(result, "small", 30) == 1);
  test::Settings guarded = settings;
  guarded.emplace_back("platform.pod.do_not_disrupt=true");
  CHECK(nodes_at(elastic(guarded), "main", 30) == 1);

  // The old node stays if its replacement is lost while it boots.
  test::Settings lost = settings;
  lost.emplace_back("events.gone={at: 23m, resize: {pool: small, max: 0}}");
  const analysis::Result kept = elastic(lost);
  CHECK(kept.metrics.value("pools.small.nodes.peak") == 1);
  CHECK(kept.metrics.value("users.interrupted") == 0);
}
