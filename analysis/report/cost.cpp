#include <fmt/format.h>

#include "analysis/cost/month.hpp"
#include "analysis/report/sections.hpp"

namespace analysis {
namespace {

using models::Unit;

constexpr double working_hours = 8;

const Estimate& peak_of(const Result& result, const MachineFacts& pool) {
  return result.metrics.pool(pool.name)["nodes.peak"];
}

std::string shape_of(const MachineFacts& machine) {
  return models::show_machine(machine.cpu, machine.memory, machine.gpus);
}

std::vector<std::string> price_sources(const Result& result) {
  std::vector<MachineFacts> machines = result.pools;
  if (result.control_plane.max > 0) machines.push_back(result.control_plane);
  std::vector<std::string> lines;
  for (const MachineFacts& machine : machines) {
    const auto same_source = [&](const MachineFacts& other) { return other.price_source == machine.price_source; };
    if (machine.price_source.empty() || &*std::ranges::find_if(machines, same_source) != &machine) continue;
    std::vector<std::string> names;
    for (const MachineFacts& other : machines) {
      if (same_source(other)) names.push_back(other.name);
    }
    lines.push_back(fmt::format("Source of prices ({}): {}", fmt::join(names, ", "), machine.price_source));
  }
  return lines;
}

}  // namespace

std::string money(std::optional<double> dollars) { return dollars ? show_value(*dollars, Unit::dollars) : "unknown"; }

std::string MonthlyCost::text() const {
  return money(low) == money(high) ? money(high) : fmt::format("{} to {}", money(low), money(high));
}

std::optional<MonthlyCost> monthly_cost(const Result& result) {
  const auto rates = rates_of(result);
  if (!rates) return std::nullopt;
  const Estimate& length = result.metrics["run.length"];
  const double hours = result.metrics.value("run.length") / 3600;
  if (covers_a_day(hours)) {
    const Interval cost = *result.metrics["cost.total"].interval;
    const double runs = runs_in_month(hours);
    return MonthlyCost{rates->month(runs, hours, cost.low), rates->month(runs, hours, cost.high),
                       fmt::format("if the simulated {} repeat all month", length.text())};
  }
  return MonthlyCost{rates->least * hours_in_month, rates->peak * hours_in_month,
                     rates->least == rates->peak ? "with these machines on all month"
                                                 : "from pools at their minimum to this peak held all month"};
}

void add_bill_of_materials(Document& document, const Result& result) {
  Document::Table table{{"role", "machine", "each", "min", "at the peak", "max", "seats a node", "price an hour"}};
  const MachineFacts& masters = result.control_plane;
  const std::string count = std::to_string(masters.max);
  if (masters.max > 0 && masters.type == "managed") {
    table.rows.push_back({masters.name, "managed", "size not published", "", "", "", "", "in the fee"});
  } else if (masters.max > 0) {
    table.rows.push_back(
        {masters.name, masters.type, shape_of(masters), count, count, count, "", money(masters.price)});
  }
  for (const MachineFacts& pool : result.pools) {
    const Estimate& peak = peak_of(result, pool);
    const std::string seats = result.metrics.pool(pool.name)["seats"].text();
    table.rows.push_back({"pool " + pool.name, pool.type, shape_of(pool), std::to_string(pool.min),
                          peak.range_text().empty() ? peak.text() : peak.range_text(), std::to_string(pool.max),
                          pool.seat_limit.empty() ? "" : fmt::format("{}, by {}", seats, pool.seat_limit),
                          money(pool.price)});
  }
  if (result.fee > 0) table.rows.push_back({"cluster fee", "", "", "", "", "", "", money(result.fee)});
  document.heading("Bill of materials");
  document.add(table);
}

void add_cost(Document& document, const Result& result) {
  document.heading("Cost");
  const Estimate& total = result.metrics["cost.total"];
  const auto rates = rates_of(result);
  if (!rates) return document.paragraph(fmt::format("It is unknown: {}.", total.unknown_because), Tone::caution);

  const int users = result.registered_users;
  Document::Table table{{"if", "a month", "for each user"}};
  const auto row = [&](const std::string& use, double low, double high) {
    table.rows.push_back(
        {use, MonthlyCost{low, high}.text(), users > 0 ? MonthlyCost{low / users, high / users}.text() : "-"});
  };
  const auto steady = [&](const char* use, double dollars) { row(use, dollars, dollars); };
  const std::string length = result.metrics["run.length"].text();
  const bool scaled = covers_a_day(result.metrics.value("run.length") / 3600);
  steady("every pool stays at its minimum", rates->least * hours_in_month);
  if (scaled) {
    row(fmt::format("the simulated {} repeat", length), monthly_cost(result)->low, monthly_cost(result)->high);
  } else if (rates->peak > rates->least) {
    steady("the peak is held for 8 hours on 22 working days, and the minimum otherwise",
           rates->month(working_days, working_hours, rates->peak * working_hours));
  }
  if (rates->peak > rates->least) steady("the peak is held all month", rates->peak * hours_in_month);
  if (rates->most > rates->peak) steady("every pool stays at its maximum", rates->most * hours_in_month);
  document.paragraph(fmt::format("The simulated {} cost {}. {}", length, total.text(),
                                 scaled
                                     ? "A month is 730 hours; holidays and exam weeks will differ."
                                     : "That is too short to show a month of 730 hours, so each row assumes a use."));
  document.add(table);
  Document::List notes{price_sources(result)};
  notes.items.emplace_back(
      "Not included: boot disks, home storage, traffic, load balancers, the registry, logs, licences, support, tax "
      "and discounts.");
  document.add(notes);
}

}  // namespace analysis
