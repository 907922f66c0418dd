
#include <fmt/core.h>

#include "analysis/report/sections.hpp"
#include "models/observations/workload_observations.hpp"

namespace analysis {
namespace {

// The part of a document that is about one workload.
class Part {
 public:
  Part(Document& document, const Result& result, std::string key, bool charts)
      : document_(document),
        result_(result),
        key_(std::move(key)),
        charts_(charts && result.timeline.times.size() > 1) {}

  void deployment() {
    row("requests", "requests");
    row("errors", "errors");
    row("  no Ready pod", "errors.no_replica", false);
    row("  refused by a pod", "errors.refused", false);
    row("  timed out", "errors.timed_out", false);
    row("  cut off by a pod's deletion", "errors.cut_off", false);
    row("most connections on one pod", "connections.peak");
    replicas("pods");
    times({{"latency of answers", "latency"}});
    chart("Pods", "count", {{"wanted", "replicas"}, {"Ready", "ready"}});
    chart("Requests", "a second", {{"all", "requests_per_second", true}, {"errors", "errors_per_second", true}});
    chart("Connections on the fullest pod", "count", {{"open", "connections"}});
  }

  void batch_pool() {
    row("jobs completed", "jobs.completed");
    row("jobs unfinished", "jobs.unfinished", false);
    row("last job done at", "done_at");
    row("jobs killed", "jobs.killed");
    row("  while an idle worker was spared", "jobs.killed_beside_idle", false);
    row("work lost", "work_lost");
    row("hours of jobs running", "job_hours");
    replicas("workers");
    times({{"wait in the queue", "job_wait"}});
    chart("Workers and jobs", "count",
          {{"workers wanted", "replicas"}, {"jobs running", "jobs_running"}, {"jobs killed so far", "jobs_killed"}});
    chart("The queue", "jobs", {{"idle", "jobs_idle"}});
  }

  void pipeline() {
    row("runs succeeded", "runs.succeeded");
    row("runs failed", "runs.failed");
    row("  a step failed", "runs.step_failed", false);
    row("  a step ran out of memory", "runs.out_of_memory", false);
    row("  a step was evicted", "runs.evicted", false);
    row("  timed out", "runs.timed_out", false);
    row("  unfinished at the end", "runs.unfinished", false);
    row("pods", "pods");
    times({{"run duration", "duration"},
           {"create", "create_latency"},
           {"get", "get_latency"},
           {"delete", "delete_latency"}});
    constexpr std::array words{
        "parallelism limit",  "controller's requeue delay",        "controller's queue and rate limit",
        "waiting for a node", "pulling, starting and ending pods", "working",
        "short of CPU"};
    static_assert(words.size() == models::run_wait_names.size());
    Document::Bars bars;
    for (size_t i = 0; i < words.size(); ++i) {
      const Estimate& wait = metric(std::string("wait.") + models::run_wait_names[i]);
      if (wait.interval && wait.interval->value >= 0.05)
        bars.bars.push_back({words[i], wait.interval->value, wait.text()});
    }
    if (bars.bars.empty()) return;
    document_.paragraph("Where the average run's time went, along its critical path:");
    document_.add(bars);
    chart("Runs in progress", "count", {{"runs", "active_runs"}});
  }

 private:
  const Estimate& metric(const std::string& name) const { return result_.metrics[key_ + '.' + name]; }

  void row(std::string label, const char* name, bool always = true) {
    const Estimate& estimate = metric(name);
    if (always || (estimate.interval && estimate.interval->value > 0))
      counts_.rows.push_back({std::move(label), estimate.text(), estimate.range_text()});
  }

  void replicas(const std::string& pods) {
    row("most " + pods, "replicas.peak");
    row("hours of " + pods, "pod_hours");
    row("first scale-up at", "scale_up.first_at", false);
    row("a new pod is Ready after", "scale_up.pod_start", false);
    row("most " + pods + " Ready at", "scale_up.ready_at", false);
  }

  // Ends the table of counts, and follows it with one of times.
  void times(const std::vector<std::pair<std::string, std::string>>& columns) {
    document_.add(std::exchange(counts_, {}));
    Document::Table table{{""}, {{"p50"}, {"p90"}, {"p99"}, {"max"}}};
    for (const auto& [label, name] : columns) {
      if (!metric(name + ".max").interval) continue;
      table.header.push_back(label);
      for (auto& cells : table.rows) cells.push_back(with_range(metric(name + '.' + cells.front())));
    }
    if (table.header.size() > 1) document_.add(table);
  }

  void chart(const char* title, const char* unit, std::vector<TimelineLine> lines) {
    for (TimelineLine& line : lines) line.series = key_ + '.' + line.series;
    if (charts_) document_.add(timeline_chart(result_, fmt::format("{}: {}", title, key_), unit, lines));
  }

  Document& document_;
  const Result& result_;
  std::string key_;
  bool charts_;
  Document::Table counts_{{"", "predicted", "90% of runs"}};
};

struct WorkloadKind {
  const char* section;
  const char* title;
  void (Part::*write)();
  std::array<std::pair<const char*, const char*>, 2> figures;  // label and metric
};
constexpr WorkloadKind kinds[] = {
    {"deployments", "Deployment", &Part::deployment, {{{"Latency, p99", "latency.p99"}, {"Errors", "errors"}}}},
    {"batch", "Batch pool", &Part::batch_pool, {{{"Jobs killed", "jobs.killed"}, {"Worker-hours", "pod_hours"}}}},
    {"pipelines",
     "Pipeline",
     &Part::pipeline,
     {{{"Run duration, p90", "duration.p90"}, {"Runs failed", "runs.failed"}}}}};

void for_each_workload(
    const Result& result,
    const std::function<void(const WorkloadKind&, const std::string& name, const std::string& key)>& visit) {
  for (const WorkloadKind& kind : kinds) {
    for (const io::Node& entry : result.scenario[kind.section].children) {
      if (!entry.is_null()) visit(kind, entry.key, fmt::format("{}.{}", kind.section, entry.key));
    }
  }
}

}  // namespace

void add_workloads(Document& document, const Result& result, bool charts) {
  for_each_workload(result, [&](const WorkloadKind& kind, const std::string& name, const std::string& key) {
    document.heading(fmt::format("{} {}", kind.title, name));
    (Part(document, result, key, charts).*kind.write)();
  });
}

std::vector<WorkloadFigure> workload_figures(const Result& result) {
  std::vector<WorkloadFigure> figures;
  for_each_workload(result, [&](const WorkloadKind& kind, const std::string& name, const std::string& key) {
    for (const auto& [label, metric] : kind.figures)
      figures.push_back({fmt::format("{}: {}", name, label), key + '.' + metric});
  });
  return figures;
}

}  // namespace analysis
