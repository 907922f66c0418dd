#include "analysis/advice/architecture.hpp"

#include "analysis/advice/uptime.hpp"
#include "analysis/report/answers.hpp"
#include "analysis/saved/results.hpp"
#include "analysis/sizing/size.hpp"
#include "io/error.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using analysis::Advice;
using analysis::AdviceResult;
using test::contains;
using test::within;

// Each session keeps one core busy, and the only machine has 16, of which Workbench takes two.
const std::string team = R"(
platform: {preset: workbench}
cluster:
  preset: load-balanced
  pools: {servers: {type: m6i.4xlarge, min: 2}}
  balancer: {method: sessions}
users:
  all: {count: 6, arrival: {within: 10m}, session: 90m, limits: {cpu: 1, memory: 2Gi}, usage: {memory: 1Gi}}
sizing: {node_types: [m6i.4xlarge], strategies: [fixed]}
objectives:
  users.failed: "<= 0"
  usage.slowdown.mean: "<= 1.01"
)";

AdviceResult size(const test::Settings& settings = {}, std::vector<int> users = {}) {
  return advise(test::study(team, settings), {.users = std::move(users)}, {.replications = 3});
}

const Advice& planned(const AdviceResult& result) { return *std::ranges::find(result.advice, true, &Advice::planned); }

const analysis::Option& option(const Advice& advice, const char* name) {
  return *std::ranges::find(advice.options, name, &analysis::Option::name);
}

}  // namespace

TEST_CASE("a small team gets one server, now and doubled, and sees all four architectures") {
  const AdviceResult result = size();
  REQUIRE(result.advice.size() == 2);
  CHECK(result.advice[1].team == 12);
  for (const Advice& advice : result.advice) {
    CHECK(advice.recommended == "single-server");
    CHECK(std::ranges::count(advice.options, true, &analysis::Option::meets) == 4);
  }
  CHECK(*option(planned(result), "single-server").monthly == within(0.06, 0.768 * 730));
  CHECK(option(planned(result), "load-balanced").machines == "2 x m6i.4xlarge");
  CHECK(analysis::run(study_under(test::study(team), result.sizes.designs[0]), {.replications = 1}).meets_objectives());

  const test::Scratch scratch;
  scratch.write("saved.json", json_text(result));
  const analysis::SavedResult saved = analysis::open_saved(scratch.path("saved.json"));
  CHECK(to_terminal(saved.summary) == to_terminal(summary_of(result)));
  CHECK(contains(to_html(saved.report), "Recommended for 6 people (now): one server"));
  CHECK(contains(to_terminal(saved.summary), "Posit Workbench is closed source"));
}

TEST_CASE("growth past the largest server moves the recommendation to a cluster" * doctest::test_suite("long")) {
  const AdviceResult result = size({"sizing.team.growth=200%"});
  REQUIRE(result.advice.size() == 3);
  CHECK(result.advice[1].recommended == "single-server");  // 12 threads on 14 cores
  CHECK(planned(result).team == 18);
  CHECK(planned(result).recommended == "load-balanced");
  CHECK(contains(planned(result).reason, "usage.slowdown.mean"));
}

TEST_CASE("uptime beyond one server's moves the recommendation to a cluster, with a server to spare" *
          doctest::test_suite("long")) {
  CHECK(planned(size({"sizing.team.uptime=99.5%"}, {6})).recommended == "single-server");
  const AdviceResult result = size({"sizing.team.uptime=99.9%"}, {6, 20});
  const Advice& advice = result.advice[0];
  CHECK(advice.recommended == "load-balanced");
  CHECK(contains(advice.reason, "99.5% of the time, short of the 99.9%"));
  const analysis::ServerLoss& alone = *option(advice, "single-server").loss;
  CHECK(alone.not_recovered == alone.interrupted);
  const analysis::ServerLoss& balanced = *option(advice, "load-balanced").loss;
  CHECK(balanced.interrupted == 3);
  CHECK(balanced.not_recovered == 0);
  // Each is back soon after its manager notices: 30 s, Slurm's 300 s, and Kubernetes' 50 s and 300 s.
  for (const auto& [name, noticed] : {std::pair{"load-balanced", 30}, {"slurm", 300}, {"kubernetes", 350}}) {
    CHECK(*option(advice, name).loss->recovery > noticed);
    CHECK(*option(advice, name).loss->recovery < noticed + 30);
  }
  // A server is away 0.5% of the time, an hour at a time, and its sessions lack about 40 s of each.
  CHECK(1 - balanced.uptime == within(0.2, 0.005 * 40 / 3600 + 0.005 * 0.005));
  CHECK(option(result.advice[1], "load-balanced").machines == "3 x m6i.4xlarge");
  CHECK_FALSE(size({"sizing.team.uptime=99.9999%"}, {6}).sizes.feasible());
}

TEST_CASE("sessions of mixed sizes, which fragment nodes, still find a design on Kubernetes") {
  const analysis::Study study = test::study(
      "workbench-team",
      {"cluster.preset=eks", "sizing={architectures: null, strategies: [fixed]}", "sizing.node_types=[m5a.2xlarge]"});
  CHECK(size(study, {}, {.replications = 3}).feasible());
}

TEST_CASE("a cluster that exists comes before new servers, but not before a single one") {
  CHECK(planned(size({"sizing.team.existing=[slurm]"}, {6})).recommended == "single-server");
  const AdviceResult result = size({"sizing.team.existing=[slurm]"}, {20});
  CHECK(planned(result).recommended == "slurm");
  CHECK(contains(planned(result).reason, "already"));
}

TEST_CASE("changing workflows add their margin") {
  CHECK(planned(size({"sizing.team.workflows=changing"}, {12})).recommended == "load-balanced");
}

TEST_CASE("a team's peak and average become a working day that has both") {
  const analysis::Study study = test::study(
      team, {"users.all.count=500", "sizing.team={peak: 200, average: 80}", "cluster.pools.servers.min=40"});
  const analysis::Result result = run(study.overlaid(load_of_team(study, 1000).overlay), {.replications = 1});
  CHECK(result.metrics.value("users.peak_concurrent") == 400);
  const double length = result.metrics.value("run.length");
  CHECK(test::mean_between(result, "users.running", 0, length) * length / (8 * 3600) == within(0.06, 160));
  CHECK_THROWS_AS(load_of_team(test::study(team, {"sizing.team.peak=7"}), 6), io::InputError);
  CHECK_THROWS_AS(test::study(team, {"sizing.team={peak: 3, average: 4}"}), io::InputError);
}

TEST_CASE("plain servers are sized by use, even if the scenario gives only requests and an objective on starts") {
  const test::Settings bare{"users.all={usage: null, limits: {memory: 16Gi}}", "objectives.usage.slowdown.mean=null",
                            "sizing.architectures=null", "sizing.headroom=false"};
  // A server has room for three sessions of 16Gi.
  const analysis::Sized sized = size(test::study(team, bare), {.users = {12}}, {.replications = 3}).designs.at(0);
  CHECK(sized.design.max_nodes == 4);
  CHECK(sized.cautions.size() == 2);
  CHECK_THROWS_AS(size({"users.all={usage: null, limits: null}"}), io::InputError);
}

TEST_CASE("uptime counts each server's time away by what it costs users") {
  CHECK(analysis::uptime_of(1, 0.995, 1) == within(1e-12, 0.995));
  CHECK(analysis::uptime_of(2, 0.99, 0) == within(1e-12, 1 - 0.01 * 0.01));
}
