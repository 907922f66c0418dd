#include "tests/support/sweep.hpp"

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/report/answers.hpp"
#include "io/error.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/paths.hpp"

using namespace analysis;
using models::Names;
using test::classroom;

TEST_CASE("another head count keeps each group's share and its arrival window") {
  const Study study =
      classroom({"users.class.arrival={every: 3s}", "users.staff={count: 10, arrival: {poisson: 12s}}"});
  const Study larger = study.overlaid(head_count(study.scenario, 100));
  const auto& groups = larger.scenario.groups;
  CHECK(groups[0].count == 67);
  CHECK(groups[1].count == 33);
  CHECK(groups[0].arrival.window(67)->value == test::within(1e-4, 60));
  CHECK(groups[1].arrival.window(33)->value == test::within(1e-4, 120));
  CHECK(load_of(larger.scenario, {}).per_minute == test::within(1e-4, 50));
}

TEST_CASE("another head count resamples a trace over the same span") {
  const test::Scratch folder;
  const Study study =
      classroom({"users.class.arrival={trace: " + folder.write("t.csv", "start_s\n0\n30\n120\n") + "}"});
  const Study larger = study.overlaid(head_count(study.scenario, 9));
  CHECK(warnings_of(larger).empty());
  CHECK(load_of(larger.scenario, {}).text() == "9 users in 2 min (4.5 a minute)");
  CHECK_FALSE(stretched_arrivals(study, 2));
}

TEST_CASE("an axis is a list of values and ranges in the key's own unit") {
  const Study study = classroom();
  CHECK(Axis::parse("users=2..4,10", study).values == Names{"2", "3", "4", "10"});
  CHECK(Axis::parse("platform.poll_interval=30s..1m30s:30s", study).values == Names{"30s", "60s", "90s"});
  CHECK(Axis::parse("users.class.session={uniform: [1m, 2m]},5m", study).values == Names{"{uniform: [1m, 2m]}", "5m"});
  for (const char* bad : {"users", "users=", "users=1,,2", "users=5..1", "users=1..5:0", "users=1..99999",
                          "platform.poll_interval=1s..5s"})
    CHECK_THROWS_AS(Axis::parse(bad, study), io::InputError);
}

TEST_CASE("a sweep refuses a bad point or too many before it simulates any") {
  const Study study = classroom();
  RunOptions options;
  int simulated = 0;
  options.progress = [&](size_t done, size_t total) { simulated += done < total ? 1 : 0; };
  CHECK_THROWS_AS(sweep(study, {Axis::parse("cluster.pools.main.max=8,9,1", study)}, options), io::InputError);
  CHECK_THROWS_AS(
      sweep(study, {Axis::parse("users=1..50", study), Axis::parse("cluster.pools.main.max=8..57", study)}, options),
      io::InputError);
  CHECK_THROWS_AS(sweep(study, {Axis::parse("users=1", study)}, options, {"no.such.metric"}), io::InputError);
  CHECK(simulated == 0);
}

TEST_CASE("each point of a sweep is what a run with those values gives") {
  const Study study = classroom();
  const SweepResult result = sweep(
      study, {Axis::parse("users=32,35", study), Axis::parse("platform.poll_interval=1s,20s", study)}, test::few_runs);
  REQUIRE(result.rows.size() == 4);
  CHECK(result.rows[2].values == Names{"35", "1s"});
  CHECK(result.rows[0].meets_objectives());
  CHECK(result.rows[2].metrics.value("users.failed") == 35 - 8 * 4);
  CHECK(result.rows[2].bottleneck.kind == analysis::Cause::seats);
  const Result alone = run(classroom({"users.class.count=32", "platform.poll_interval=20s"}), test::few_runs);
  CHECK(result.rows[1].metrics.value("time_to_ready.mean") == alone.metrics.value("time_to_ready.mean"));
  CHECK(result.rows[1].differences.front().significant);
  CHECK_FALSE(result.rows[0].differences.front().significant);
}

TEST_CASE("a swept value that looks like a formula stays text in CSV") {
  const Study study = classroom();
  const std::string csv = csv_of(sweep(study, {Axis::parse("description==1+1", study)}, {.replications = 1}));
  CHECK(test::contains(csv, "'=1+1"));
}

TEST_CASE("pairing finds a difference that the spread between runs would hide") {
  // Student's sleep data: R's t.test gives 0.700 to 2.460 paired, and -0.205 to 3.365 by Welch.
  const Sample a{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
  const Sample b{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
  const Difference paired = difference({}, a, b, true);
  CHECK(*paired.low == test::within(1e-3, 0.7001));
  CHECK(*paired.high == test::within(1e-3, 2.4599));
  CHECK(paired.significant);
  const Difference apart = difference({}, a, b, false);
  CHECK(*apart.low == test::within(1e-3, -0.2055));
  CHECK(*apart.high == test::within(1e-3, 3.3655));
  CHECK_FALSE(apart.significant);
}

TEST_CASE("one run, or an unknown metric, shows no difference beyond noise") {
  CHECK_FALSE(difference({}, {1.0}, {5.0}, true).low);
  CHECK_FALSE(difference({}, {1.0}, {5.0}, true).significant);
  CHECK_FALSE(difference({}, {std::nullopt, std::nullopt}, {5.0, 6.0}, true).value);
}

TEST_CASE("ten more seconds in the browser compare as ten seconds, and a scenario equals itself") {
  const auto thinking = [](const std::string& time) {
    return classroom({"platform.journey={login: {think: " + time + "}, spawn: {starts_server: true}}"});
  };
  const CompareResult result = compare(thinking("5s"), thinking("15s"), test::few_runs);
  const Difference& change = *std::ranges::find(result.differences, "time_to_ready.mean", &Difference::metric);
  CHECK(*change.value == test::within(0.03, 10));
  CHECK(change.significant);
  const CompareResult same = compare(result.a, thinking("5s"), test::few_runs);
  CHECK(same.paired);
  CHECK(std::ranges::none_of(same.differences, &Difference::significant));
}
