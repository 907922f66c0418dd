#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;

constexpr double tight = 0.8;  // of a ceiling

std::string amount(std::optional<double> value, Unit unit, const char* otherwise) {
  return value ? show_value(*value, unit) : otherwise;
}

const Margin* tightest(const Result& result) {
  const auto found = std::ranges::max_element(result.margins, {}, &Margin::share_used);
  return found != result.margins.end() && found->share_used() ? &*found : nullptr;
}

void add_limits(Document& document, const Result& result) {
  document.heading("Limits and quotas");
  Document::Table table{{"", "at the peak", "ceiling", "headroom", "kind", "set by"}};
  for (const Margin& row : result.margins) {
    const auto share = row.share_used();
    const std::string left = !share        ? (row.ceiling == 0 ? "NONE" : "unknown")
                             : *share >= 1 ? "NONE"
                                           : fmt::format("{:.0f}%", std::floor(100 * (1 - *share) + 1e-9));
    table.rows.push_back({row.what, amount(row.used, row.unit, "unknown"), amount(row.ceiling, row.unit, "not given"),
                          left, row.kind, row.key});
    table.tones.push_back(left == "NONE" ? Tone::bad : share >= tight ? Tone::caution : Tone::plain);
  }
  document.add(table);
  document.paragraph(
      "Peaks are the top of the range of 90% of runs. Where there is no headroom, demand may be higher than the peak "
      "shows. Ask the provider for any quota that is not given, adding the control plane and the account's other use.");
}

void add_envelope(Document& document, const Result& result) {
  if (result.registered_users == 0) return;
  document.heading("The back of an envelope");
  Document::Table table{{"", "the sum", "gives", "simulated", "why they can differ"}};
  for (const EnvelopeSum& sum : result.envelope) {
    table.rows.push_back({sum.question, sum.working, fmt::format("{:.0f}", sum.answer),
                          with_range(result.metrics[sum.metric]), sum.gap});
  }
  document.add(table);
}

void add_experience(Document& document, const Result& result) {
  add_users(document, result);
  add_times(document, result);
  if (!result.histogram.shares.empty()) document.add(histogram_chart(result));
  add_waits(document, result);
  if (const Chart steps = steps_chart(result); !steps.series.empty()) document.add(steps);
}

void add_machines(Document& document, const Result& result) {
  const bool sampled = result.timeline.times.size() > 1;
  add_nodes(document, result);
  document.paragraph("Seats are for the largest notebook that may use the pool.");
  if (sampled) {
    if (result.registered_users > 0) document.add(users_chart(result));
    if (result.registered_users > 0) document.add(queue_chart(result));
    document.add(nodes_chart(result));
  }
  add_node_use(document, result);
  add_control_plane(document, result);
  if (sampled && result.control_plane.max > 0) document.add(idle_cores_chart(result));
  add_services(document, result);
  for (const ServiceFacts& service : result.services) {
    if (sampled && service.capacity) document.add(service_chart(result, service));
  }
}

}  // namespace

Document::Figures key_figures(const Result& result) {
  const Estimates& metrics = result.metrics;
  const auto whole = [&](const char* name) { return fmt::group_digits(std::llround(metrics.value(name))); };

  const Estimate& failed = metrics["users.failed"];
  const Estimate& p90 = metrics["time_to_ready.p90"];
  Document::Figures all{
      {{"Load", fmt::format("{} users", fmt::group_digits(result.registered_users)),
        fmt::format("{} at once; {} arrive in the busiest minute", whole("users.peak_concurrent"),
                    whole("users.peak_arrivals_per_minute"))},
       {"Time to ready, p90", p90.text(),
        p90.interval ? fmt::format("of those who got in; half took under {}", metrics["time_to_ready.p50"].text())
                     : p90.unknown_because},
       {"Never got in", failed.text(),
        failed.range_text().empty() ? "in every run" : failed.range_text() + " in 90% of runs"},
       {"The bill, a month", monthly_text(metrics), monthly_note(result)}}};
  if (result.registered_users == 0) all.figures.erase(all.figures.begin(), all.figures.end() - 1);
  if (const Estimate& availability = metrics["availability"]; !result.events.empty() && availability.interval)
    all.figures.insert(all.figures.end() - 1,
                       {"Availability", availability.text(), "of session time, with the events"});
  for (const auto& [label, name] : workload_figures(result))
    all.figures.insert(all.figures.end() - 1, {label, metrics[name].text(), metrics[name].range_text()});
  return all;
}

void add_what_breaks(Document& document, const Result& result) {
  std::string text = "What breaks first: " + result.bottleneck.sentence;
  const Margin* nearest = tightest(result);
  const bool broke = result.bottleneck.kind != Cause::none;
  const bool is_tight = nearest != nullptr && nearest->share_used() >= tight;
  if (nearest != nullptr && (!broke || (is_tight && nearest->share_used() < 1))) {
    text += fmt::format(" Nearest its limit: {}, at {} of {}.", nearest->what,
                        show_value(*nearest->used, nearest->unit), show_value(*nearest->ceiling, nearest->unit));
  }
  document.paragraph(text, broke || is_tight ? Tone::caution : Tone::plain);
}

void add_overview(Document& document, const Result& result) {
  add_verdict(document, result);
  document.add(key_figures(result));
  add_what_breaks(document, result);
  add_extrapolation(document, result);
  for (const std::string& warning : result.warnings) document.paragraph(warning, Tone::caution);
  add_bill_of_materials(document, result);
}

void add_evidence(Document& document, const Result& result) {
  add_cost(document, result);
  add_limits(document, result);
  add_envelope(document, result);
  add_experience(document, result);
  add_cohorts(document, result);
  add_events(document, result, true);
  add_workloads(document, result, true);
  add_machines(document, result);
  document.heading("Assumptions");
  document.paragraph(fmt::format("Figures are means of {} with seed {}; charts over time show the first.",
                                 io::counted(result.replications, "replication"), result.seed));
  add_coverage(document, result);
  add_assumptions(document, result);
  add_not_modelled(document);
  add_appendix(document, result);
}

Document report_of(const AssessedRun& run) {
  const Result& result = run.result;
  Document document{"Capacity report: " + result.name};
  if (!result.description.empty()) document.paragraph(result.description);
  add_overview(document, result);
  if (run.sensitivity) add_sensitivity(document, *run.sensitivity);
  add_evidence(document, result);
  return document;
}

}  // namespace analysis
