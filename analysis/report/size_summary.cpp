
#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "analysis/run/runner.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;

std::string commented(const models::Names& lines, const io::Node& overlay) {
  std::string text;
  for (const std::string& line : lines) text += "# " + io::printable(line) + '\n';
  return text + io::to_yaml(overlay);
}

}  // namespace

void add_size_verdict(Document& document, const Sized& sized) {
  if (sized.feasible) return document.paragraph(sized.design.text + '.', Tone::good);
  document.paragraph(fmt::format("NOT FEASIBLE{}. {}", sized.missed.empty() ? "" : ": " + sized.missed, sized.reason),
                     Tone::bad);
}

void add_design(Document& document, const Sized& sized) {
  const DesignFacts& design = sized.design;
  const DesignCost& cost = sized.cost;
  document.paragraph(sized.result.registered_users == 0 || design.seats == 0
                         ? fmt::format("This is for pool {}. {}", design.pool, design.warming)
                         : fmt::format("Pool {} seats {} on a node. {}", design.pool, design.seats, design.warming));
  if (!cost.total.interval) {
    return document.paragraph(fmt::format("The cost is unknown: {}. Machines with no price were ranked by their CPUs.",
                                          cost.total.unknown_because),
                              Tone::caution);
  }
  const std::string range = cost.total.range_text();
  document.paragraph(fmt::format(
      "Machines cost {}{} over {}, of which {} is for starting nodes beforehand. That is {} an hour idle "
      "and {} at the peak, or {} a month with {:.3g} such runs.",
      cost.total.text(), range.empty() ? "" : " (" + range + ')', show_value(cost.span, Unit::seconds),
      money(cost.lead), money(cost.idle_hourly), money(cost.peak_hourly), money(cost.monthly), cost.runs_per_month));
}

void add_budget(Document& document, const SizeResult& result) {
  if (result.budget && result.feasible())
    document.paragraph(fmt::format("{} pays for {}.", result.budget->text(), result.designs.front().load.text()),
                       Tone::good);
}

void add_confidence(Document& document, const SizeResult& result) {
  if (std::ranges::any_of(result.designs, &Sized::feasible)) {
    document.paragraph(
        result.replications == 1
            ? "One replication gives no confidence in a design: raise --replications."
            : fmt::format("A design passes when it misses no objective in {} runs on a fresh seed, with assumed inputs "
                          "drawn from their "
                          "plausible ranges. One more run then meets them all with a chance of about {:.3g}%.",
                          result.replications, 100 * result.confidence));
  }
}

void add_reference_table(Document& document, const SizeResult& result) {
  Document::Table table{{"users", "a minute", "control plane", "nodes", "warm", "a run", "a month"}};
  for (const Sized& sized : result.designs) {
    const DesignFacts& design = sized.design;
    auto& row = table.rows.emplace_back(
        std::vector{std::to_string(sized.load.users), show_value(sized.load.per_minute, Unit::number)});
    table.tones.push_back(sized.feasible ? Tone::plain : Tone::bad);
    if (!sized.feasible) {
      row.insert(row.end(), {"NOT FEASIBLE", "", "", "", ""});
      continue;
    }
    const bool fixed = design.min_nodes == design.max_nodes;
    row.insert(row.end(), {design.control_plane,
                           fmt::format("{}{} x {}", fixed ? "" : "up to ", design.max_nodes, design.node_type),
                           fixed                    ? "all"
                           : design.warm_nodes == 0 ? "none"
                                                    : fmt::format("{} ({})", design.warm_nodes, design.strategy),
                           sized.cost.total.text(), money(sized.cost.monthly)});
  }
  document.add(table);
}

void add_headroom(Document& document, const Sized& sized) {
  Document::Table table{{"worst of 90% of runs"}};
  for (const Verdict& verdict : sized.result.objectives) table.header.push_back(full_text(verdict.objective));
  const bool control_plane = sized.result.control_plane.max > 0;
  if (control_plane) table.header.emplace_back("idle control-plane cores");
  const auto add = [&](const std::string& name, const std::vector<Verdict>& verdicts, const Estimate& idle) {
    auto& row = table.rows.emplace_back(std::vector{name});
    for (const Verdict& verdict : verdicts) {
      const auto& interval = verdict.judged.interval;
      row.push_back(interval ? show_value(verdict.objective.unfavourable(*interval), verdict.objective.unit)
                             : "unknown");
    }
    if (control_plane) row.push_back(idle.interval ? show_value(idle.interval->low, Unit::number) : "unknown");
  };
  add("as designed", sized.result.objectives, sized.result.metrics["control_plane.idle_cores.min"]);
  models::Names skipped;
  for (const Headroom& headroom : sized.headroom) {
    if (headroom.skipped_because.empty()) {
      add(headroom.name, headroom.objectives, headroom.idle_cores);
    } else if (control_plane || &headroom == &sized.headroom.back()) {
      skipped.push_back(fmt::format("Not tried with {}: {}.", headroom.name, headroom.skipped_because));
    }
  }
  document.add(table);
  if (!skipped.empty()) document.paragraph(fmt::format("{}", fmt::join(skipped, " ")));
}

void add_settings(Document& document, const Sized& sized) {
  if (sized.settings.empty()) return document.paragraph("The scenario's own design needs no change.");
  Document::Table table{{"change", "from", "to", "where"}};
  for (const Setting& setting : sized.settings)
    table.rows.push_back({setting.key, setting.from, setting.to, setting.native});
  document.add(table);
  if (sized.helm_values.empty()) return;
  document.paragraph("As Helm values:");
  document.add(Document::Code{sized.helm_values});
}

void add_alternatives(Document& document, const Sized& sized) {
  if (sized.alternatives.empty()) return;
  Document::Table table{{"alternative", "design", "a run", ""}};
  Document::List reasons;
  for (const Alternative& alternative : sized.alternatives) {
    const std::string role = Alternative::role_names[static_cast<size_t>(alternative.role)];
    table.rows.push_back({role, alternative.design.text, alternative.cost.text(),
                          alternative.passes ? "passes the screening" : "FAILS"});
    if (!alternative.passes) reasons.items.push_back(role + ": " + alternative.reason);
  }
  document.add(table);
  if (!reasons.items.empty()) document.add(reasons);
}

const Sized& largest_of(const SizeResult& result) {
  return *std::ranges::max_element(result.designs, {}, [](const Sized& sized) { return sized.load.users; });
}

std::string overlay_file(const SizeResult& result, const Sized& sized) {
  return commented({fmt::format("An overlay for {}: {}.", result.name, sized.load.text()), sized.design.text + '.',
                    sized.design.warming},
                   sized.overlay);
}

std::string overlay_file(const SizeResult& result, const Advice& advice, const Option& option) {
  return commented({fmt::format("An overlay for {}: {}.", result.name, option.title),
                    heading_of(advice) + ". " + advice.load, option.machines + '.'},
                   option.overlay);
}

}  // namespace analysis
