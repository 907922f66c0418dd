#include "analysis/report/answers.hpp"
#include "analysis/saved/results.hpp"
#include "tests/support/properties.hpp"

namespace {

// A placement beyond a node's allocatable throws in Cluster::place, and would fail the run.
void holds_invariants() {
  const std::string scenario = test::random_scenario();
  RC_LOG(scenario);
  const analysis::Study study = test::study(scenario);
  const analysis::Result result = run(study, {.seed = test::between(0, 1000), .replications = 1});
  const analysis::Estimates& metrics = result.metrics;
  RC_ASSERT(metrics.value("users.succeeded") + metrics.value("users.failed") == study.scenario.registered_users());
  for (const models::Visit& visit : result.visits) {
    double waits = 0;
    for (const sim::Duration wait : visit.waits) waits += wait.value;
    RC_ASSERT(std::abs(waits - test::time_to_ready(visit)) < 1e-6);
  }
  for (const models::PoolConfig& pool : study.scenario.cluster.pools)
    RC_ASSERT(metrics.value("pools." + pool.name + ".nodes.peak") <= pool.most + pool.surge);
  RC_ASSERT(metrics.value("nodes.peak") <= *study.scenario.cluster.quota.nodes);
  for (const analysis::Estimate& estimate : metrics.all)
    RC_ASSERT(std::isfinite(estimate.interval.value_or(analysis::Interval{}).value));
  RC_ASSERT(!to_terminal(report_of(analysis::AssessedRun{result})).empty() &&
            !to_terminal(summary_of(analysis::AssessedRun{result})).empty());
  RC_ASSERT(metrics.value("users.failed") == 0 || result.bottleneck.kind != analysis::Cause::none);
}

}  // namespace

TEST_CASE("any scenario ends, with each user in one outcome and no limit passed" * doctest::test_suite("long")) {
  test::check_property(250, holds_invariants);
}

TEST_CASE("any resolved scenario resolves to itself, and gives the same result" * doctest::test_suite("long")) {
  test::check_property(60, [] {
    const std::string scenario = test::random_scenario();
    RC_LOG(scenario);
    const analysis::Study study = test::study(
        scenario, {test::one_of({"platform.poll_interval=null", "platform.culler=null", "platform.pod.sidecars=null",
                                 "users.g0.profiles={one: {}, two: {priority: 0}}"})});
    const std::string text = io::to_yaml(study.parameters.standalone());
    const analysis::Study again = test::study(text);
    RC_ASSERT(io::to_yaml(again.parameters.standalone()) == text);
    RC_ASSERT(json_text(run(again, {.replications = 2})) == json_text(run(study, {.replications = 2})));
  });
}

TEST_CASE("a metric or a key that does not exist is an error, and every input bears on one that does") {
  const analysis::Study study = test::study(test::bare);
  const analysis::Estimates metrics = test::run(test::bare).metrics;
  CHECK_THROWS_AS(metrics.value("users.faild"), std::logic_error);
  CHECK_THROWS_AS(metrics.pool("other")["seats"], std::logic_error);
  CHECK_THROWS_AS(study.parameters.at({"cluster", "poools"}), std::logic_error);
  CHECK_THROWS_AS(analysis::Overlay().set({"cluster", "pools", "main", "minimum"}, 1), std::logic_error);
  for (const models::Parameter& row : analysis::Study::format().rows) {
    if (row.spec.rules.bears_on != nullptr) CHECK_NOTHROW(study.metric_index(row.spec.rules.bears_on));
  }
}

TEST_CASE("a seed gives the same bytes with any number of jobs, and another seed does not") {
  const analysis::Study study = test::study("jupyterhub-class");
  const auto bytes = [&](int seed, int jobs) {
    return json_text(run(study, {.seed = seed, .replications = 4, .jobs = jobs}));
  };
  CHECK(bytes(5, 1) == bytes(5, 3));
  CHECK(bytes(5, 1) != bytes(6, 1));
}

TEST_CASE("two designs on one seed meet the same users") {
  const auto first = test::run("jupyterhub-class").visits;
  const auto second = test::run("jupyterhub-class", {"cluster.pools.users.min=8"}).visits;
  REQUIRE(first.size() == second.size());
  for (size_t i = 0; i < first.size(); ++i) {
    REQUIRE(first[i].arrived == second[i].arrived);
    REQUIRE(first[i].steps.at(0).think == second[i].steps.at(0).think);
  }
}
