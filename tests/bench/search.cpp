// How long `size` takes for three head counts, whether its designs hold, and how it compares with brute force.
#include <fmt/format.h>

#include "sim/isolation.hpp"
#include "tests/analysis/sizing/brute_force.hpp"
#include "tests/bench/table.hpp"
#include "tests/support/classroom.hpp"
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
        return std::vector{at_most(60, usage.wall_s, {" s"}),
                           at_least(15, held, {" of 15", " runs of its designs on other seeds hold"})};
      });
}

void against_brute_force(Table& table, const char* name, const analysis::Study& study) {
  if (!table.wants(name)) return;
  const analysis::RunOptions options{.jobs = sim::available_cores()};
  const analysis::Sized found = size(study, {}, options).designs.front();
  const test::BruteForce all = test::brute_force(study, {found.cost.span}, options);
  table.row({name, fmt::to_string(all.designs), fmt::format("${:.4f}", found.cost.total.interval->value),
             fmt::format("${:.4f}", all.cost), fmt::to_string(found.simulations), fmt::to_string(all.simulations),
             fmt::format("{:.1f}%", 100.0 * found.simulations / all.simulations)});
  if (found.design.text != all.design) fmt::print(stderr, "size: {}\nbrute force: {}\n", found.design.text, all.design);
}

}  // namespace

void check_search(Table& table) {
  time_three_head_counts(table);
  table.begin("The search against brute force",
              {"Space", "Designs", "`size`", "Brute force", "Its simulations", "Brute force's", "Share"});
  against_brute_force(table, "OpenShift AI, 40 users, fixed pools",
                      test::study("openshift-ai-300",
                                  {"users.testers.count=40",
                                   "sizing={strategies: fixed, max_nodes: 12, node_types: [m6i.2xlarge, m6a.2xlarge, "
                                   "m6a.4xlarge], control_plane_types: [m6i.xlarge, m6i.2xlarge, m6i.4xlarge]}"}));
  against_brute_force(table, "JupyterHub, 40 users, every strategy",
                      test::study("jupyterhub-class",
                                  {"users.students={count: 40, arrival: {within: 20m}, session: 30m}",
                                   "objectives.time_to_ready.p90=<= 60s",
                                   "sizing={max_nodes: 6, node_types: [e2-highmem-2, n2-highmem-4, e2-standard-4]}"}));
  against_brute_force(table, "Plain pods, 16 users, every strategy",
                      test::classroom({"users.class={count: 16, arrival: {every: 30s}}",
                                       "sizing={max_nodes: 6, node_types: [m6a.xlarge, m6i.2xlarge, c6a.2xlarge], "
                                       "control_plane_types: [m6i.xlarge, m6i.2xlarge]}"}));
}

}  // namespace bench
