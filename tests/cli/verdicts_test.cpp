// Scenarios in which a green verdict, a narrow range or the first plausible cause would be wrong.
#include <fmt/core.h>

#include "analysis/study/load.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/properties.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using analysis::Cause;
using test::contains;

const std::string hub_class = "jupyterhub-class";

std::string verdict_case(const std::string& name) {
  return test::source_path("tests/cases/verdicts/" + name + ".yaml");
}

// All that it prints, on one line.
std::string said(std::vector<std::string> words) {
  words.insert(words.begin(), test::program());
  const test::Finished finished = test::execute(words);
  std::string text = finished.out + finished.err;
  std::ranges::replace(text, '\n', ' ');
  return text;
}

const analysis::Harm& harm_of(const analysis::Result& result, const std::string& metric) {
  const auto harm = std::ranges::find(result.harms, metric, &analysis::Harm::metric);
  REQUIRE(harm != result.harms.end());
  return *harm;
}

}  // namespace

TEST_CASE("a small course that waits fails the verdict, and is named") {
  const std::string text = said({"run", verdict_case("gpu-course"), "--replications", "3"});
  CHECK(contains(text, "MISSED"));
  CHECK(contains(text, "Who misses"));
  CHECK(contains(text, "Groups, courses and classes"));
}

TEST_CASE("a run that nobody comes to is refused by every command") {
  for (const char* command : {"run", "limit", "size"})
    CHECK(contains(said({command, verdict_case("nobody-comes")}), "leaves out the class of 600 at Mon 09:00"));
}

TEST_CASE("a class outside the run is named, and a timetable with no duration runs its week") {
  const std::string text = said({"run", verdict_case("week"), "--set", "run.duration=1d", "--replications", "1"});
  CHECK(contains(text, "leaves out"));
  CHECK(contains(text, "Thu"));
  CHECK(test::study(verdict_case("week"), {"run.duration=null"}).scenario.run.duration == sim::days(7));
}

TEST_CASE("a clock time that cannot meet the load is an error that says how to mend it") {
  for (const char* setting : {R"(events.crash={at: "09:05", lose_nodes: {busiest: true}})",
                              R"(cluster.pools.users.schedule={"08:30": 6, "11:00": 1})"})
    CHECK(contains(said({"check", hub_class, "--set", setting}), "Set run.start"));
}

TEST_CASE("work that never ran is no pass") {
  const auto result = test::run("htcondor-pool", {"cluster.pools.nodes.min=1", "batch.pool.workers.requests.cpu=8"});
  CHECK(!result.meets_objectives());
  CHECK(harm_of(result, "batch.pool.jobs.unfinished").mean == 60);
}

TEST_CASE("size does not buy a saving with kernels killed for memory" * doctest::test_suite("long")) {
  const test::Scratch scratch;
  said({"size", verdict_case("oom"), "--replications", "3", "-o", scratch.path("d.yaml")});
  const std::string text = said({"run", verdict_case("oom"), "--replications", "3", "-f", scratch.path("d.yaml")});
  CHECK(contains(text, "The objectives hold"));
  CHECK(!contains(text, "Harm:"));
}

TEST_CASE("harm that no objective names comes with its cause") {
  const auto aged = test::run(hub_class, {"platform.culler.max_age=30m"});
  CHECK(harm_of(aged, "users.interrupted").mean == 300);
  CHECK(contains(harm_of(aged, "users.interrupted").cause, "max_age"));
  CHECK(aged.metrics.value("availability") == test::within(0.15, 0.5));
  CHECK(contains(harm_of(test::run(hub_class, {"autoscaling.kind=karpenter"}), "users.interrupted").cause,
                 "never evicted"));
  CHECK(contains(harm_of(test::run(hub_class, {"users.students.usage={memory: 3Gi}"}), "usage.out_of_memory").cause,
                 "memory"));
}

TEST_CASE("the cause is what lifting removes") {
  CHECK(test::run(hub_class, {"users.students.arrival.within=4h", "run.cutoff=1h"}).bottleneck.kind == Cause::cutoff);
  CHECK(test::run(hub_class, {"users.students.count=1400"}).bottleneck.kind == Cause::seats);
  const auto crash = test::run(hub_class, {"events.crash={at: 5m, lose_nodes: {busiest: true}}"});
  CHECK(contains(harm_of(crash, "users.interrupted").cause, "crash"));
  CHECK(crash.metrics.value("events.crash.users.interrupted") <= 300);
}

TEST_CASE("an assumption that decides a verdict is named, with where it flips and how to measure it") {
  const std::string text = said({"run", hub_class, "--set", "objectives.time_to_ready.p90=<= 400s"});
  CHECK(contains(text, "cluster.nodes.boot_time decides"));
  CHECK(contains(text, "kubectl"));
}

TEST_CASE("one run supports no verdict") {
  CHECK(contains(said({"run", hub_class, "--replications", "1"}), "has no range"));
}

TEST_CASE("a preset that nothing has checked has wider ranges and a warning") {
  const auto width = [](const analysis::Result& result) {
    const analysis::Interval cores = *result.metrics["time_to_ready.p50"].interval;
    return (cores.high - cores.low) / cores.value;
  };
  const auto unchecked = test::run("openshift-ai-300", {"platform.preset=openshift-ai"}, 8);
  CHECK(width(unchecked) > 2 * width(test::run("openshift-ai-300", {}, 8)));
  CHECK(!unchecked.warnings.empty());
}

TEST_CASE("limit says where the control plane's idle CPU runs out" * doctest::test_suite("long")) {
  CHECK(contains(said({"limit", "openshift-ai-300", "--up-to", "400", "--replications", "2"}),
                 "idle CPU of the control plane"));
  CHECK(contains(said({"run", "openshift-ai-300", "-f", verdict_case("idle"), "--set",
                       "users.testers={count: 700, arrival: {every: 1s}}", "--replications", "1"}),
                 "idle_cores.min rises from 0 cores"));
}

TEST_CASE("a later ceiling has one head count, and says that it assumes the first is lifted" *
          doctest::test_suite("long")) {
  const std::string text = said(
      {"limit", hub_class, "--up-to", "1300", "--replications", "1", "--set", "objectives.time_to_ready.p90=<= 400s"});
  CHECK(contains(text, "At 1121 users"));
  CHECK(contains(text, "assumes that those before it are lifted"));
}

TEST_CASE("size states the chance that its runs support, and what they cover") {
  const std::string text = said({"size", hub_class, "--users", "40", "--replications", "4"});
  CHECK(contains(text, "in 6 of 6 fresh runs"));
  CHECK(contains(text, "at least 68.1%"));  // 0.681^6 = 0.1
  CHECK(contains(text, "plausible ranges"));
}

TEST_CASE("seats are counted for the mix of sizes that came") {
  // A node holds 16 small notebooks or 4 large ones, so 6.4 of an even mix.
  const auto result =
      test::run(test::bare, {"cluster.pools.main={min: 5, max: 5}", "users.all.count=30",
                             "users.large={count: 30, arrival: {every: 1s}, requests: {cpu: 4}, session: 1h}"});
  CHECK(contains(result.bottleneck.sentence, "about 32 for this mix"));
}

TEST_CASE("a slow pull on a new node is not blamed on its boot") {
  CHECK(test::run(hub_class, {"cluster.pulls.registry=5MB/s", "cluster.nodes.boot_time=20s"}).bottleneck.kind ==
        Cause::image_pull);
}

TEST_CASE("no group shrinks as the head count grows") {
  const analysis::Study study =
      test::study(test::bare, {"users.all.count=90", "users.b={count: 40, arrival: {every: 1s}, requests: {cpu: 1}}",
                               "users.c={count: 6, arrival: {every: 1s}, requests: {cpu: 1}}"});
  int before = 0;
  for (int users = 140; users < 155; ++users) {
    const int count = study.overlaid(analysis::head_count(study.scenario, users)).scenario.groups[2].count;
    CHECK(count >= std::exchange(before, count));
  }
}

TEST_CASE("a hub is one process") {
  CHECK(
      contains(said({"limit", verdict_case("hub-ceiling"), "--up-to", "1000", "--replications", "1"}), "several hubs"));
  CHECK(contains(said({"check", hub_class, "--set", "platform.services.hub.replicas=2"}), "second hub"));
}

TEST_CASE("users who find a warm node and users who wait for one are two peaks, each with its cause") {
  const auto peaks = test::run(hub_class, {"cluster.pools.users.boot_time=3m"}, 20).peaks;
  REQUIRE(peaks.size() == 2);
  CHECK(peaks[0].share == test::within(0.2, 0.19));
  CHECK(peaks[0].cause != peaks[1].cause);
}

TEST_CASE("a sweep compares rows only within a head count") {
  CHECK(!contains(said({"sweep", hub_class, "--vary", "users=50,200", "--replications", "4", "--format", "markdown"}),
                  "* |"));
}

TEST_CASE("in generated scenarios, a green verdict means that no group misses, and every range can happen" *
          doctest::test_suite("long")) {
  test::check_property(15, [] {
    const int limit = test::between(20, 400);
    const auto result =
        test::run(test::random_scenario(), {fmt::format("objectives={{time_to_ready.p90: <= {}s}}", limit)}, 3);
    for (const analysis::CohortResult& cohort : result.cohorts) {
      const auto& p90 = cohort.metrics["time_to_ready.p90"].interval;
      RC_ASSERT(!result.meets_objectives() || !p90 || p90->high <= limit);
    }
    for (const analysis::Estimate& metric : result.metrics.all) {
      if (!metric.interval) continue;
      const analysis::Sample& sample = result.samples.at(metric.name);
      RC_ASSERT(std::ranges::count(sample, metric.interval->low) > 0);
      RC_ASSERT(std::ranges::count(sample, metric.interval->high) > 0);
    }
  });
}

TEST_CASE("in generated scenarios with one fault, it is named, and lifting it removes half of the harm") {
  test::check_property(40, [] {
    const std::string pool = "cluster.pools." + test::one_of({"main", "other"});
    const std::vector<std::pair<Cause, test::Settings>> faults{
        {Cause::seats, {pool + "={min: 1, max: 1}"}},
        {Cause::quota, {pool + "={min: 1}", "cluster.quota.nodes=7"}},
        {Cause::server_limit, {fmt::format("platform.spawner.server_limit={}", test::between(5, 15))}},
        {Cause::namespace_quota, {"users.all={sessions: 2, quota: {pods: 1}}"}},
        {Cause::node_boot, {pool + "={min: 0}"}},
        {Cause::image_pull,
         {pool + ".warm=false", "images.big.size=9GB", "users={all: {image: big}, few: {image: big}}"}},
        {Cause::volumes,
         {"platform.pod.home=volume", "cluster.volumes={attachers: 1, attach_time: 6s, mount_time: 0s}"}},
        {Cause::scheduler, {"cluster.scheduler={qps: 0.2, burst: 1}"}},
        {Cause::service,
         {"platform={services: {portal: {replicas: 2, request_cpu: 8s}}, requests: {page: {service: portal}}, "
          "journey: {login: {send: [page]}, spawn: {starts_server: true}}}"}}};
    const auto& [kind, fault] = faults[test::between(0, static_cast<int>(faults.size()) - 1)];
    const analysis::Study study =
        test::study(
            test::bare,
            {"cluster.pools.main={min: 6, max: 6}", fmt::format("users.all.count={}", test::between(20, 45)),
             "cluster.pools.other={cpu: 8, memory: 32Gi, min: 6, max: 6, taints: [other]}",
             fmt::format(
                 "users.few={{count: {}, arrival: {{every: 1s}}, requests: {{cpu: 1}}, pools: [other], session: 1h}}",
                 test::between(10, 20)),
             "objectives={users.failed: <= 0, time_to_ready.p90: <= 20s}"})
            .with(fault);
    const analysis::Result before = run(study, {.replications = 1});
    RC_ASSERT(name_of(before.bottleneck.kind) == std::string(name_of(kind)));
    const analysis::Result after =
        run(study.overlaid(relieve(study, before.bottleneck, 10).overlay), {.replications = 1});
    const size_t missed = before.objectives[0].met ? 1 : 0;
    RC_ASSERT(after.objectives[missed].judged.interval->value < before.objectives[missed].judged.interval->value / 2);
  });
}

TEST_CASE("the design that size writes gets the small course in on time too" * doctest::test_suite("long")) {
  const test::Scratch scratch;
  said({"size", verdict_case("gpu-course"), "--replications", "2", "--set",
        "sizing={node_types: n2-highmem-8, strategies: prewarm}", "-o", scratch.path("d.yaml")});
  models::Layers layers = models::Layers::open(verdict_case("gpu-course"));
  layers.add_file(scratch.path("d.yaml"));
  CHECK(run(analysis::Study::load("designed", layers), {.replications = 1})
            .metrics.value("groups.ml.time_to_ready.p90") <= 60);
}

TEST_CASE("the range of a percentile ends below the longest wait of any run") {
  const analysis::Result result = test::run("openshift-ai-300", {}, 20);
  CHECK(result.metrics["spawn_wait.p90"].interval->high <= *std::ranges::max(result.samples.at("spawn_wait.max")));
}

TEST_CASE("a crash is blamed for the sessions that it cuts, and each user counts once") {
  const auto result =
      test::run(hub_class, {"cluster.pools.users.min=6", "events.crash={at: 5m, lose_nodes: {busiest: true}}"});
  CHECK(result.metrics.value("users.succeeded") + result.metrics.value("users.failed") == 300);
  CHECK(contains(harm_of(result, "users.interrupted").cause, "no such event"));
}
