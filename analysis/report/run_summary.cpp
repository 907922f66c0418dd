
#include <fmt/format.h>

#include "analysis/metrics/waits.hpp"
#include "analysis/report/sections.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;

std::string spaced(const std::string& name) {
  std::string words = name;
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string wait_in_words(const std::string& name) {
  return wait_kinds[std::ranges::find(models::wait_names, name) - models::wait_names.begin()].label;
}

void add_shares(Document& document, const char* title, const Estimates& metrics, const char* prefix,
                std::span<const char* const> names, std::string (*words)(const std::string&)) {
  Document::Bars chart;
  for (const std::string name : names) {
    const Estimate& estimate = metrics[prefix + name];
    if (estimate.interval && estimate.interval->value >= 0.05)
      chart.bars.push_back({words(name), estimate.interval->value, estimate.text()});
  }
  if (chart.bars.empty()) return;
  document.heading(title);
  document.add(chart);
}

void add_histogram(Document& document, const Result& result) {
  if (result.histogram.shares.empty()) return;
  document.heading("Time to ready");
  Document::Bars chart;
  const Histogram& histogram = result.histogram;
  for (size_t i = 0; i < histogram.shares.size(); ++i) {
    const double from = histogram.start + histogram.width * static_cast<double>(i);
    std::string note = fmt::format("{:4.1f}%", 100 * histogram.shares[i]);
    for (const Peak& peak : result.peaks) {
      if (peak.at < from || peak.at >= from + histogram.width) continue;
      note += fmt::format("  peak at {}, with {:.0f}% of users", show_value(peak.at, Unit::seconds), 100 * peak.share);
      if (!peak.cause.empty()) note += " (" + peak.cause + ')';
    }
    chart.bars.push_back({fmt::format("{:g}-{:g} s", from, from + histogram.width), histogram.shares[i], note});
  }
  document.add(chart);
}

}  // namespace

std::string with_range(const Estimate& estimate) {
  const std::string range = estimate.range_text();
  return range.empty() ? estimate.text() : fmt::format("{} ({})", estimate.text(), range);
}

void add_users(Document& document, const Result& result) {
  if (result.registered_users == 0) return;
  const Estimates& metrics = result.metrics;
  document.heading("Users");
  Document::Table table{{"", "count", "90% of runs"}};
  const auto row = [&](const char* label, const char* name, bool always) {
    if (always || metrics.value(name) > 0)
      table.rows.push_back({label, metrics[name].text(), metrics[name].range_text()});
  };
  row("got in", "users.succeeded", true);
  row("at the first try", "users.first_try", metrics.value("users.succeeded") > 0);
  row("failed", "users.failed", true);
  row("got a 429", "users.throttled", false);
  row("had a start time out", "users.timed_out", false);
  row("were over a quota", "users.over_quota", false);
  row("most at once", "users.peak_concurrent", true);
  row("culled", "users.culled", false);
  if (metrics.or_unknown("users.suspended").interval) row("suspended", "users.suspended", false);
  row("interrupted in mid-session", "users.interrupted", false);
  row("and never got back", "users.not_recovered", false);
  row("ran out of memory", "usage.out_of_memory", false);
  document.add(table);
  if (metrics.value("users.succeeded") + metrics.value("users.failed") > result.registered_users + 0.5)
    document.paragraph("Someone who comes several times, or has several sessions, counts each time.");
  if (metrics["usage.slowdown.mean"].interval) {
    document.paragraph(fmt::format("Neighbours make work take {} times as long on average, and {} times at worst.",
                                   metrics["usage.slowdown.mean"].text(), metrics["usage.slowdown.max"].text()));
  }
}

void add_times(Document& document, const Result& result) {
  if (result.histogram.shares.empty()) return;
  document.heading(fmt::format("Times of those who got in ({} failed)", result.metrics["users.failed"].text()));
  Document::Table table{{"", "time to ready", "spawn wait", "pod start"}};
  for (const char* statistic : {"p50", "p75", "p90", "p99", "max"}) {
    table.rows.push_back({statistic});
    for (const char* name : {"time_to_ready", "spawn_wait", "pod_start"}) {
      table.rows.back().push_back(with_range(result.metrics[fmt::format("{}.{}", name, statistic)]));
    }
  }
  document.add(table);
}

void add_waits(Document& document, const Result& result) {
  add_shares(document, "Where the average user's wait went", result.metrics, "wait.", models::wait_names,
             wait_in_words);
}

void add_control_plane(Document& document, const Result& result) {
  if (result.control_plane.max == 0) return;
  const Estimates& metrics = result.metrics;
  document.heading(fmt::format("Idle CPU of the control plane ({} x {})", result.control_plane.max,
                               show_value(result.control_plane.cpu, Unit::cores)));
  Document::Table nodes{{"node", "mean", "worst 30 s", "ran out"}};
  for (int i = 1; i <= result.control_plane.max; ++i) {
    const auto of = [&](const char* name) { return metrics[fmt::format("control_plane.nodes.{}.{}", i, name)]; };
    const Estimate ran_out = of("ran_out_at");
    nodes.rows.push_back(
        {std::to_string(i), of("idle_cores.mean").text(), with_range(of("idle_cores.min")),
         ran_out.interval ? fmt::format("at {}, in {} of {} runs", ran_out.text(), ran_out.runs, result.replications)
                          : "never"});
  }
  document.add(nodes);
  document.paragraph(fmt::format("At its busiest it uses {} for {} API requests a second.",
                                 with_range(metrics["control_plane.busy_cores.peak"]),
                                 metrics["api.requests_per_second.peak"].text()));
}

void add_services(Document& document, const Result& result) {
  const Estimates& metrics = result.metrics;
  Document::Table services{{"service", "replicas", "busiest 30 s", "request", "limit"}};
  const auto cores = [](std::optional<double> value) { return value ? show_value(*value, Unit::cores) : "none"; };
  for (const ServiceFacts& service : result.services) {
    if (!service.capacity) continue;
    const bool capped = service.capacity < service.cpu_limit.value_or(INFINITY);
    services.rows.push_back(
        {service.name, std::to_string(service.replicas), with_range(metrics.service(service.name)["cores.peak"]),
         cores(service.cpu_request),
         cores(service.cpu_limit) + (capped ? fmt::format(" (can use {:g})", *service.capacity) : "")});
  }
  if (services.rows.empty()) return;
  document.heading("CPU of one replica");
  document.add(services);
}

void add_nodes(Document& document, const Result& result) {
  const Estimates& metrics = result.metrics;
  document.heading("Nodes");
  Document::Table table{{"pool", "machine", "seats a node", "most nodes", "max", "node-hours"}};
  for (const MachineFacts& pool : result.pools) {
    const auto of = [&](const char* name) { return metrics.pool(pool.name)[name]; };
    table.rows.push_back(
        {pool.name, pool.type.empty() ? models::show_machine(pool.cpu, pool.memory) : pool.type,
         pool.seat_limit.empty() ? "-" : fmt::format("{}, limited by {}", of("seats").text(), pool.seat_limit),
         with_range(of("nodes.peak")), std::to_string(pool.max), of("node_hours").text()});
  }
  document.add(table);
}

void add_node_use(Document& document, const Result& result) {
  add_shares(document, "Where the node-hours went", result.metrics, "node_hours.", models::node_use_names, spaced);
}

void add_extrapolation(Document& document, const Result& result) {
  std::vector<std::string> parts;
  parts.reserve(result.extrapolations.size());
  for (const Extrapolation& beyond : result.extrapolations) {
    parts.push_back(
        fmt::format("{} is {:.1f}x the {:g} recorded", beyond.metric, beyond.simulated / beyond.fitted, beyond.fitted));
  }
  if (!parts.empty()) {
    document.paragraph(
        fmt::format("Extrapolated beyond the calibration: {}. Confirm it with a load test.", fmt::join(parts, "; ")),
        Tone::caution);
  }
}

void add_caveats(Document& document, const Result& result) {
  add_extrapolation(document, result);
  add_coverage(document, result);
}

Document summary_of(const AssessedRun& run) {
  const Result& result = run.result;
  Document document{
      fmt::format("{}: {}, seed {}", result.name, io::counted(result.replications, "replication"), result.seed)};
  add_verdict(document, result);
  add_users(document, result);
  add_cohorts(document, result);
  add_times(document, result);
  add_histogram(document, result);
  add_waits(document, result);
  add_events(document, result, false);
  add_workloads(document, result, false);
  add_control_plane(document, result);
  add_services(document, result);
  add_nodes(document, result);
  add_node_use(document, result);
  add_cost(document, result, false);
  add_caveats(document, result);
  document.paragraph("Bottleneck: " + result.bottleneck.sentence,
                     result.bottleneck.kind == Cause::none ? Tone::plain : Tone::caution);
  if (run.sensitivity) add_sensitivity(document, *run.sensitivity);
  return document;
}

}  // namespace analysis
