// Jobs per second of the kernel against one SimGrid actor per user, on the same queues and random numbers.
#include <ctime>

#include <fmt/core.h>

#include "tests/bench/table.hpp"
#include "tests/support/isolated.hpp"
#include "tests/support/queues.hpp"

namespace bench {
namespace {

std::vector<double> rate_and_latency(double (*model)(const test::Queues&), const test::Queues& queues) {
  return test::isolated([&] {
    const std::clock_t start = std::clock();
    const double latency = model(queues);
    return std::vector{queues.jobs() * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start), latency};
  });
}

void compare(Table& table, const char* load, const test::Queues& queues, int target) {
  if (!table.wants(load)) return;
  const auto ours = rate_and_latency(test::mean_latency_on_kernel, queues);
  const auto actors = rate_and_latency(test::mean_latency_on_actors, queues);
  const Check check = at_least(target, ours[0] / actors[0], {"x"});
  table.row({load, fmt::format("{:.2f} M", ours[0] / 1e6), fmt::format("{:.3f} M", actors[0] / 1e6),
             fmt::format("{:.6f} s, {:.6f} s", ours[1], actors[1]), check.target, check.result});
}

}  // namespace

void time_kernel(Table& table) {
  table.begin("The kernel",
              {"Load", "Kernel, jobs/s", "SimGrid actors, jobs/s", "Mean latency of each", "Target", "Result"});
  compare(table, "moderate", {.clients = 3000, .polls = 50, .think_s = 7.5}, 20);
  compare(table, "saturated", {.clients = 3000, .polls = 15, .think_s = 0.5}, 200);
}

}  // namespace bench
