// Prints docs/accuracy.md.
#include <fmt/core.h>

#include "analysis/calibration/calibrate.hpp"
#include "analysis/calibration/replay.hpp"
#include "analysis/recording/read.hpp"
#include "analysis/report/document.hpp"
#include "tests/support/pulls.hpp"
#include "tests/support/scenarios.hpp"

namespace {

using namespace analysis;
using models::Unit;

const RunOptions options{.jobs = 2};

class Table {
 public:
  void add(const std::string& test, const char* status, const Comparison& row) {
    const Estimate predicted{row.metric, row.unit, row.predicted};
    const auto error = row.relative_error();
    table.rows.push_back({test == last_ ? "" : test, test == last_ ? "" : status, row.metric,
                          show_value(row.observed, row.unit), predicted.text(), predicted.range_text(),
                          (error ? fmt::format("{:+.1f}%", 100 * *error) : "") + (row.passes() ? "" : " (miss)")});
    last_ = test;
  }
  void add(const std::string& test, const char* status, const std::string& what, Unit unit, double observed,
           double predicted, double tolerance) {
    add(test, status, {what, unit, observed, Interval{predicted, predicted, predicted}, tolerance * observed});
  }
  void add(const std::string& test, const Validation& validation, const std::vector<const char*>& metrics) {
    for (const char* metric : metrics)
      add(test, validation.in_sample ? "in-sample" : "held out", *validation.find(metric));
  }

  Document::Table table{{"test", "status", "metric", "observed", "predicted", "90% of runs", "error"}};

 private:
  std::string last_;
};

Recording shared(const std::string& name) { return read_recording(test::shared_path(name)); }

void add_red_hat(Table& table) {
  const Study study = test::study("openshift-ai-300");
  const Recording all = shared("rhods-300-users/run");
  const Validation whole = validate(study, all, options);
  const char* name = "Red Hat, 300 users";
  table.add(name, whole,
            {"time_to_ready.p50", "time_to_ready.p90", "pod_start.p50", "control_plane.busy_cores.peak",
             "control_plane.idle_cores.min", "control_plane.memory.peak", "services.dashboard.memory.peak"});
  const Replay replay(all, study);
  const auto late = std::ranges::count_if(replay.visits, [](const auto& visit) { return visit.spawn_wait.value > 55; });
  table.add(name, "", "users in the later peak", Unit::share, static_cast<double>(late) / 300,
            whole.result.peaks.back().share, 0.375);
  const auto window = [&](const char* what, const char* series, Unit unit, double from, double to, double observed) {
    table.add(name, "", what, unit, observed, test::mean_between(whole.result, series, from, to), 0.15);
  };
  const auto busy = [&](double from, double to) {
    double sum = 0;
    for (const ControlPlaneNode& node : all.control_plane)
      sum += *node.busy_cores.mean(replay.origin + sim::seconds(from), replay.origin + sim::seconds(to));
    return sum;
  };
  window("busy cores while users arrive", "control_plane.busy_cores", Unit::cores, 120, 900, busy(120, 900));
  window("busy cores afterwards", "control_plane.busy_cores", Unit::cores, 1020, 1175, busy(1020, 1175));
  window("API requests a second", "api.requests_per_second", Unit::number, 120, 900,
         *all.api_requests.mean(replay.origin + sim::seconds(120), replay.origin + sim::seconds(900)));
  const Study half = calibrate(study, {select_users(all, "1-150")}, options).applied_to(study);
  table.add("Its last 150 users, from the first 150", validate(half, select_users(all, "151-300"), options),
            {"time_to_ready.p50", "time_to_ready.p90"});
}

Study fit_on(const char* example, const std::string& folder, const std::vector<std::string>& names) {
  const Study study = test::study(example);
  std::vector<Recording> recordings;
  recordings.reserve(names.size());
  for (const std::string& name : names) recordings.push_back(shared(folder + name));
  return calibrate(study, recordings, options).applied_to(study);
}

void add_lab(Table& table) {
  const auto fitted_on = [](const std::vector<std::string>& names) {
    return fit_on("control-plane-lab", "lab/", names);
  };
  const Study fitted = fitted_on({"u300", "u300-repeat", "cpu-sweep"});
  const Recording large = shared("lab/u1000");
  const std::vector<const char*> metrics{"spawn_wait.p50", "spawn_wait.p90", "control_plane.busy_cores.peak",
                                         "api.requests"};
  table.add("Lab, 300 users", validate(fitted, shared("lab/u300"), options), metrics);
  table.add("Lab, 100 users", validate(fitted, shared("lab/u100"), options), metrics);
  table.add("Lab, 1,000 users", validate(fitted, large, options), metrics);
  table.add("The same on a starved host", validate(fitted, shared("lab/u1000-starved"), options),
            {"spawn_wait.p90", "users.failed"});
  for (const char* one : {"u300", "u300-repeat", "u100"}) {
    table.add(fmt::format("Lab, 1,000 users, from {} alone", one), validate(fitted_on({one}), large, options),
              {"control_plane.busy_cores.peak"});
  }
}

// With this table's own tolerances, as a share of what was observed and as an amount.
void add_saturated(Table& table, const std::string& test, const char* status, const Validation& validation) {
  const double users =
      validation.result.metrics.value("users.succeeded") + validation.result.metrics.value("users.failed");
  for (const auto& [metric, share, amount] : {std::tuple{"time_to_ready.mean", 0.1, 0.0},
                                              {"time_to_ready.p90", 0.15, 0.0},
                                              {"users.failed", 0.0, 0.06 * users},
                                              {"users.throttled", 0.2, 0.0},
                                              {"platform.restarts", 0.0, 1.0},
                                              {"control_plane.memory.peak", 0.15, 0.0},
                                              {"services.hub.cores.peak", 0.15, 0.0},
                                              {"services.hub.memory.peak", 0.15, 0.0}}) {
    const Comparison* found = validation.find(metric);
    if (found == nullptr || (found->observed == 0 && found->predicted->value == 0)) continue;
    table.add(test, status,
              {found->metric, found->unit, found->observed, found->predicted, share * found->observed + amount});
  }
}

void add_saturation(Table& table) {
  const Study core = fit_on("control-plane-one-core", "lab/core1-", {"u300", "u300-repeat", "sweep"});
  add_saturated(table, "One core, 1,200 users", "not fitted", validate(core, shared("lab/core1-u1200"), options));
  add_saturated(table, "Its repeat", "not fitted", validate(core, shared("lab/core1-u1200-repeat"), options));
  const auto second = [](const std::string& run) {
    return read_recording(test::source_path("tests/accuracy/recordings/core1-" + run));
  };
  const Study example = test::study("control-plane-one-core");
  const Study local = calibrate(example, {second("u300"), shared("lab/core1-sweep")}, options).applied_to(example);
  const auto add_both = [&](const std::string& name, const std::string& run, const test::Settings& settings) {
    add_saturated(table, name, "held out", validate(core.with(settings), second(run), options));
    add_saturated(table, "The same, with that machine's run of 300 in the fit", "held out",
                  validate(local.with(settings), second(run), options));
  };
  add_both("A faster machine, 800 users in 20 s", "u800", {});
  add_both("A faster machine, 900 users who list twice as often", "u900-lists",
           {"platform.polls.background.every=10s"});
  const Study hub = fit_on("jupyterhub-lab", "hub-lab/hub-", {"100", "200"});
  const auto add = [&](const char* test, const std::string& run) {
    add_saturated(table, test, run == "slots" ? "held out" : "not fitted",
                  validate(hub, shared("hub-lab/hub-" + run), options));
  };
  add("JupyterHub, full spawn slots", "slots");
  add("JupyterHub, 800 users in 80 s", "cpu");
  add("JupyterHub, 1,500 users", "1500");
  add("JupyterHub, starts that time out", "timeout");
}

void add_pulls(Table& table) {
  test::PullLine gke{};
  for (const std::string preset : {"eks", "gke"}) {
    const auto pulls = test::recorded_pulls(preset + "-ghcr", true);
    gke = test::fit_every_other(pulls, preset == "eks" ? 7e9 : 1e12);
    bool fitted = false;
    for (const auto& [bytes, seconds] : pulls) {
      fitted = !fitted;
      if (fitted) continue;
      table.add(preset == "eks" ? "EKS pulls" : "GKE pulls", "held out", fmt::format("{:.1f} GB unpacked", bytes / 1e9),
                Unit::seconds, seconds,
                test::simulated_pull(preset, fmt::format("{{size: {:.0f}, download_size: 10MB}}", bytes), gke), 0.15);
    }
  }
  for (const auto& [bytes, seconds] : test::recorded_pulls("gke-apps", false)) {
    table.add("GKE application images", "not independent", fmt::format("{:.0f} MB compressed", bytes / 1e6),
              Unit::seconds, seconds, test::simulated_pull("gke", fmt::format("{{size: {:.0f}}}", 3 * bytes), gke),
              0.3);
  }
  const auto cold_start = [](double megabytes) {
    return test::run("jupyterhub-class",
                     {"platform.preset=custom", "cluster.pools.users.warm=false", "users.students.count=1",
                      fmt::format("images.datascience.size={}MB", 3 * megabytes)},
                     10)
        .metrics;
  };
  const Estimates small = cold_start(19.17);
  const Estimates large = cold_start(325.96);
  for (const auto& [what, metric] :
       {std::pair{"ratio of pull times", "wait.pull"}, {"ratio of times to Ready", "pod_start.mean"}}) {
    table.add("CMS, a 326 MB image against a 19 MB one", "held out", what, Unit::number, 10,
              large.value(metric) / small.value(metric), 0.3);
  }
}

}  // namespace

int main() try {
  Table table;
  add_red_hat(table);
  add_lab(table);
  add_saturation(table);
  add_pulls(table);
  for (const char* subject :
       {"OpenShift AI beyond 300 users, and after 2022", "A saturated control plane of several cores or nodes",
        "Node autoscaling and boot times", "Kubeflow's times and CPU, and JupyterHub's proxy",
        "Slowdown and out-of-memory kills", "Metric lag, batch pools and pipelines"}) {
    table.table.rows.push_back({subject, "unvalidated"});
  }
  Document document{"Accuracy"};
  document.paragraph(
      "Predicted against observed, misses included. Written by ./setup accuracy, with seed 1 and 20 replications; it "
      "needs the recordings in ../shared/data.");
  document.add(table.table);
  document.add(Document::List{
      {"In-sample rows only show that the model can express the run. Red Hat's two halves ran at the same load, so "
       "they test stability, not prediction.",
       "Lab rows are fitted on two runs of 300 users and a CPU sweep, unless they say otherwise. The default cost of a "
       "listed object, which the single-run fits lean on, was chosen knowing the sweep.",
       "The StatefulSet controller was modelled after reading the request counts of the 1,000-user run, so that run is "
       "held out of the fit but not of the design.",
       "Rows marked not fitted are fitted on small runs only, but were looked at while the mechanisms were built. "
       "docs/models/control-plane.md and docs/models/jupyterhub.md give the errors at first sight, and explain the "
       "misses.",
       "Where polls decide a percentile, its range is a fraction of a second wide and can miss the observed value by "
       "as little.",
       "The HPA's decisions are compared change by change in docs/models/pod-autoscaling.md.",
       "The starved host had other work on its cores, which the scenario does not describe.",
       "CMS reports about ten times. Sandbox creation and the kubelet's relist take the same 1.7 s for both images, "
       "and so narrow the predicted ratio.",
       "Sources: Red Hat's PSAP team (openshift-psap/blog-artifacts), LLNL's Converged Computing group "
       "(container-chonks), and this project's lab."}});
  fmt::print("{}", to_markdown(document));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
