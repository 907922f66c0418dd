// How cost grows with the size of a scenario, and falls with cores.
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/bench/table.hpp"
#include "tests/support/paths.hpp"

namespace bench {
namespace {

Usage run_once(const std::string& example, const Words& settings) {
  Words words{test::program(), "run", example, "--replications", "1", "--format", "json"};
  for (const std::string& setting : settings) words = words + Words{"--set", setting};
  return measure(words);
}

// A cluster that has collapsed is cheap to simulate, so a cost means little without this.
Check who_got_in(const Usage& usage) {
  const auto metrics = nlohmann::json::parse(usage.output).at("metrics");
  const double in = metrics.at("users.succeeded").at("value");
  const double out = metrics.at("users.failed").at("value");
  return {.result = fmt::format("{:.0f}% got in", 100 * in / (in + out))};
}

void time_users(Table& table, const std::string& label, const Words& settings) {
  if (!table.wants(label)) return;
  const auto run = [&](int users) {
    return run_once("openshift-ai-300",
                    settings + Words{fmt::format("users.testers.count={}", users),
                                     fmt::format("cluster.pools.notebooks={{min: {0}, max: {0}}}", users / 6)});
  };
  const Usage few = run(3000);
  table.row(label + ", 3,000 users", few, {who_got_in(few)});
  const Usage many = run(30'000);
  table.row(label + ", 30,000 users", many,
            {at_most(12, many.cpu_s / few.cpu_s, {"x", " the CPU"}),
             at_most(12, many.peak_mib / few.peak_mib, {"x", " the memory"}), who_got_in(many)});
}

// The exponent is 1 for a linear cost and 2 for a quadratic one. It is taken from the two larger sizes, less the cost
// of starting the program, which would flatter it.
void time_nodes(Table& table, const std::string& label, const std::function<Usage(int nodes)>& run) {
  if (!table.wants(label)) return;
  const double start_s = measure({test::program(), "--version"}).cpu_s;
  const Usage small = run(100);
  table.row(label + ", 100 nodes", small, {who_got_in(small)});
  const Usage middle = run(300);
  table.row(label + ", 300 nodes", middle, {who_got_in(middle)});
  const Usage large = run(1000);
  const double exponent = std::log((large.cpu_s - start_s) / (middle.cpu_s - start_s)) / std::log(1000.0 / 300);
  table.row(label + ", 1,000 nodes", large,
            {at_most(1.5, exponent, {"", " as the exponent of growth"}), who_got_in(large)});
}

Usage run_placement(int nodes, const Words& settings) {
  return run_once("placement-benchmark",
                  Words{fmt::format("cluster.pools.workers={{min: {0}, max: {0}}}", nodes)} + settings);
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
  table.row(label + "two jobs", two, {at_least(1.8, one.wall_s / two.wall_s, {"x", " as fast"})});
}

}  // namespace

void time_growth(Table& table) {
  table.begin_timings("Growth");
  time_users(table, "`openshift-ai-300`", {});
  time_users(table, "`openshift-ai-300` on a control plane of 3 x 256 cores", {"cluster.control_plane.cpu=256"});
  time_nodes(table, "Overloaded platform", [](int nodes) {
    return run_once("openshift-ai-300",
                    {fmt::format("users.testers={{count: {}, arrival: {{within: 10m}}}}", 12 * nodes),
                     fmt::format("cluster.pools.notebooks={{min: {0}, max: {0}}}", nodes)});
  });
  time_nodes(table, "Overloaded nodes", [](int nodes) {
    return run_placement(nodes, {fmt::format("users.pods={{count: {}, arrival: {{within: 2h}}}}", 48 * nodes)});
  });
  time_nodes(table, "Cold pulls", [](int nodes) {
    return run_placement(nodes, {fmt::format("users.pods={{count: {}, arrival: {{within: 5m}}}}", 4 * nodes),
                                 "users.pods.image=big", "users.pods.patience=2h", "users.pods.session=10m",
                                 "images.big={size: 4GB, layers: 10}", "cluster.pools.workers.warm=false"});
  });
  time_jobs(table);
}

}  // namespace bench
