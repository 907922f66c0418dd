#include "analysis/experiments/limit.hpp"

#include "analysis/experiments/edge.hpp"
#include "analysis/experiments/sensitivity.hpp"
#include "io/error.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/expect.hpp"

using namespace analysis;
using test::classroom;
using test::few_runs;

TEST_CASE("an edge is found exactly from any start, in few tries") {
  for (const int start : {1, 7, 60, 100}) {
    for (int truth = 0; truth <= 100; ++truth) {
      int tries = 0;
      const Edge edge = find_edge({start, 1, 100}, [&](int value) { return ++tries, value <= truth; });
      CHECK(edge.passes == truth);
      CHECK(edge.fails == (truth < 100 ? truth + 1 : 0));
      CHECK(tries <= 15);
    }
  }
}

TEST_CASE("limit finds each ceiling by lifting the one before") {
  // 8 nodes seat 32. Past that comes the server limit, and then nothing.
  const LimitResult result = find_limit(classroom({"platform.spawner.server_limit=50"}), few_runs, 80);
  CHECK(result.most.users == 32);
  CHECK(result.most.per_minute == 32);
  CHECK(result.result.meets_objectives());
  REQUIRE(result.ceilings.found.size() == 2);
  CHECK(result.ceilings.found[0].cause.kind == analysis::Cause::seats);
  CHECK(result.ceilings.found[0].fails_at == 33);
  CHECK(result.ceilings.found[1].cause.kind == analysis::Cause::server_limit);
  CHECK(result.ceilings.found[1].load.users == 50);
  CHECK(result.ceilings.clear_up_to == 80);
  CHECK(result.fastest->at_once);
}

TEST_CASE("an autoscaled pool meets its boot time first, then its maximum") {
  const LimitResult result = find_limit(classroom({"cluster.pools.main.min=4", "objectives.time_to_ready.p90=null",
                                                   "objectives.time_to_ready.max=<= 30s"}),
                                        few_runs, 40);
  REQUIRE(result.ceilings.found.size() == 2);
  CHECK(result.ceilings.found[0].cause.kind == analysis::Cause::node_boot);
  CHECK(result.ceilings.found[0].load.users == 16);
  CHECK(result.ceilings.found[1].cause.kind == analysis::Cause::seats);
  CHECK(result.ceilings.found[1].load.users == 32);
  CHECK_FALSE(result.fastest);
}

TEST_CASE("the fastest arrival is the one that the service can keep up with") {
  // One core gives each user 1 s, so any gap under 1 s builds a queue, and one above it none.
  const LimitResult result =
      find_limit(classroom({"users.class.arrival={every: 3s}", "platform.services.portal.request_cpu=1s",
                            "platform.requests.page.service=portal",
                            "platform.journey={login: {send: [page]}, spawn: {starts_server: true}}",
                            "objectives.wait.request=<= 1.01s"}),
                 few_runs, 20);
  CHECK(result.fastest->load.per_minute == test::within(0.03, 60));
}

TEST_CASE("limit says so when not even one user passes, and needs an objective") {
  const LimitResult result = find_limit(classroom({"objectives.time_to_ready.p90=<= 0.1s"}), few_runs, 40);
  CHECK(result.most.users == 0);
  CHECK(result.ceilings.found.front().missed == "time_to_ready.p90 <= 0.1 s");
  CHECK_THROWS_AS(find_limit(classroom({"objectives=null"}), few_runs), io::InputError);
}

TEST_CASE("sensitivity ranks first the assumption that flips the verdict") {
  // Nodes are assumed to boot in about two minutes. A quarter more misses the objective, and half meets a tighter one.
  const std::vector<std::string> cold{"cluster.pools.main.min=0", "cluster.nodes.boot_time=2m",
                                      "provenance={cluster.nodes.boot_time: {origin: assumed}}"};
  for (const auto& [objective, met, factor] : {std::tuple{"150s", true, 1.25}, {"90s", false, 0.5}}) {
    const Study study = classroom(cold).with({std::string("objectives.time_to_ready.p90=<= ") + objective});
    const SensitivityResult result = find_sensitivity(study, run(study, few_runs), few_runs);
    CHECK(result.met == met);
    REQUIRE(result.influences.size() > 1);
    CHECK(result.influences[0].key == "cluster.nodes.boot_time");
    CHECK(result.influences[0].flips);
    CHECK(result.influences[0].factor == factor);
    CHECK_FALSE(result.influences[1].flips);
    CHECK(result.simulations <= 26);
  }
}
