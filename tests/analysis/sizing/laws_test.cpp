#include "analysis/sizing/judge.hpp"
#include "tests/analysis/sizing/brute_force.hpp"
#include "tests/support/classroom.hpp"

namespace {

double month_of(const analysis::Study& study) {
  const analysis::Sized sized = size(study, {.trade_offs = false}, test::few_runs).designs.front();
  REQUIRE(sized.feasible);
  return *sized.cost.monthly;
}

}  // namespace

TEST_CASE("size comes within 2% of trying every design, with several pools" * doctest::test_suite("long")) {
  for (int number = 0; number < 3; ++number) {
    const test::Problem problem(number);
    INFO(problem.text);
    CHECK(month_of(test::study(problem.text)) <= 1.02 * problem.cheapest(test::few_runs));
  }
}

TEST_CASE("more choices, a looser objective and fewer users never cost more, and the given size does not matter" *
          doctest::test_suite("long")) {
  constexpr double noise = 1.02;
  for (int number = 3; number < 6; ++number) {
    const analysis::Study study = test::study(test::Problem(number).text);
    const double usual = month_of(study);
    CHECK(usual <= noise * month_of(study.with({"sizing={strategies: fixed, node_types: m6i.xlarge}"})));
    CHECK(month_of(study.with({"objectives.time_to_ready.p90=<= 10m"})) <= noise * usual);
    CHECK(month_of(study.with({"users.g1.count=2"})) <= noise * usual);
    CHECK(month_of(study.with({"cluster.pools.p0={min: 40, max: 50}", "cluster.pools.p1={min: 0, max: 1}"})) == usual);
  }
}

TEST_CASE("the runs that confirm a share are those of the binomial distribution") {
  CHECK(analysis::runs_to_show(0.95, 0) == 45);  // 0.95^45 = 0.099
  CHECK(analysis::runs_to_show(0.99, 0) == 230);
  CHECK(analysis::share_shown(10, 0) == test::within(1e-3, 0.794));
  CHECK(analysis::share_shown(analysis::runs_to_show(0.95, 2), 2) >= 0.95);
}
