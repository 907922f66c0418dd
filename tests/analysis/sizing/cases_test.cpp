// Ordinary scenarios on which a search can be too expensive, falsely infeasible or unsafe.
#include <set>

#include "analysis/sizing/size.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using analysis::Sized;

Sized size_of(const analysis::Study& study, const std::vector<int>& users = {},
              const analysis::RunOptions& options = {.replications = 2, .jobs = 2}) {
  const Sized sized = size(study, {.users = users, .trade_offs = false}, options).designs.front();
  INFO(sized.reason);
  REQUIRE(sized.feasible);
  return sized;
}

Sized size_case(const std::string& name, const test::Settings& settings = {}) {
  return size_of(test::case_study(name, settings));
}

analysis::PoolFacts pool_of(const Sized& sized, const std::string& name) {
  return *std::ranges::find(sized.design.pools, name, &analysis::PoolFacts::name);
}

// Red Hat's nodes of 2022, for which the cases' answers were worked out by hand.
const std::string fixed_reserve = "cluster.nodes.reserved.formula=none";

}  // namespace

TEST_CASE("size survives a zone that the scenario loses, or that sizing asks about" * doctest::test_suite("long")) {
  // 300 users at 30 a node need 10, which are two thirds of 15.
  CHECK(size_case("sizing/zone-min", {fixed_reserve, "sizing.headroom=false"}).design.max_nodes == 15);
  CHECK(size_case("sizing/zone-min", {fixed_reserve, "events=null", "objectives.events.room.users.not_recovered=null",
                                      "sizing.lose_zone=true"})
            .design.max_nodes == 15);
}

TEST_CASE("where disks tie users to zones, each zone gets a spare node") {
  const analysis::Study study =
      test::classroom({"cluster.zones=[a, b]", "platform.pod.home=volume", "users.class.count=24",
                       "objectives.time_to_ready.p90=<= 2m", "sizing={strategies: fixed, node_types: m6i.xlarge}"});
  CHECK(size_of(study).design.max_nodes == 24 / 4 + 2);
}

TEST_CASE("size buys the GPU servers that users fill and one more, whatever was given" * doctest::test_suite("long")) {
  for (const char* given : {"9", "60"}) {
    const Sized sized = size_case("sizing/gpu-overbuy", {std::string("cluster.pools.gpu.min=") + given});
    CHECK(pool_of(sized, "gpu").max_nodes == 100 / 4 + 1);
    CHECK(test::contains(sized.design.text, "gpu: 26 x"));
  }
}

TEST_CASE("size scales a GPU pool with the head count" * doctest::test_suite("long")) {
  CHECK(pool_of(size_of(test::case_study("sizing/onprem"), {400}), "gpu").max_nodes == 40 / 4 + 1);
}

TEST_CASE("fewer strategies are never cheaper" * doctest::test_suite("long")) {
  const double all = *size_case("sizing/cml250", {"users.jobs.quota.pods=250"}).cost.monthly;
  CHECK(all <=
        1.02 * *size_case("sizing/cml250", {"users.jobs.quota.pods=250", "sizing.strategies=prewarm"}).cost.monthly);
  CHECK(all < 1000);
}

TEST_CASE("each pool is warmed for those who use it, and no longer" * doctest::test_suite("long")) {
  CHECK(pool_of(size_case("sizing/rosa", {"objectives.time_to_ready.p90=<= 240s"}), "gpu").warm_nodes >= 30 / 8);
  const Sized cold = size_case("sizing/gpu-cold");
  CHECK(pool_of(cold, "gpu").min_nodes == 0);
  CHECK(cold.result.metrics.value("pools.gpu.cost.monthly") < 9 * 22 * 2 * 0.55);  // nine nodes for two hours a day
  const io::Node pools = size_case("verdicts/gpu-course", {"sizing={strategies: prewarm, node_types: n2-highmem-8}"})
                             .overlay["cluster"]["pools"];
  for (const auto& [pool, hours] : {std::pair{"user", "Mon 09 Mon 10"}, {"gpu", "Mon 15 Mon 16"}}) {
    CHECK(pools[pool]["schedule"].children.size() == 2);
    for (const io::Node& change : pools[pool]["schedule"].children)
      CHECK(test::contains(hours, change.key.substr(0, 6)));
  }
}

TEST_CASE("a timetable and a trace get a warm-up for each rush, which costs less than one made by hand" *
          doctest::test_suite("long")) {
  const test::Settings settings{"sizing={node_types: n2-highmem-8, headroom: false}"};
  const Sized trace = size_case("sizing/trace", settings);
  models::Layers layers = models::Layers::open(test::case_path("sizing/trace"));
  layers.add_file(test::case_path("sizing/hand-schedule"));
  CHECK(
      *trace.cost.monthly <
      run(analysis::Study::load("by hand", layers), {.replications = 1, .bills = true}).metrics.value("cost.monthly"));
  std::set<std::string> counts;
  const Sized classes = size_case("sizing/tt", {settings.front(), "sizing.strategies=prewarm"});
  for (const io::Node& change : classes.overlay["cluster"]["pools"]["user"]["schedule"].children)
    counts.insert(change.text);
  CHECK(counts.size() > 2);
}

TEST_CASE("a given maximum is no reason to fail, and nor is a design that passes" * doctest::test_suite("long")) {
  CHECK(pool_of(size_case("sizing/term",
                          {"cluster.pools.gpu.max=10", "sizing={node_types: n2-highmem-8, strategies: prewarm}",
                           "run={start: Tue 00:00, duration: 1d}"}),
                "gpu")
            .max_nodes > 50);
  CHECK(size_case("sizing/size-infeasible").feasible);
}

TEST_CASE("a cheaper alternative costs less, and a safer one more" * doctest::test_suite("long")) {
  for (const Sized& sized : {size_case("sizing/gpu-cold"), size_of(test::study("kubeflow-benchmark"))}) {
    const double own = sized.result.metrics.value("cost.monthly.at_least");
    for (const analysis::Alternative& other : sized.alternatives) {
      if (other.role == analysis::Alternative::Role::cheaper) CHECK(other.cost.interval->value < own);
      if (other.role == analysis::Alternative::Role::safer) CHECK(other.cost.interval->value > own);
    }
  }
}

TEST_CASE("a design confirmed at 99% misses in at most 2% of 500 further runs" * doctest::test_suite("long")) {
  const analysis::Study study = test::case_study("sizing/rare", {"sizing={headroom: false, confidence: 99%}"});
  const Sized sized = size_of(study, {}, {.jobs = 2, .until_decided = true});
  const analysis::Study designed = study_under(study, sized);
  CHECK(sized.runs >= 230);
  CHECK(judge(designed, replicate(designed, {.seed = 77, .replications = 500, .jobs = 2}, 0)).front().runs_met >= 490);
}

TEST_CASE("an autoscaler's maximum leaves room, and a pool with work keeps a node when it loses one" *
          doctest::test_suite("long")) {
  const Sized hub = size_of(test::study("jupyterhub-class"));
  CHECK(hub.design.max_nodes * hub.design.seats >= 1.4 * 300);
  CHECK(size_of(test::study("htcondor-pool", {"batch.pool.removal=idle_first"})).design.max_nodes >= 2);
}

TEST_CASE("size changes only what the provider lets the user change" * doctest::test_suite("long")) {
  for (const char* preset : {"cluster.preset=gke", "cluster.preset=eks", "cluster.preset=openshift"}) {
    const analysis::Study study = test::classroom({preset, "platform.preset=kubeflow", "cluster.control_plane=null",
                                                   "cluster.controller_manager={qps: 0.2, burst: 1}"});
    const Sized sized = size(study, {.trade_offs = false}, {.replications = 2}).designs.front();
    CHECK_FALSE(sized.feasible);
    CHECK(sized.overlay["cluster"]["controller_manager"].is_null());
    CHECK_FALSE(test::contains(io::to_yaml(sized.overlay), "workers"));
  }
}

TEST_CASE("the control plane is never below Red Hat's table") {
  const Sized sized = size_case("clusters/vendor-table", {"users.people.count=300"});
  CHECK(sized.design.control_plane == "3 x m5.8xlarge");
  CHECK(test::contains(sized.notes.front(), "24 vCPUs, 128 GiB"));
}

TEST_CASE("size shows what other waits, the spare node and an assumed input cost" * doctest::test_suite("long")) {
  using Role = analysis::Alternative::Role;
  const Sized sized = size(test::case_study("sizing/gpu-cold"), {}, test::few_runs).designs.front();
  CHECK(std::ranges::count(sized.alternatives, Role::wait, &analysis::Alternative::role) == 2);
  CHECK(std::ranges::find(sized.alternatives, Role::no_spare, &analysis::Alternative::role)->cost.interval->value <
        *sized.cost.monthly);
}

TEST_CASE("under Karpenter, placeholders are dealt to the zones that disks tie users to" *
          doctest::test_suite("long")) {
  const Sized sized = size_of(test::study(R"(
platform: {preset: jupyterhub}
images: {torch: {size: 10GB}}
autoscaling: {kind: karpenter}
cluster: {preset: eks, zones: [a, b], pools: {cpu: {type: m6i.large, min: 1}, gpu: {type: g4dn.2xlarge, time_slices: 4, max: 6, taints: [gpu]}}}
users: {dl: {count: 12, start: 1h, arrival: {within: 5m}, session: 2h, image: torch, requests: {cpu: 1, memory: 6Gi, gpus: 1}, tolerations: [gpu]}}
objectives: {time_to_ready.p95: <= 90s}
)"));
  CHECK(pool_of(sized, "gpu").strategy == "placeholders");
}

TEST_CASE("pools that are busy at different times take turns with a quota" * doctest::test_suite("long")) {
  // 60 of the 64 vCPUs in the morning, and 36 in the afternoon.
  const Sized sized = size_of(test::study(R"(
platform: {preset: jupyterhub}
cluster: {preset: gke, quota: {cpu: 64}, pools: {cpu: {type: n2-highmem-4, max: 9}, gpu: {type: g2-standard-8, max: 6, taints: [gpu]}}}
users:
  morning: {count: 70, arrival: {within: 5m}, session: 2h, requests: {cpu: 0.5, memory: 2Gi}}
  afternoon: {count: 3, start: 4h, arrival: {within: 5m}, session: 2h, requests: {cpu: 1, memory: 5Gi, gpus: 1}, tolerations: [gpu]}
objectives: {time_to_ready.p95: <= 90s}
)"));
  CHECK(pool_of(sized, "gpu").min_nodes == 0);
  CHECK(test::contains(sized.notes.back(), "a quota of 64 worker vCPUs"));
}

TEST_CASE("ROSA keeps the control plane and the workers that Red Hat installs") {
  const Sized sized = size_of(test::classroom(
      {"cluster={preset: rosa, zones: [a, b, c]}", "users.class.count=8", "objectives.time_to_ready.p90=<= 20m"}));
  CHECK(sized.design.control_plane == "3 x m6i.2xlarge");  // the classroom's own family
  CHECK(sized.design.min_nodes >= 3);
}

TEST_CASE("size refuses a disk that the image does not fit" * doctest::test_suite("long")) {
  const analysis::Study study = test::study(R"(
platform: {preset: jupyterhub}
images: {big: {size: 20GB}}
cluster: {preset: eks, pools: {main: {type: m6i.xlarge, max: 9, disk: 20Gi}}}
users: {all: {count: 5, arrival: {within: 1m}, image: big}}
objectives: {time_to_ready.p95: <= 90s}
)");
  CHECK_THROWS_WITH(size_of(study), doctest::Contains("cluster.pools.main.disk: image big does not fit"));
}
