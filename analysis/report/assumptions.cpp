#include <fmt/format.h>

#include "analysis/metrics/waits.hpp"
#include "analysis/report/sections.hpp"

namespace analysis {
namespace {

std::string origin_of(const Input& input) { return input.origin == "user" ? "scenario" : input.origin; }

void add_rows(Document::Table& table, const Result& result, const std::string& metric, std::string bears_on) {
  for (const Input& input : result.inputs) {
    const models::Parameter* row = Study::declaration_of(models::split_key(input.key));
    if (input.value == "0s" || row == nullptr || row->spec.rules.bears_on == nullptr ||
        row->spec.rules.bears_on != metric)
      continue;
    table.rows.push_back({input.key, input.brief, origin_of(input), std::exchange(bears_on, "")});
    table.tones.push_back(input.origin == "assumed" ? Tone::caution : Tone::plain);
  }
}

}  // namespace

void add_assumptions(Document& document, const Result& result) {
  std::vector<std::pair<double, const WaitKind*>> ranked;
  double total = 0;
  for (size_t i = 0; i < models::wait_names.size(); ++i) {
    ranked.emplace_back(result.metrics.value(std::string("wait.") + models::wait_names[i]), &wait_kinds[i]);
    total += ranked.back().first;
  }
  std::ranges::sort(ranked, std::greater());
  Document::Table table{{"input", "value", "origin", "bears on"}};
  for (const auto& [wait, kind] : ranked) {
    if (total == 0 || wait < 0.1 * total) break;
    add_rows(table, result, std::string("wait.") + models::wait_names[kind - wait_kinds],
             fmt::format("{}: {:.0f}% of the wait", kind->label, 100 * wait / total));
  }
  add_rows(table, result, "availability", "the events");
  add_rows(table, result, "users.peak_concurrent", "the load");
  add_rows(table, result, "users.failed", "who gives up");
  if (result.metrics["usage.slowdown.mean"].interval || result.metrics["usage.out_of_memory"].interval) {
    add_rows(table, result, "usage.slowdown.mean", "crowding");
  }
  if (result.control_plane.max > 0) {
    add_rows(table, result, "control_plane.busy_cores.peak", "control-plane CPU");
  }
  document.paragraph(
      "These inputs lie behind the largest parts of the wait, and behind the load. Check the assumed ones first. The "
      "appendix has every input with its source, and `spawncast run --sensitivity` tries the uncertain ones.");
  document.add(table);
}

void add_not_modelled(Document& document) {
  document.heading("What is not modelled");
  document.add(Document::List{
      {"Memory of the control plane and of the platform's services, and the size of etcd's database.",
       "Failures and maintenance that the scenario's events do not list, and any failure of the identity provider.",
       "Work that is lost when a session is interrupted.",
       "Ingress, proxies, DNS and network policy, and the traffic of a running notebook.",
       "Workloads that share the cluster but are not in the scenario.",
       "Defects of particular versions, such as a leak of ports or memory."}});
}

void add_appendix(Document& document, const Result& result) {
  std::vector<std::string> sources;
  Document::Table table{{"input", "value", "origin"}};
  for (const Input& input : result.inputs) {
    std::string origin = origin_of(input);
    if (!input.low.empty()) origin += fmt::format(", {} to {}", input.low, input.high);
    for (const std::string& source : {input.source, input.basis}) {
      if (source.empty()) continue;
      if (std::ranges::count(sources, source) == 0) sources.push_back(source);
      origin += fmt::format(" [{}]", std::ranges::find(sources, source) - sources.begin() + 1);
    }
    table.rows.push_back({input.key, input.brief, origin});
  }
  Document::Table notes{{"", "source"}};
  for (const std::string& source : sources) notes.rows.push_back({fmt::format("[{}]", notes.rows.size() + 1), source});
  document.add(Document::Heading{"Appendix: every input", Document::Rank::appendix});
  document.paragraph(
      "A fitted value's range is its 90% interval; any other is the whole of what is thought plausible. `spawncast "
      "check --resolved` prints the quantiles.");
  document.add(table);
  if (!sources.empty()) document.add(notes);
}

}  // namespace analysis
