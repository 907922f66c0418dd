// The common yardstick: one trace through spawncast and through actors.cpp.
#include <filesystem>

#include <fmt/core.h>

#include "tests/bench/inputs.hpp"
#include "tests/support/paths.hpp"

namespace bench {

void time_placement(Table& table) {
  table.begin_timings("Placement of 100,000 pods on 1,000 nodes");
  if (!table.wants("placement-benchmark")) return;
  const test::Scratch scratch;
  const std::string trace = scratch.path("trace.csv");
  write_trace(trace, 100'000);

  const Words actors{std::filesystem::path(test::program()).replace_filename("placement_actors"), trace};
  const Usage plain = measure(actors);
  table.row("SimGrid, one actor for each pod", plain);
  const Usage tuned = measure(actors + Words{"--cfg=contexts/stack-size:16", "--cfg=contexts/guard-size:0"});
  table.row("The same with 16 KiB stacks and no guard pages", tuned);

  const Words run{test::program(), "run", "placement-benchmark", "--replications", "1"};
  const Usage ours = measure(run + Words{"--set", "users.pods.arrival.trace=" + trace});
  table.row("`run placement-benchmark` on the same trace", ours,
            {at_least(5, plain.wall_s / ours.wall_s, {"x", " as fast as the first"}),
             at_most(100, ours.peak_mib, {" MiB"}),
             {.result = fmt::format("{:.1f}x the second", tuned.wall_s / ours.wall_s)}});
  table.row("`run placement-benchmark` on its own arrivals", measure(run));
  table.row("The same overloaded, on 400 nodes",
            measure(run + Words{"--set", "cluster.pools.workers={min: 400, max: 400}"}));
}

}  // namespace bench
