// How cost grows with the size of a scenario, and falls with cores.
#include <cmath>

#include <fmt/core.h>

#include "tests/bench/table.hpp"
#include "tests/support/paths.hpp"

namespace bench {
namespace {

Usage run_once(const std::string& example, const Words& settings) {
  Words words{test::program(), "run", example, "--replications", "1"};
  for (const std::string& setting : settings) words = words + Words{"--set", setting};
  return measure(words);
}

void time_users(Table& table) {
  const std::string label = "`openshift-ai-300` with {} users and a node for every 6";
  if (!table.wants(label)) return;
  const auto run = [](int users) {
    return run_once("openshift-ai-300", {fmt::format("users.testers.count={}", users),
                                         fmt::format("cluster.pools.notebooks={{min: {0}, max: {0}}}", users / 6)});
  };
  const Usage few = run(3000);
  table.row(fmt::format(fmt::runtime(label), "3,000"), few);
  const Usage many = run(30'000);
  table.row(
      fmt::format(fmt::runtime(label), "30,000"), many,
      {at_most(12, many.cpu_s / few.cpu_s, "x the CPU"), at_most(12, many.peak_mib / few.peak_mib, "x the memory")});
}

// From 300 nodes to 1,000, where start-up hides the least, a quadratic cost has the exponent 2 and a linear one 1.
void time_nodes(Table& table, const std::string& label, const std::function<Usage(int nodes)>& run) {
  if (!table.wants(label)) return;
  table.row(label + ", 100 nodes", run(100));
  const Usage middle = run(300);
  table.row(label + ", 300 nodes", middle);
  const Usage large = run(1000);
  const double exponent = std::log(large.cpu_s / middle.cpu_s) / std::log(1000.0 / 300);
  table.row(label + ", 1,000 nodes", large, {at_most(1.3, exponent, " as the exponent of CPU from 300 nodes")});
}

void time_jobs(Table& table) {
  const std::string label = "`sweep openshift-ai-300` over 12 points, ";
  if (!table.wants(label)) return;
  const Words sweep{test::program(),
                    "sweep",
                    "openshift-ai-300",
                    "--vary",
                    "users=100..600:100",
                    "--vary",
                    "platform.poll_interval=5s,30s",
                    "--jobs"};
  const Usage one = measure(sweep + Words{"1"});
  table.row(label + "one job", one);
  const Usage two = measure(sweep + Words{"2"});
  table.row(label + "two jobs", two, {at_least(1.8, one.wall_s / two.wall_s, "x as fast")});
}

}  // namespace

void time_growth(Table& table) {
  table.begin_timings("Growth");
  time_users(table);
  time_nodes(table, "Overload: `openshift-ai-300` with 12 users in 10 minutes for every 6 seats", [](int nodes) {
    return run_once("openshift-ai-300",
                    {fmt::format("users.testers={{count: {}, arrival: {{within: 10m}}}}", 12 * nodes),
                     fmt::format("cluster.pools.notebooks={{min: {0}, max: {0}}}", nodes)});
  });
  time_nodes(table, "Cold pulls: an image of 10 layers to every node within 5 minutes", [](int nodes) {
    return run_once(
        "placement-benchmark",
        {fmt::format("users.pods={{count: {}, arrival: {{within: 5m}}, image: big, patience: 2h}}", 4 * nodes),
         "users.pods.session=10m", "images.big={size: 4GB, layers: 10}",
         fmt::format("cluster.pools.workers={{min: {0}, max: {0}, warm: false}}", nodes)});
  });
  time_jobs(table);
}

}  // namespace bench
