// Every command as a user runs it, on a small input and on one ten times the size, healthy and overloaded.
#include <filesystem>

#include <fmt/core.h>

#include "tests/bench/inputs.hpp"
#include "tests/support/paths.hpp"

namespace bench {
namespace {

using Checks = std::vector<Check>;

// An example with settings.
struct Scenario {
  std::string label;
  std::string example;
  Words settings;

  Words words() const {
    Words result{example};
    for (const std::string& setting : settings) result = result + Words{"--set", setting};
    return result;
  }
};

// The example as it is; with ten times the users and the means to serve them; and with the users alone.
std::vector<Scenario> scales(const std::string& example, const Words& more_users, const Words& more_means) {
  return {{example + "`", example},
          {example + "`, 10x", example, more_users + more_means},
          {example + "`, 10x, overloaded", example, more_users}};
}

const std::vector<Scenario>& openshift_ai() {
  static const auto scenarios =
      scales("openshift-ai-300", {"users.testers.count=3000"},
             {"cluster.pools.notebooks={min: 500, max: 500}", "cluster.control_plane.type=m6i.8xlarge"});
  return scenarios;
}

const std::vector<Scenario>& jupyterhub() {
  static const auto scenarios = scales("jupyterhub-class", {"users.students.count=3000"},
                                       {"users.students.arrival.within=50m", "cluster.pools.users.max=200"});
  return scenarios;
}

void time_each(Table& table, const std::string& command, const std::vector<Scenario>& scenarios,
               const Words& options = {}) {
  for (const Scenario& scenario : scenarios) {
    table.time(fmt::format("`{} {}", command, scenario.label),
               [&] { return Words{command} + scenario.words() + options; });
  }
}

void time_runs(Table& table) {
  table.begin_timings("Runs");
  table.time("`--version`", [] { return Words{"--version"}; });
  table.time(
      "`run openshift-ai-300`", [] { return Words{"run", "openshift-ai-300"}; },
      [](const Usage& usage) { return Checks{at_most(0.5, usage.wall_s, {" s"})}; });
  time_each(table, "run", {openshift_ai()[1], openshift_ai()[2]});
  time_each(table, "run", jupyterhub());
  time_each(table, "run", scales("kubeflow-benchmark", {"pipelines.taxi.count=500"}, {"cluster.pools.pool-1.min=30"}));
  time_each(table, "run",
            scales("cml-high-volume", {"users.scientists.count=2000", "users.experiments.count=500"},
                   {"cluster.pools.cpu.max=1000"}));
  time_each(
      table, "run",
      scales("workbench-team", {"users.novice.count=400", "users.power.count=100"}, {"cluster.pools.servers.min=40"}));
  const Words once{"--replications", "1"};
  table.time(
      "`run openshift-ai-3000`, one replication", [&] { return Words{"run", "openshift-ai-3000"} + once; },
      [](const Usage& usage) { return Checks{at_most(1, usage.cpu_s, {" s", " of CPU"})}; });
  table.time(
      "`run campus-week`, one replication", [&] { return Words{"run", "campus-week"} + once; },
      [](const Usage& usage) {
        return Checks{at_most(3, usage.wall_s, {" s"}), at_most(200, usage.peak_mib, {" MiB"})};
      });
  table.time("`run campus-week`, 10x, one replication", [&] {
    return Words{
               "run", "campus-week", "--set", "users.coursework.count=27000", "--set", "cluster.pools.users.max=400"} +
           once;
  });
}

void time_studies(Table& table) {
  table.begin_timings("Studies");
  time_each(table, "sweep", jupyterhub(), {"--vary", "images.datascience.size=2GB,4GB,8GB"});
  time_each(table, "compare", {openshift_ai()[0]}, {"--change", "platform.poll_interval=5s"});
  time_each(table, "compare", jupyterhub(), {"--change", "images.datascience.size=2GB"});
  time_each(table, "limit", {openshift_ai()[0]});
  time_each(table, "limit", jupyterhub());
  time_each(table, "size", jupyterhub());
  time_each(table, "size", {{"workbench-team`", "workbench-team"}});
}

void time_calibration(Table& table, const std::string& label, const Words& scenario,
                      const std::function<std::string()>& recording) {
  const test::Scratch scratch;
  table.time("`calibrate` on " + label, [&] {
    return Words{"calibrate"} + scenario + Words{"--from", recording(), "-o", scratch.path("fit.yaml")};
  });
  table.time("`validate` against " + label,
             [&] { return Words{"validate"} + scenario + Words{"--against", recording()}; });
}

void time_recordings(Table& table) {
  table.begin_timings("Recordings");
  time_calibration(table, "`lab-300`", {"control-plane-lab"},
                   [] { return test::source_path("examples/recordings/lab-300"); });
  const Words more{"users.testers.count=3000", "cluster.pools.nodes={min: 400, max: 400}", "run.cutoff=1h"};
  for (const Scenario& lab :
       {Scenario{"a generated one, 10x", "control-plane-lab", more + Words{"cluster.control_plane.cpu=32"}},
        Scenario{"a generated one, 10x, overloaded", "control-plane-lab", more}}) {
    const test::Scratch scratch;
    time_calibration(table, lab.label, lab.words(), [&] {
      if (std::filesystem::is_empty(scratch.path())) write_recording(scratch.path(), lab.example, lab.settings);
      return scratch.path();
    });
  }
  if (test::no_shared_data()) return;
  time_calibration(table, "Red Hat's 300-user test", {"openshift-ai-300"},
                   [] { return test::shared_path("rhods-300-users/run"); });
}

void time_files(Table& table) {
  table.begin_timings("Imports and reports");
  const test::Scratch scratch;
  for (const int nodes : {100, 1000}) {
    table.time(fmt::format("`import` of {} nodes and {} pods", nodes, 10 * nodes), [&] {
      write_cluster_dump(scratch.path("cluster.json"), nodes);
      return Words{"import", scratch.path("cluster.json")};
    });
  }
  for (const Scenario& scenario : openshift_ai()) {
    table.time("`report` as HTML, of `" + scenario.label, [&] {
      measure(Words{test::program(), "run"} + scenario.words() +
              Words{"--replications", "2", "--out", scratch.path("run")});
      return Words{"report", scratch.path("run"), "--report", scratch.path("report.html")};
    });
  }
}

}  // namespace

void time_commands(Table& table) {
  time_runs(table);
  time_studies(table);
  time_recordings(table);
  time_files(table);
}

}  // namespace bench
