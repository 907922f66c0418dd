// Clusters as providers sell them: zones, GPUs, spot machines, disks and addresses.
#include "io/error.hpp"
#include "tests/support/scenarios.hpp"

namespace {

analysis::Result cluster_case(const std::string& name, const test::Settings& settings = {}, int replications = 1) {
  return test::run(test::case_path("clusters/" + name), settings, replications);
}

models::PoolConfig first_pool(const std::string& name, const test::Settings& settings = {}) {
  return test::case_study("clusters/" + name, settings).scenario.cluster.pools.front();
}

int64_t count_waiting_for_nodes(const analysis::Result& result) {
  return std::ranges::count_if(result.visits,
                               [](const models::Visit& visit) { return test::waited(visit, models::Wait::node) > 5; });
}

}  // namespace

TEST_CASE("a raised minimum starts nodes only with a resize, or under an autoscaler that enforces it") {
  const auto waiting = [](test::Settings settings) {
    settings.insert(settings.end(), {"cluster.pools.users.schedule={90m: 20}"});
    return count_waiting_for_nodes(cluster_case("prewarm", settings));
  };
  CHECK(waiting({}) > 50);
  CHECK(waiting({"cluster.pools.users.schedule_resizes=true"}) == 0);
  CHECK(waiting({"autoscaling.cluster_autoscaler.enforce_min=true"}) == 0);
  CHECK(waiting({"autoscaling={kind: karpenter, cluster_autoscaler: {enforce_min: true}}"}) > 50);
}

TEST_CASE("neither autoscaler knows the volume limit of a node that has not started") {
  // Memory says that 2 nodes hold the rest, but each takes 25 volumes: at least four boots of 90 s, one after another.
  for (const char* kind : {"autoscaling.kind=cluster-autoscaler", "autoscaling.kind=karpenter"})
    CHECK(cluster_case("volume-limit", {kind}).metrics.value("time_to_ready.max") > 4 * 90);
}

TEST_CASE("a disk ties its user to its zone, unless storage spans zones") {
  for (const char* kind : {"autoscaling.kind=cluster-autoscaler", "autoscaling.kind=karpenter"}) {
    const analysis::Result tied = cluster_case("zones", {kind, "users.s.arrival={within: 10s}"});
    CHECK(count_waiting_for_nodes(tied) == 40);
    CHECK(tied.metrics.value("pools.ub.nodes.peak") == 1);
    CHECK(tied.metrics.value("users.failed") == 0);
  }
  CHECK(count_waiting_for_nodes(cluster_case("zones", {"cluster.volumes.spans_zones=true"})) == 0);
  CHECK(count_waiting_for_nodes(
            cluster_case("zones", {"autoscaling.placeholders.p={like: s, count: 60, zones: [a, b, c]}"})) == 0);
  CHECK(cluster_case("zonal-volumes").metrics.value("users.failed") == 0);
  const analysis::Result stranded = cluster_case("zonal-volumes", {"cluster.volumes.zones=[a, b, c]"});
  CHECK(stranded.metrics.value("users.failed") == 10);
  CHECK(stranded.bottleneck.kind == analysis::Cause::no_suitable_pool);
}

TEST_CASE("on your own servers volumes outlive a room, and a lost server is not replaced") {
  const std::string site = test::case_path("sizing/onprem");
  const test::Settings roomy{"cluster.pools.workers.min=24", "cluster.pools.gpu.min=12",
                             "events.room={at: 1h, lose_zone: room1, for: 8h}"};
  CHECK(test::run(site, roomy).metrics.value("events.room.users.not_recovered") == 0);
  CHECK_FALSE(test::run(site, {"events.crash={at: 1h, lose_nodes: {pool: gpu}}"}).metrics["nodes.boot_time"].interval);
}

TEST_CASE("public boot and attach times lie inside the default ranges") {
  const auto covers = [](const analysis::Result& result, const char* metric, double low, double high) {
    const analysis::Interval range = *result.metrics[metric].interval;
    CHECK(range.low <= low);
    CHECK(range.high >= high);
  };
  covers(cluster_case("gpu-boot", {}, 40), "nodes.boot_time", 540, 540);
  covers(cluster_case("gpu-boot", {"cluster.preset=eks", "cluster.pools.gpu={type: g4dn.xlarge, gpus: null}"}, 40),
         "nodes.boot_time", 240, 360);
  const analysis::Result azure =
      cluster_case("azure-disk", {"cluster.pools.users={min: 0, max: 1}", "platform.spawner.start_timeout=30m"}, 40);
  covers(azure, "nodes.boot_time", 300, 300);
  covers(azure, "wait.volume", 30, 145);
}

TEST_CASE("each provider's reservations and volume limits") {
  CHECK(cluster_case("aks").metrics.value("pools.user.seats") == 28);
  // The kernel sees 123.5 of 128 GiB, of which 8 are reserved.
  CHECK(first_pool("openshift-reserve").allocatable.memory() / sim::gibibytes(1) ==
        test::within(1e-3, 128 * 0.96516 - 8 - 0.1));
  CHECK(first_pool("openshift-reserve", {"cluster.nodes.reserved.memory=2Gi"}).allocatable.memory() /
            sim::gibibytes(1) ==
        test::within(1e-3, 128 * 0.96516 - 2 - 0.1));
  for (const auto& [type, volumes] :
       {std::pair{"m7i.2xlarge", 31}, {"m7i.16xlarge", 47}, {"g4dn.xlarge", 24}, {"g5.2xlarge", 24}, {"m5.large", 25}})
    CHECK(models::machine_named(type).max_volumes == volumes);
  CHECK(test::study("jupyterhub-class").scenario.cluster.pulls.parallel_pulls == 3);
  CHECK(models::parse_value("250000u", models::Unit::cores) == test::within(1e-9, 0.25));
  CHECK(models::parse_value("500000000n", models::Unit::cores) == test::within(1e-9, 0.5));
}

TEST_CASE("the EBS driver attaches a hundred volumes at once, and another driver one at a time to each node") {
  CHECK(cluster_case("attach-rate").metrics.value("wait.volume") < 15);
  // Ten volumes on a node take 10 x 48 s, so the last four miss the timeout of 300 s. Five take 240 s.
  const auto failed = [](const char* nodes) {
    return cluster_case("serial-attach",
                        {nodes, "cluster.volumes={attaches_per_node: 1, attach_time: 48s, attachers: 100}",
                         "platform.pod.scheduling=spread", "users.bots.arrival={within: 1s}",
                         "platform.spawner={failure_limit: 0, back_off: false}", "images.network-tools.size=1MB"})
        .metrics.value("users.failed");
  };
  CHECK(failed("cluster.pools.w.min=3") >= 12);
  CHECK(failed("cluster.pools.w.min=6") == 0);
}

TEST_CASE("images that do not fit a node's disk are collected if unused, and otherwise get pods evicted") {
  const analysis::Result full = cluster_case("node-disk");
  CHECK(full.metrics.value("pods.disk_evictions") > 0);
  CHECK(cluster_case("node-disk", {"cluster.pools.users.disk=40Gi"}).metrics.value("pods.disk_evictions") == 0);
  const analysis::Result in_turn = cluster_case("node-disk", {"users.people={arrival: {every: 30m}, session: 10m}"});
  CHECK(in_turn.metrics.value("pods.disk_evictions") == 0);
  CHECK(std::ranges::count_if(in_turn.visits,
                              [](const auto& visit) { return test::waited(visit, models::Wait::pull) > 30; }) > 3);
}

TEST_CASE("a /24 holds four nodes of 60 addresses") {
  const analysis::Result result = cluster_case("addresses");
  CHECK(result.metrics.value("nodes.peak") == 4);
  CHECK(result.bottleneck.kind == analysis::Cause::quota);
}

TEST_CASE("the pre-puller keeps off tainted GPU nodes, unless their pool asks for it") {
  const auto pools = [](const test::Settings& settings) {
    return test::case_study("clusters/prepull", settings).scenario.cluster.pools;
  };
  CHECK(pools({})[0].pre_pulled.size() == 4);
  CHECK(pools({})[1].pre_pulled.empty());
  CHECK(pools({"cluster.pools.gpu.pre_pull=[torch]"})[1].pre_pulled.size() == 1);
}

TEST_CASE("running out of memory kills the whole container, unless the kubelet is told otherwise") {
  const test::Settings greedy{"users.students={count: 20, usage: {memory: 3Gi}}"};
  const auto whole = test::run("jupyterhub-class", greedy).metrics;
  CHECK(whole.value("usage.out_of_memory") == 20);
  CHECK(whole.value("users.interrupted") == 20);
  CHECK(whole.value("users.not_recovered") == 0);
  CHECK(test::run("jupyterhub-class", {greedy.front(), "cluster.kubelet.single_process_oom_kill=true"})
            .metrics.value("users.interrupted") == 0);
}

TEST_CASE("shared GPUs multiply the seats, and a model or an extended resource chooses the pool") {
  const auto seats = [](const std::string& pool) {
    return test::run(test::bare, {"cluster.pools.main=" + pool, "users.all.requests={gpus: 1, cpu: 0.1}"})
        .metrics.value("pools.main.seats");
  };
  CHECK(seats("{gpus: 2, time_slices: 4}") == 8);
  CHECK(seats("{gpus: 2, gpu_model: a100, gpu_memory: 40Gi, mig: 2g.10gb}") == 6);
  CHECK_THROWS_AS(seats("{gpus: 1, gpu_model: t4, mig: 1g.5gb}"), io::InputError);

  const test::Settings two{
      "cluster.pools.special={cpu: 16, memory: 64Gi, gpus: 1, gpu_model: l4, min: 1, extended_resources: {fpga: 3}}"};
  CHECK(
      test::run(test::bare, {two.front(), "users.all.extended_resources={fpga: 1}"}).metrics.value("users.succeeded") ==
      3);
  CHECK(test::run(test::bare, {two.front(), "users.all={count: 20, node_selector: {gpu_model: l4}}"})
            .metrics.value("users.succeeded") == 16);
  CHECK_THROWS_AS(test::study(test::bare, {"users.all.extended_resources={fpga: 1}"}), io::InputError);
}

TEST_CASE("spot nodes are taken back at their rate, and fall back to on demand") {
  // If 63.2% go within a month, each place loses one a month.
  const test::Settings month{
      "run.duration=730h",
      "cluster.pools.main={min: 200, max: 200, spot: true, spot_price: 0.3, spot_reclaims: 63.2%, spot_shortage: 0s}"};
  CHECK(test::run(test::bare, month).metrics.value("nodes.spot_reclaims") == test::within(0.2, 200));
  const auto hours = [&](const char* fallback) {
    return test::run(test::bare, {"run.duration=200h", month[1], "cluster.pools.main.spot_shortage=100h", fallback})
        .metrics.value("pools.main.node_hours");
  };
  CHECK(hours("cluster.pools.main.spot_fallback=true") == test::within(1e-6, 200 * 200));
  CHECK(hours("cluster.pools.main.spot_fallback=false") < 0.95 * 200 * 200);
}
