#pragma once

// Small problems with two or three pools, and their cheapest design by trying them all. Nothing here uses the search's
// own designs, stresses or prices.
#include <fmt/format.h>

#include "analysis/sizing/size.hpp"
#include "tests/support/scenarios.hpp"

namespace test {

struct Problem {
  struct Pool {
    std::string name;
    std::vector<std::string> types;
    int start;  // minutes
    int window;
  };

  explicit Problem(int number) {
    sim::Stream stream = (sim::Seed(7) / number).stream();
    const auto from = [&](int least, int most) { return least + static_cast<int>(stream.below(most - least + 1)); };
    std::string machines;
    std::string users;
    for (int index = from(2, 3); index-- > 0;) {
      const bool is_main = index == 0;
      const Pool& pool =
          pools.emplace_back(Pool{fmt::format("p{}", index),
                                  is_main ? std::vector<std::string>{"m6i.xlarge", "m6a.2xlarge", "c6a.2xlarge"}
                                          : std::vector<std::string>{"m6i.xlarge"},
                                  from(30, 200), from(1, 15)});
      machines += fmt::format("    {}: {{type: m6i.xlarge, min: {}, max: 9, taints: [own]{}}}\n", pool.name, from(0, 5),
                              is_main ? "" : fmt::format(", price: {}", from(1, 9)));
      users += fmt::format(
          "  g{}: {{count: {}, start: {}m, arrival: {{within: {}m}}, requests: {{cpu: {}, memory: 2Gi}}, session: {}m, "
          "pools: [{}]}}\n",
          index, is_main ? from(11, 14) : from(3, 10), pool.start, pool.window, from(1, 2) - 0.1, from(30, 400),
          pool.name);
    }
    text = fmt::format(
        "cluster:\n  preset: eks\n  load_balancers: 0\n  fee: 0\n  nodes: {{boot_time: 2m}}\n  pools:\n{}users:\n{}"
        "objectives: {{time_to_ready.p90: \"<= {}s\", users.failed: \"<= 0\"}}\n"
        "sizing: {{node_types: [m6i.xlarge, m6a.2xlarge, c6a.2xlarge], strategies: [fixed, prewarm]}}\nplatform: "
        "{{pod: {{do_not_disrupt: true}}}}\n",
        machines, users, std::array{30, 60, 240}[from(0, 2)]);
  }

  // The pools share no users, so each is tried by itself beside others that are large enough.
  double cheapest(analysis::RunOptions options) const {
    options.seed += 100;
    Settings chosen;
    for (const Pool& pool : pools) {
      std::pair<double, std::string> best{INFINITY, ""};
      for (const std::string& type : pool.types) {
        for (const bool fixed : {true, false}) {
          int nodes = 0;
          while (nodes < 12 && !passes(beside_others(setting(pool, type, fixed, std::max(nodes - 1, 0))), options))
            ++nodes;
          const std::string own = setting(pool, type, fixed, nodes);
          if (nodes < 12)
            best = std::min(best, {month(beside_others(own), options).pool(pool.name).value("cost.monthly"), own});
        }
      }
      chosen.push_back(best.second);
    }
    return month(study(text, chosen), options).value("cost.monthly");
  }

  std::vector<Pool> pools;
  std::string text;

 private:
  static std::string setting(const Pool& pool, const std::string& type, bool fixed, int nodes) {
    const std::string bounds =
        fixed ? fmt::format("min: {0}, max: {0}", nodes)
              : fmt::format("min: 0, max: 20, schedule_resizes: true, schedule: {{{}m: {}, {}m: 0}}", pool.start - 2,
                            nodes, pool.start + pool.window + 1);
    return fmt::format("cluster.pools.{}={{type: {}, {}}}", pool.name, type, bounds);
  }

  analysis::Study beside_others(const std::string& own) const {
    Settings settings;
    for (const Pool& other : pools)
      settings.push_back(fmt::format("cluster.pools.{}={{min: 16, max: 16}}", other.name));
    return study(text, settings).with({own});
  }

  static bool passes(const analysis::Study& design, const analysis::RunOptions& options) {
    return std::ranges::all_of(judge(design, replicate(design, options, 0)),
                               [](const analysis::Verdict& one) { return one.runs_met == one.judged.runs; });
  }

  static analysis::Estimates month(const analysis::Study& design, analysis::RunOptions options) {
    options.bills = true;
    return estimate(design, replicate(design, options, 0));
  }
};

}  // namespace test
