
#include <cmath>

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
  const auto line = [&](const std::string& name, int seats, const std::string& warming) {
    return sized.result.registered_users == 0 || seats == 0
               ? fmt::format("Pool {}: {}", name, warming)
               : fmt::format("Pool {} seats {} on a node. {}", name, seats, warming);
  };
  Document::List lines;
  for (const PoolFacts& pool : design.pools) lines.items.push_back(line(pool.name, pool.seats, pool.warming));
  if (design.pools.empty()) lines.items.push_back(line(design.pool, design.seats, design.warming));
  std::ranges::copy(sized.notes, std::back_inserter(lines.items));
  document.add(lines);
  if (sized.result.month.empty()) {
    const DesignCost& cost = sized.cost;
    return document.paragraph(
        fmt::format("Machines cost {} over {}, of which {} is for starting nodes beforehand. That is {} an hour idle "
                    "and {} at the peak, or {} a month with {:.3g} such runs.",
                    with_range(cost.total), show_value(cost.span, Unit::seconds), money(cost.lead),
                    money(cost.idle_hourly), money(cost.peak_hourly), money(cost.monthly), cost.runs_per_month));
  }
  const std::string month = monthly_text(sized.result.metrics);
  document.paragraph(
      fmt::format("The bill is {}{} ({}).{}", month, month == "unknown" ? "" : " a month", monthly_note(sized.result),
                  sized.cost.monthly ? "" : " Machines with no price were ranked by their CPUs and GPUs."),
      sized.cost.monthly ? Tone::plain : Tone::caution);
}

void add_budget(Document& document, const SizeResult& result) {
  if (result.budget && result.feasible())
    document.paragraph(fmt::format("{} pays for {}.", result.budget->text(), result.designs.front().load.text()),
                       Tone::good);
}

void add_confidence(Document& document, const SizeResult& result) {
  const auto sized = std::ranges::find_if(result.designs, &Sized::feasible);
  if (sized == result.designs.end()) return;
  if (result.replications == 1)
    return document.paragraph("One replication gives no confidence in a design: raise --replications.");
  if (sized->runs == 0)
    return document.paragraph(fmt::format("It was confirmed on {} runs, for a confidence of {:.3g}%.",
                                          result.replications, 100 * result.confidence));
  document.paragraph(fmt::format(
      "{} met every objective in {} of {} fresh runs{}, with assumed inputs drawn from their plausible ranges. That "
      "shows, "
      "with 90% confidence, that at least {:g}% of runs do.",
      result.designs.size() > 1 ? "The first design" : "The design", sized->runs - sized->missed_runs, sized->runs,
      sized->stressed_runs > 0 ? fmt::format(", {} of them with something lost", sized->stressed_runs) : "",
      std::floor(1000 * result.confidence) / 10));
}

void add_reference_table(Document& document, const SizeResult& result) {
  Document::Table table{{"users", "a minute", "control plane", "workers", "a month"}};
  for (const Sized& sized : result.designs) {
    const DesignFacts& design = sized.design;
    auto& row = table.rows.emplace_back(
        std::vector{std::to_string(sized.load.users), show_value(sized.load.per_minute, Unit::number)});
    table.tones.push_back(sized.feasible ? Tone::plain : Tone::bad);
    if (!sized.feasible) {
      row.insert(row.end(), {"NOT FEASIBLE", "", ""});
      continue;
    }
    row.insert(row.end(),
               {design.control_plane, design.text.substr(0, design.text.find("; control plane")),
                sized.result.month.empty() ? money(sized.cost.monthly) : monthly_text(sized.result.metrics)});
  }
  document.add(table);
}

void add_headroom(Document& document, const Sized& sized) {
  Document::Table table{{"the worse runs"}};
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
  using Role = Alternative::Role;
  if (sized.alternatives.empty()) return;
  const bool monthly = !sized.alternatives.front().condition.empty();
  const double own = sized.result.metrics.or_unknown("cost.monthly.at_least").interval.value_or(Interval{}).value;
  const auto cost_of = [&](const Alternative& other) {
    if (!monthly || sized.cost.monthly || !other.cost.interval)
      return other.design.text.empty() ? "" : other.cost.text();
    return own > 0 ? "at least " + other.cost.text() : "unknown";
  };
  Document::Table table{{"alternative", "design", monthly ? "a month" : "a run", ""}};
  Document::List reasons;
  for (const Alternative& other : sized.alternatives) {
    const std::string name = monthly ? other.condition : Alternative::role_names[static_cast<size_t>(other.role)];
    if (other.role == Role::measured) {
      const double saving = own - other.cost.interval->value;
      reasons.items.push_back(
          fmt::format("Measure {}: if it is as assumed, a smaller design will do{}. To measure it, {}.", name,
                      saving >= 1 ? fmt::format(" and saves up to {} a month", money(saving)) : "", other.reason));
      continue;
    }
    table.rows.push_back({name,
                          other.design.text.substr(0, other.design.control_plane == sized.design.control_plane
                                                          ? other.design.text.find("; control plane")
                                                          : std::string::npos),
                          cost_of(other), other.passes ? "" : "FAILS"});
    if (!other.passes)
      reasons.items.push_back((other.role == Role::wait ? "For " + name : io::sentence_case(name)) + ": " +
                              other.reason);
  }
  reasons.items.emplace_back("These were tried on the hardest runs only. Run `size` with one's terms to confirm it.");
  document.add(table);
  document.add(reasons);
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
