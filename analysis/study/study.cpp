#include "analysis/study/study.hpp"

#include <set>

#include <fmt/core.h>

#include "io/error.hpp"

namespace analysis {
namespace {

// A fit of one part of a wait, or of the control plane's CPU, has absorbed the error of the defaults beside it.
void settle_what_is_calibrated(models::ParameterTable& table) {
  std::set<std::string_view> settled;
  for (const models::Parameter& row : table.rows) {
    if (row.provenance.origin == models::Origin::calibrated && row.spec.rules.bears_on != nullptr)
      settled.insert(row.spec.rules.bears_on);
  }
  models::Layer resolved{.root = std::move(table.resolved)};
  for (models::Parameter& row : table.rows) {
    const models::Spec::Rules& rules = row.spec.rules;
    const bool declared = row.range && rules.doubt.basis != nullptr && row.range->basis == rules.doubt.basis;
    if (!declared || rules.bears_on == nullptr || !settled.contains(rules.bears_on)) continue;
    row.range.reset();
    resolved.set(row.path, row.value);
  }
  table.resolved = std::move(resolved.root);
}

// A range of the user's own may contradict another value, as a request does that passes its limit.
void check_ends_of_ranges(const Study& study) {
  for (const models::Parameter& row : study.parameters.rows) {
    if (!row.range || row.spec.rules.doubt.basis != nullptr) continue;
    for (const double end : {0.0, 1.0}) {
      const models::Draw draw{std::nullopt, {{row.key, row.range->factor_at(end)}}};
      try {
        Study::load(study.name, study.layers, &draw);
      } catch (const io::InputError& error) {
        throw io::InputError(
            fmt::format("{}\n{}: {}: that is at one end of this range; narrow it", error.what(), row.place, row.key));
      }
    }
  }
}

void declare(models::Section& root, Study& study) {
  declare(root, study.scenario);
  study.metrics = metric_catalogue(study.scenario);
  study.cohorts = cohorts_of(study.scenario);
  declare_objectives(root, study.objectives, study.metrics, study.cohorts);
  root.section("sizing", "What `size` may choose among, and how sure it must be.",
               [&](models::Section& section) { declare(section, study.sizing, study.scenario); });
  std::optional<double>& runs = study.scenario.cluster.prices.runs_per_month;
  runs = models::either(runs, study.sizing.runs_per_month);
}

}  // namespace

void Overlay::set(const models::Path& path, io::Node value) {
  if (path.front() != "provenance" && Study::declaration_of(path) == nullptr)
    throw std::logic_error("there is no key " + models::join_key(path));
  std::erase_if(changes, [&](const auto& change) { return change.first == path; });
  changes.emplace_back(path, std::move(value));
}

void Overlay::add(const Overlay& other) {
  for (const auto& [path, value] : other.changes) set(path, value);
}

io::Node Overlay::root() const {
  models::Layer layer{.root = io::Node::map()};
  for (const auto& [path, value] : changes) layer.set(path, value);
  return std::move(layer.root);
}

Study Study::load(std::string name, const models::Layers& layers, const models::Draw* draw) {
  Study study{std::move(name), layers};
  study.parameters = models::Section::resolve(layers, [&](models::Section& root) { declare(root, study); }, draw);
  if (draw != nullptr) return study;
  settle_what_is_calibrated(study.parameters);
  check_ends_of_ranges(study);
  return study;
}

Study Study::overlaid(const Overlay& overlay) const {
  models::Layers more = layers;
  more.add({.name = name, .root = overlay.root()});
  return load(name, more);
}

const models::ParameterTable& Study::format() {
  static const models::ParameterTable table = models::Section::describe([](models::Section& root) {
    Study study;
    declare(root, study);
  });
  return table;
}

const models::Parameter* Study::declaration_of(const models::Path& path) {
  const auto same = [](const std::string& declared, const std::string& name) {
    return declared == name || declared == "NAME";
  };
  const auto found =
      std::ranges::find_if(format().rows, [&](const auto& row) { return std::ranges::equal(row.path, path, same); });
  return found == format().rows.end() ? nullptr : &*found;
}

size_t Study::metric_index(std::string_view metric) const {
  const auto found = std::ranges::find(metrics, metric, &Metric::name);
  if (found == metrics.end()) throw std::logic_error(fmt::format("there is no metric {}", metric));
  return found - metrics.begin();
}

}  // namespace analysis
