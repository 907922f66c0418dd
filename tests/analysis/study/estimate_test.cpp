#include <cmath>

#include "tests/support/scenarios.hpp"

TEST_CASE("an objective on a time is judged at the coverage that is asked for") {
  const analysis::Study study = test::study(test::bare, {"objectives.time_to_ready.p90=<= 1m"});
  std::vector<analysis::Replication> runs;
  for (const double logarithm : {1, 2, 3}) runs.emplace_back().judged.assign(study.metrics.size(), std::exp(logarithm));
  const auto high = [&](double coverage) { return std::log(judge(study, runs, coverage).at(0).judged.interval->high); };
  // Student's t with two degrees of freedom is 2.920 at 0.95 and 6.965 at 0.99.
  CHECK(high(0.9) == test::within(1e-3, 2 + 2.920 * std::sqrt(4.0 / 3)));
  CHECK(high(0.98) == test::within(1e-3, 2 + 6.965 * std::sqrt(4.0 / 3)));
}
