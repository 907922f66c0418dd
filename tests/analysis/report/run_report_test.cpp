#include <doctest/doctest.h>

#include "analysis/report/sections.hpp"
#include "tests/support/paths.hpp"

using analysis::Result;
using doctest::Approx;
using test::contains;

namespace {

// Three of these notebooks fit on a node, though four would fill the advertised machine.
constexpr const char* scenario = R"(
platform: {preset: custom, spawner: {concurrent_limit: 20}}
cluster:
  fee: 0.1
  control_plane: {count: 3, cpu: 4, memory: 16Gi, price: 0.2}
  nodes: {boot_time: 30s}
  quota: {cpu: 100}
  pools: {main: {cpu: 8, memory: 16Gi, price: 0.5, min: 1, max: 10}}
users: {class: {count: 12, arrival: {every: 10s}, requests: {memory: 4Gi}, session: 10m}}
)";

Result run(const std::vector<std::string>& assignments = {}) {
  models::Layers layers;
  layers.add({"test", "", io::parse_yaml(scenario, "test")});
  return analysis::run(analysis::Study::load("test", layers.with(assignments)), {.replications = 2, .bills = true});
}

const analysis::Margin& margin(const Result& result, const std::string& key) {
  const auto found = std::ranges::find(result.margins, key, &analysis::Margin::key);
  REQUIRE(found != result.margins.end());
  return *found;
}

}  // namespace

TEST_CASE("report: an unpriced machine makes the cost unknown, not zero") {
  const Result result = run({"cluster.pools.main.price=null"});
  CHECK_FALSE(result.metrics["cost.monthly"].interval);
  const std::string text = to_markdown(report_of(analysis::AssessedRun{result}));
  CHECK(contains(text, "| The bill, a month | at least \\$511 | a price is missing; set cluster.pools.main.price"));
  CHECK_FALSE(contains(text, "$0.00"));
}

TEST_CASE("report: a price that the scenario sets is not credited to the catalogue") {
  const std::string text = to_markdown(report_of(analysis::AssessedRun{run({"cluster.pools.main.type=m6i.2xlarge"})}));
  CHECK(contains(text, "As the scenario gives them"));
  CHECK_FALSE(contains(text, "us-east-1"));
}

TEST_CASE("report: each limit has its use and its ceiling, and one that is not set has no ceiling") {
  const Result result = run();
  CHECK(margin(result, "cluster.pools").share_used() == Approx(12.0 / 30));
  CHECK(margin(result, "cluster.pools.main.max").share_used() == Approx(4.0 / 10));
  CHECK(margin(result, "cluster.quota.cpu").share_used() == Approx(32.0 / 100));
  CHECK(margin(result, "platform.spawner.concurrent_limit").ceiling == 20);
  CHECK(margin(result, "cluster.control_plane.count").ceiling == 8);
  CHECK(margin(result, "cluster.quota.nodes").used == 4);
  CHECK_FALSE(margin(result, "cluster.quota.nodes").share_used());
  CHECK(std::ranges::count(result.margins, "platform.spawner.server_limit", &analysis::Margin::key) == 0);
}

TEST_CASE("report: a quota that stops the pool has no headroom") {
  const std::string text = to_markdown(report_of(analysis::AssessedRun{run({"cluster.quota.cpu=16"})}));
  CHECK(contains(text, "| Cloud quota: worker vCPUs | 16 | 16 | NONE |"));
}

TEST_CASE("report: the envelope's sums are a planner's, and say why the simulation differs") {
  const Result result = run();
  REQUIRE(result.envelope.size() == 3);
  CHECK(result.envelope[0].answer == 12);
  CHECK(result.envelope[1].answer == 3);  // 12 x 4Gi / 16Gi
  CHECK(result.metrics.value(result.envelope[1].metric) == 4);
  CHECK(contains(result.envelope[1].gap, "seats 3"));
  CHECK(result.envelope[2].answer == Approx(3));  // one every 10 s, for 30 s
  CHECK(run({"users.class.session=40s"}).envelope[0].answer == Approx(4));
}

TEST_CASE("report: a user who gave up is drawn for as long as they waited") {
  const analysis::Chart chart = steps_chart(run({"cluster.pools.main.max=1", "users.class.patience=1m"}));
  const analysis::Chart::Series& failed = chart.series.back();
  CHECK(failed.name == "never got in");
  REQUIRE(failed.points.size() == 2 * 9);
  CHECK(failed.points[1].x == Approx(60));
}

TEST_CASE("report: thinning a long timeline keeps a brief peak") {
  Result result;
  result.timeline.series = {{"users.running", std::vector<double>(2000, 1)}};
  result.timeline.series[0].values[1001] = 50;
  for (int i = 1; i <= 2000; ++i) result.timeline.times.push_back(300.0 * i);
  const analysis::Chart chart = users_chart(result);
  CHECK(chart.series[0].points.size() < 1000);
  CHECK(std::ranges::max(chart.series[0].points, {}, &analysis::Chart::Point::y).y == 50);
  CHECK(chart.x.ticks.at(2).label == "Wed");
  CHECK(chart.x.ticks.at(2).at == 48);
}
