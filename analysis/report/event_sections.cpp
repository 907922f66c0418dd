
#include <fmt/format.h>

#include "analysis/report/sections.hpp"

namespace analysis {
namespace {

struct Column {
  const char* header;
  const char* metric;
  const char* otherwise = "-";
};

const Estimate& metric_of(const Result& result, const EventOutcome& event, const char* name) {
  return result.metrics.or_unknown(fmt::format("events.{}.{}", event.name, name));  // some need a control plane
}

// A column that is unknown or zero for every event is left out.
void add_table(Document& document, const Result& result, const std::vector<Column>& columns, bool summaries) {
  Document::Table table{{"event"}};
  for (const EventOutcome& event : result.events) table.rows.push_back({event.name});
  if (summaries) {
    table.header.emplace_back("what happens");
    for (size_t i = 0; i < result.events.size(); ++i) table.rows[i].push_back(result.events[i].summary);
  }
  for (const Column& column : columns) {
    const auto tells = [&](const EventOutcome& event) {
      return metric_of(result, event, column.metric).interval.value_or(Interval{}).value > 0;
    };
    if (!summaries && std::ranges::none_of(result.events, tells)) continue;
    table.header.emplace_back(column.header);
    for (size_t i = 0; i < result.events.size(); ++i) {
      const Estimate& estimate = metric_of(result, result.events[i], column.metric);
      const bool happened = metric_of(result, result.events[i], "began_at").interval.has_value();
      table.rows[i].push_back(estimate.interval ? estimate.text() : happened ? column.otherwise : "-");
    }
  }
  if (table.header.size() > 1) document.add(table);
}

void add_objectives(Document& document, const Result& result) {
  Document::Table table{{"", "during", "objective", "predicted", "90% of runs"}};
  for (const EventOutcome& event : result.events) {
    for (const Verdict& verdict : event.objectives) {
      const std::string metric = verdict.objective.metric.substr(fmt::format("events.{}.", event.name).size());
      table.rows.push_back({verdict.met ? "met" : "MISSED", event.name, metric + ' ' + verdict.objective.text(),
                            verdict.judged.text(), verdict.judged.range_text()});
      table.tones.push_back(verdict.met ? Tone::plain : Tone::bad);
    }
  }
  if (!table.rows.empty()) document.add(table);
}

}  // namespace

void add_events(Document& document, const Result& result, bool charts) {
  if (result.events.empty()) return;
  document.heading("Events");
  add_table(document, result, {{"at", "began_at"}, {"lasts", "duration", "to the end"}, {"most nodes", "nodes.peak"}},
            true);
  add_table(document, result,
            {{"interrupted", "users.interrupted"},
             {"by hand", "users.manual_restarts"},
             {"not back", "users.not_recovered"},
             {"all back in", "time_to_recover.max"},
             {"got in", "users.succeeded"},
             {"p90", "time_to_ready.p90"},
             {"failed", "users.failed"},
             {"availability", "availability"}},
            false);
  add_table(document, result,
            {{"control plane, mean", "control_plane.busy_cores.mean"},
             {"busiest 30 s", "control_plane.busy_cores.peak"},
             {"least idle on a node", "control_plane.idle_cores.min"},
             {"API requests", "api.requests"}},
            false);
  add_objectives(document, result);
  if (const Estimate& availability = result.metrics["availability"]; availability.interval)
    document.paragraph(
        fmt::format("Over the whole run, sessions are available {} of the time.", with_range(availability)));
  for (const EventOutcome& event : result.events) {
    const auto known = [&](const char* name) { return metric_of(result, event, name).interval.has_value(); };
    if (result.registered_users == 0 || known("availability") || known("time_to_ready.p90")) continue;
    document.paragraph(
        fmt::format("No user was there during {}. If that is not meant, check its `at` against run.start.", event.name),
        Tone::caution);
  }
  if (!charts || result.timeline.times.size() < 2 || result.registered_users == 0) return;
  Chart chart = timeline_chart(
      result, "Sessions through the events", "sessions",
      {{"with a server", "users.running"}, {"interrupted", "users.recovering"}, {"not yet in", "users.waiting"}});
  const double scale = chart.x.max.value_or(0) / result.timeline.times.back();
  for (const EventOutcome& event : result.events) {
    if (const auto began = metric_of(result, event, "began_at").interval)
      chart.marks.push_back({began->value * scale, event.name});
  }
  document.add(chart);
}

}  // namespace analysis
