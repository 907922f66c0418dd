#include <span>

#include <fmt/format.h>

#include "analysis/report/sections.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;

const Estimate& peak_of(const Result& result, const MachineFacts& pool) {
  return result.metrics.pool(pool.name)["nodes.peak"];
}

std::string shape_of(const MachineFacts& machine) {
  return models::show_machine(machine.cpu, machine.memory, machine.gpus);
}

struct Line {
  const char* label;
  const char* metric;
};

constexpr Line bill_items[] = {{"machines", "machines"},
                               {"machines with GPUs", "gpu_machines"},
                               {"control-plane and infra machines", "control_plane"},
                               {"boot disks", "boot_disks"},
                               {"users' homes", "homes"},
                               {"load balancers", "load_balancers"},
                               {"cluster fee", "cluster_fee"},
                               {"subscriptions", "subscriptions"}};
constexpr Line bill_causes[] = {{"notebooks and workloads at work", "working"},
                                {"idle notebooks and empty room", "idle"},
                                {"warming up: booting, placeholders, raised minimums", "warm_up"},
                                {"fixed: the platform, control plane, homes, fees", "fixed"}};

// Leaves out what costs nothing.
void add_line(Document::Table& table, std::string label, const Estimate& amount) {
  if (!amount.interval || amount.interval->high >= 0.005)
    table.rows.push_back({std::move(label), amount.text(), amount.interval ? amount.range_text() : ""});
}

Document::Table lines_of(const char* title, const Result& result, std::span<const Line> lines) {
  Document::Table table{{title, "a month", "90% of runs"}};
  for (const Line& line : lines)
    add_line(table, line.label, result.metrics[std::string("cost.monthly.") + line.metric]);
  return table;
}

void add_splits(Document& document, const Result& result) {
  const Estimates& metrics = result.metrics;
  document.add(lines_of("by cause", result, bill_causes));
  Document::Table pools{{"by pool", "a month", "90% of runs"}};
  for (const MachineFacts& pool : result.pools) add_line(pools, pool.name, metrics.pool(pool.name)["cost.monthly"]);
  add_line(pools, "outside the pools", metrics["cost.monthly.outside_pools"]);
  if (result.pools.size() > 1) document.add(pools);
  Document::Table groups{{"by group and course", "a month", "90% of runs"}};
  for (const CohortResult& group : result.cohorts) {
    if (group.kind != Cohort::Kind::group) continue;
    add_line(groups, group.name, group.metrics["cost.monthly"]);
    for (const CohortResult& course : result.cohorts) {
      if (course.kind == Cohort::Kind::course && course.name.starts_with(group.name + ", course "))
        add_line(groups, "of which" + course.name.substr(group.name.size() + 1), course.metrics["cost.monthly"]);
    }
  }
  if (groups.rows.size() < 2) return;
  add_line(groups, "shared by all", metrics["cost.monthly.shared"]);
  document.add(groups);
}

// What there is to buy or to sign, besides the month.
std::vector<std::string> purchases(const Result& result) {
  std::vector<std::string> lines;
  std::vector<MachineFacts> owned;
  std::ranges::copy_if(result.pools, std::back_inserter(owned), [](const MachineFacts& pool) { return pool.owned; });
  if (!owned.empty() && result.control_plane.type.empty()) owned.push_back(result.control_plane);
  if (!owned.empty() && result.infra && result.infra->type.empty()) owned.push_back(*result.infra);
  MachineFacts all{};
  for (const MachineFacts& machines : owned) {
    all.max += machines.max;
    all.cpu += machines.max * machines.cpu;
    all.memory += machines.max * machines.memory;
    all.gpus += machines.max * machines.gpus;
  }
  if (all.max > 0)
    lines.push_back(
        fmt::format("Your own hardware: {}, with {} in all.", io::counted(all.max, "server"), shape_of(all)));
  for (const std::string& name : result.subscriptions) {
    if (const auto count = result.metrics["subscriptions." + name + ".count"].interval)
      lines.push_back(fmt::format("Subscriptions to {}: {:.0f} at the peak.", name, std::ceil(count->high)));
  }
  for (const MachineFacts& pool : result.pools) {
    const Estimates::Part own = result.metrics.pool(pool.name);
    const auto nodes = own["worth_committing"].interval;
    if (!nodes || nodes->low < 1) continue;
    lines.push_back(fmt::format(
        "In pool {}, {} worth committing to for {}, which is about {} a month less than on demand.", pool.name,
        nodes->low < 2 ? "1 node is" : fmt::format("{:.0f} nodes are", std::floor(nodes->low)),
        result.scenario["cost"]["term"].text == "1y" ? "one year" : "three years", own["commitment_saves"].text()));
  }
  return lines;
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

std::string monthly_text(const Estimates& metrics) {
  const Estimate& month = metrics.or_unknown("cost.monthly");
  const Estimate& least = metrics.or_unknown("cost.monthly.at_least");
  return !month.interval && least.interval && least.interval->value > 0 ? "at least " + least.text() : month.text();
}

std::string monthly_note(const Result& result) {
  const Estimate& month = result.metrics.or_unknown("cost.monthly");
  if (result.month.empty()) return "this result is from before there was a bill; run it again";
  if (!month.interval) return month.unknown_because;
  return month.range_text().empty() ? result.month
                                    : fmt::format("{} in 90% of runs, for {}", month.range_text(), result.month);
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
  if (const auto& infra = result.infra) {
    const std::string nodes = std::to_string(infra->max);
    table.rows.push_back({"infra nodes", infra->type, shape_of(*infra), nodes, nodes, nodes, "", money(infra->price)});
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

void add_cost(Document& document, const Result& result, bool in_full) {
  const Estimates& metrics = result.metrics;
  const Estimate& run = metrics["cost.total"];
  const std::string of_run =
      run.interval ? fmt::format("The simulated {} cost {}.", metrics["run.length"].text(), with_range(run)) : "";
  document.heading("The bill");
  if (!metrics.or_unknown("cost.monthly.at_least").interval) {
    return document.paragraph(run.interval ? of_run : fmt::format("It is unknown: {}.", run.unknown_because));
  }
  const Estimate& month = metrics["cost.monthly"];
  Document::Table items = lines_of("item", result, bill_items);
  items.rows.push_back({"total", monthly_text(metrics), month.interval ? month.range_text() : ""});
  if (metrics.value("cost.monthly.at_least") > 0) {
    document.add(items);
    document.paragraph(fmt::format("A month is 730 hours: {}.{}", result.month, of_run.empty() ? "" : ' ' + of_run));
  }
  if (!month.interval) document.paragraph(io::sentence_case(month.unknown_because) + '.', Tone::caution);
  if (metrics.value("cost.monthly.at_least") > 0) add_splits(document, result);
  Document::List notes{purchases(result)};
  if (in_full) {
    std::ranges::copy(price_sources(result), std::back_inserter(notes.items));
    notes.items.push_back(fmt::format(
        "Not included: traffic, NAT, the registry, logs, backups, support, tax, GCP's sustained-use discounts{}.",
        result.subscriptions.empty() ? ", and subscriptions" : ""));
  }
  if (!notes.items.empty()) document.add(notes);
}

}  // namespace analysis
