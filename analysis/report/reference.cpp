#include "analysis/report/reference.hpp"

#include <fmt/format.h>

#include "io/error.hpp"

namespace analysis {
namespace {

using models::Parameter;

// NAME, in the format's keys, stands for any name.
std::vector<const Parameter*> rows_under(const models::ParameterTable& table, const std::string& key) {
  const models::Path wanted = key.empty() ? models::Path{} : models::split_key(key);
  std::vector<const Parameter*> rows;
  models::Names keys;
  for (const Parameter& row : table.rows) {
    keys.push_back(row.key);
    const auto same = [](const std::string& given, const std::string& own) { return own == given || own == "NAME"; };
    if (row.path.size() >= wanted.size() && std::equal(wanted.begin(), wanted.end(), row.path.begin(), same))
      rows.push_back(&row);
  }
  if (rows.empty()) throw io::InputError(fmt::format("{}: no such key; {}", key, io::suggest(key, keys)));
  return rows;
}

std::string range_of(const Parameter& row) {
  const models::Spec& spec = row.spec;
  std::string text;
  if (spec.rules.positive) text += ", above 0";
  if (spec.rules.least > 0) text += ", at least " + write_value(spec.rules.least, *row.unit);
  if (spec.rules.most > 0) text += ", at most " + write_value(spec.rules.most, *row.unit);
  if (spec.rules.unlimited) text += row.unit == models::Unit::seconds ? ", or never" : ", or unlimited";
  return text;
}

std::string default_of(const Parameter& row) {
  if (row.spec.fallback == nullptr) return row.required ? "required" : "";
  const models::Doubt& doubt = row.spec.rules.doubt;
  return fmt::format(
      "{} ({}{})", row.spec.fallback, row.spec.source != nullptr ? row.spec.source : "assumed",
      doubt.basis == nullptr ? "" : fmt::format("; may be {} to {} times this", doubt.least, doubt.most));
}

}  // namespace

Document explain_format(const std::string& key) {
  Document document{key.empty() ? "Parameters" : ""};
  if (key.empty()) {
    document.paragraph(
        "Every key of a scenario. A default is followed by its source, and presets replace many of them: "
        "spawncast explain SCENARIO shows the values in force. Written by spawncast explain --format markdown.");
  }
  const models::ParameterTable format = Study::format();
  Document::Table table{{"key", "type", "default", "meaning"}};
  const auto flush = [&] {
    if (!table.rows.empty()) document.add(table);
    table.rows.clear();
  };
  for (const Parameter* row : rows_under(format, key)) {
    if (row->path.size() == 1 && !row->is_leaf()) {
      flush();
      document.heading(row->key);
      document.paragraph(row->spec.help);
    } else if (*row->spec.help != '\0') {
      table.rows.push_back({row->key, row->type() + range_of(*row), default_of(*row),
                            fmt::format("{}{}", row->spec.help, row->spec.rules.fit ? " Can be calibrated." : "")});
    }
  }
  flush();
  return document;
}

Document explain_values(const Study& study, const std::string& key) {
  Document document;
  Document::Table table{{"key", "value", "origin", "from"}};
  const auto rows = rows_under(study.parameters, key);
  for (const Parameter* row : rows) {
    if (!row->is_leaf() || (row->value.is_null() && rows.size() > 1)) continue;
    const models::Provenance& from = row->provenance;
    std::string value = row->value.is_null() ? "not set" : io::to_flow_yaml(row->value);
    if (value.size() > 60 && rows.size() > 1) value = value.substr(0, value.rfind(' ', 57)) + " ...";
    std::string source = from.source.empty() ? row->place : from.source;
    if (!from.low.empty()) source += fmt::format("; 90% interval {} to {}", from.low, from.high);
    if (const auto& range = row->range) {
      source +=
          fmt::format("; may be {} to {}{}", write_value(range->low, *row->unit), write_value(range->high, *row->unit),
                      range->basis.empty() ? "" : " (" + range->basis + ')');
    }
    table.rows.push_back({row->key, value, row->value.is_null() ? "" : name_of(from.origin), source});
  }
  document.add(table);
  if (rows.size() == 1) document.paragraph(rows.front()->spec.help);
  return document;
}

Document explain_metrics() {
  models::Scenario scenario;
  scenario.cluster.control_plane.count = 1;
  scenario.cluster.pools.emplace_back().name = "NAME";
  scenario.platform.services.services.emplace_back().name = "NAME";
  scenario.platform.controllers.emplace_back().name = "NAME";
  scenario.groups.assign(2, {.name = "NAME"});
  scenario.groups.back().quota.pods = 1;
  scenario.platform.culler.suspends = true;
  scenario.events.emplace_back().name = "NAME";
  scenario.subscriptions.push_back({.name = "NAME", .pools = {0}});
  scenario.workloads.deployments.emplace_back().replicas.key = "deployments.NAME";
  scenario.workloads.batch.emplace_back().workers.key = "batch.NAME";
  scenario.workloads.pipelines.emplace_back().name = "NAME";
  Document document{"Metrics"};
  document.paragraph(
      "The same names serve in results, objectives, sweeps and comparisons. Written by spawncast explain metrics "
      "--format markdown.");
  Document::Table table{{"metric", "unit", "meaning"}};
  for (const Metric& metric : metric_catalogue(scenario)) {
    if (metric.name.starts_with("controllers.statefulset")) continue;
    // Neighbours that mean the same share a row.
    if (!table.rows.empty() && table.rows.back()[2] == metric.help) {
      if (table.rows.back()[0] != metric.name)
        table.rows.back()[0] += ", " + metric.name.substr(metric.name.rfind('.'));
    } else {
      table.rows.push_back({metric.name, std::string(unit_name(metric.unit)), metric.help});
    }
  }
  document.add(table);
  document.paragraph("Kubernetes' own StatefulSet controller is controllers.statefulset.");
  return document;
}

Document explain_machines() {
  Document document{"Machines"};
  const std::vector<models::Machine> machines = models::all_machines();
  for (auto first = machines.begin(); first != machines.end();) {
    const auto last =
        std::find_if(first, machines.end(), [&](const auto& machine) { return machine.provider != first->provider; });
    document.heading(first->provider);
    document.paragraph(models::provider_facts(first->provider)["source"].text);
    document.paragraph(
        fmt::format("Regions: {}. The first is shown.", fmt::join(models::priced_regions(first->provider), ", ")));
    Document::Table table{{"type", "CPUs", "memory", "GPUs", "volumes", "price an hour", "spot", "1 year", "3 years"}};
    const auto price = [](std::optional<double> value) { return value ? fmt::format("${}", *value) : "unknown"; };
    for (; first != last; ++first) {
      table.rows.push_back(
          {first->type, fmt::format("{}", first->cpu.value), show_value(first->memory.value, models::Unit::bytes),
           first->gpus > 0 ? fmt::format("{} {}", first->gpus, first->gpu_model) : "",
           first->max_volumes ? std::to_string(*first->max_volumes) : "", price(first->prices.on_demand),
           price(first->prices.spot), price(first->prices.one_year), price(first->prices.three_years)});
    }
    document.add(table);
  }
  return document;
}

Document explain_examples() {
  Document document;
  Document::Table table{{"example", "what it is"}};
  for (const std::string& name : models::Layers::examples()) {
    table.rows.push_back({name, models::Layers::open(name).expanded().back()->root["description"].text});
  }
  document.add(table);
  return document;
}

}  // namespace analysis
