// How long `size` takes for three head counts, whether its designs hold, and how it compares with brute force.
#include <fmt/format.h>

#include "sim/isolation.hpp"
#include "tests/analysis/sizing/brute_force.hpp"
#include "tests/bench/table.hpp"
#include "tests/support/scenarios.hpp"

namespace bench {
namespace {

void time_three_head_counts(Table& table) {
  table.begin_timings("Sizing");
  const test::Scratch scratch;
  table.time(
      "`size openshift-ai-3000 --users 300,1000,3000 --report`",
      [&] {
        return Words{"size",  "openshift-ai-3000", "--users",  "300,1000,3000",       "--jobs", "2",
                     "--out", scratch.path(),      "--report", scratch.path("r.html")};
      },
      [&](const Usage& usage) {
        int held = 0;
        for (const int users : {300, 1000, 3000}) {
          const std::string design = scratch.path(fmt::format("users-{}.yaml", users));
          for (const char* seed : {"2", "3", "4", "5", "6"})
            held += test::spawncast({"run", "openshift-ai-3000", "-f", design, "--seed", seed}).status == 0 ? 1 : 0;
        }
        return std::vector{at_most(20, usage.wall_s, {" s"}),
                           at_least(15, held, {" of 15", " runs of its designs on other seeds hold"})};
      });
}

void time_examples(Table& table) {
  for (const auto& [example, seconds] : {std::pair{"university-term", 30}, {"jupyterhub-class", 2}}) {
    table.time(
        fmt::format("`size {}`", example), [name = example] { return Words{"size", name, "--jobs", "2"}; },
        [most = seconds](const Usage& usage) { return std::vector{at_most(most, usage.wall_s, {" s"})}; });
  }
}

void against_brute_force(Table& table) {
  constexpr int problems = 30;
  const char* name = "Two or three pools";
  if (!table.wants(name)) return;
  const analysis::RunOptions options{.jobs = sim::available_cores()};
  int close = 0;
  int infeasible = 0;
  double worst = 0;
  for (int number = 100; number < 100 + problems; ++number) {
    const test::Problem problem(number);
    const analysis::Sized found = size(test::study(problem.text), {.trade_offs = false}, options).designs.front();
    const double ratio = found.cost.monthly.value_or(INFINITY) / problem.cheapest(options);
    if (ratio > 1.02) fmt::print(stderr, "{:.3f} times the cheapest: {}\n{}", ratio, found.design.text, problem.text);
    close += found.feasible && ratio <= 1.02 ? 1 : 0;
    infeasible += found.feasible ? 0 : 1;
    worst = std::max(worst, ratio);
  }
  table.row({name, fmt::to_string(problems), fmt::to_string(close), fmt::format("{:+.1f}%", 100 * (worst - 1)),
             fmt::to_string(infeasible)});
}

}  // namespace

void check_search(Table& table) {
  time_three_head_counts(table);
  time_examples(table);
  table.begin("The search against brute force",
              {"Problems", "How many", "Within 2%", "The worst", "Falsely infeasible"});
  against_brute_force(table);
}

}  // namespace bench
