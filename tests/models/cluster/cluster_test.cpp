#include "models/cluster/scoring.hpp"
#include "tests/support/scenarios.hpp"

using namespace models;
using test::bare;
using test::within;

TEST_CASE("node scores are kube-scheduler's") {
  const Resources node = Resources::of({4}, sim::gibibytes(16));
  const Resources requested = Resources::of({1}, sim::gibibytes(8));
  CHECK(least_allocated(requested, node) == 62);
  CHECK(most_allocated(requested, node) == 37);
  CHECK(balanced_allocation(requested, node) == 87);
  CHECK(image_locality(sim::mebibytes(2000) / 10, 1) == 18);
  for (const auto& [nodes, found] : {std::pair{50U, 50U}, {100, 100}, {500, 230}, {1000, 420}, {5000, 500}})
    CHECK(feasible_nodes_to_find(nodes) == found);
}

TEST_CASE("allocatable matches real nodes of each distribution") {
  struct Real {
    const char* preset;
    const char* type;
    int64_t millicores;
    double gibibytes;
    int64_t pods;
  };
  // Red Hat's test, from before automatic sizing, and 2i2c's clusters. Only the first node of each preset gave its
  // share of visible memory.
  for (const Real& real : {Real{"openshift", "m6i.2xlarge", 7500, 29.788, 250},
                           {"gke", "n2-highmem-4", 3920, 27.734, 110},
                           {"gke", "n2-highmem-16", 15890, 116.545, 110},
                           {"eks", "r5.xlarge", 3920, 29.916, 58},
                           {"eks", "r5.4xlarge", 15890, 121.492, 234}}) {
    CAPTURE(real.type);
    const Resources allocatable =
        test::study("jupyterhub-class",
                    {std::string("cluster.preset=") + real.preset, "cluster.nodes.reserved.formula=none",
                     std::string("cluster.pools.users.type=") + real.type})
            .scenario.cluster.pools.at(0)
            .allocatable;
    CHECK(allocatable[Resource::cpu] == real.millicores);
    CHECK(allocatable.memory() / sim::gibibytes(1) == within(0.01, real.gibibytes));
    CHECK(allocatable[Resource::pods] == real.pods);
  }
}

TEST_CASE("a readiness probe ticks from the pod's start, not the container's") {
  const Probe probe{sim::seconds(10), sim::seconds(5)};
  CHECK(first_passing_probe(probe, {100}, {102}, {103}).value == 115);
  CHECK(first_passing_probe(probe, {100}, {102}, {121}).value == 125);
}

TEST_CASE("the default scheduler spreads pods and the user scheduler packs them") {
  const auto empty_hours = [](const std::string& scheduling) {
    return test::run(bare, {"cluster.pools.main={min: 4, max: 4}", "platform.pod.scheduling=" + scheduling,
                            "run.duration=1h"})
        .metrics.value("node_hours.pool_minimum");
  };
  CHECK(empty_hours("spread") < 0.01);
  CHECK(empty_hours("pack") == within(0.01, 3));
}

TEST_CASE("a pod of higher priority evicts only as many as it needs") {
  const analysis::Result result = test::run(
      bare,
      {"users.all.count=16", "users.vip={count: 1, start: 1m, arrival: {every: 1s}, priority: 5, requests: {cpu: 3}}"});
  CHECK(result.metrics.value("users.interrupted") == 3);
  CHECK(result.metrics.value("users.failed") == 0);
}

TEST_CASE("control-plane CPU is the sum of its costs, and the hottest node takes its skewed share") {
  const analysis::Result result =
      test::run(bare, {"cluster.control_plane={skew: 0.5, costs: {base: 0.1, per_node: 0, per_pod: 0, read: 10ms, "
                       "write: 0s, listed_object: 20us}}",
                       "platform.collections.things.objects=2000", "platform.requests.look.calls=[get, list things]",
                       "platform.polls.tab={every: 1s, send: [look], from: session}"});
  const double load = 10 * (2 * 0.01 + 2000 * 20e-6);
  CHECK(test::mean_between(result, "control_plane.busy_cores", 60, 3000) == within(0.01, 0.3 + load));
  CHECK(8 - test::mean_between(result, "control_plane.nodes.1.idle_cores", 60, 3000) == within(0.01, 0.1 + load / 2));
}

TEST_CASE("an API server refuses what its seats and queue cannot hold, and times out what is too slow") {
  const test::Settings flood{
      "users.all={count: 500, arrival: {every: 0s}, retries: 0, requests: {cpu: 1m, memory: 1Mi}}",
      "cluster.pools.main.max_pods=600", "platform.requests.start.calls=[get]", "platform.spawner.start=[start]",
      "cluster.control_plane.count=1"};
  test::Settings few_seats = flood;
  few_seats.emplace_back("cluster.control_plane.max_in_flight=245");
  // An idle server deals its 245 seats by what each level may not lend: 10 of 105 for service accounts.
  CHECK(test::run(bare, few_seats).metrics.value("api.rejected") == 500 - 23 - 300);
  test::Settings slow = flood;
  slow.insert(slow.end(), {"cluster.control_plane.max_in_flight=6000", "cluster.control_plane.costs.read=2s"});
  CHECK(test::run(bare, slow).metrics.value("api.timed_out") == 500);
}

TEST_CASE("a backlog merges a StatefulSet's status writes, so each user costs its controller less") {
  // Everything else that a user causes is the same 14 writes in both runs; the lab measured 6.5 and 5.0.
  const auto calls_per_user = [](const test::Settings& settings, double users) {
    test::Settings all = settings;
    all.emplace_back("cluster.control_plane.lease_interval=100h");
    const analysis::Result result = test::run("control-plane-lab", all);
    const double length = result.metrics.value("run.length");
    return test::mean_between(result, "api.writes_per_second", 0, length) * length / users - 14;
  };
  CHECK(calls_per_user({}, 300) == within(0.05, 6.5));
  CHECK(calls_per_user({"users.testers.count=1000", "users.testers.arrival.every=0.1s"}, 1000) == within(0.05, 5.0));
}

TEST_CASE("volumes attach no faster than the attachers allow") {
  const analysis::Result result = test::run(bare, {"platform.pod.home=volume", "users.all.arrival.every=0s",
                                                   "cluster.volumes={attachers: 2, attach_time: 10s, mount_time: 0s}"});
  CHECK(result.metrics.value("time_to_ready.max") == within(0.01, 50));
  CHECK(result.bottleneck.kind == analysis::Cause::volumes);
}
