#include "analysis/study/study.hpp"

#include <fmt/core.h>

namespace analysis {
namespace {

void declare(models::Section& root, Study& study) {
  declare(root, study.scenario);
  study.metrics = metric_catalogue(study.scenario);
  declare_objectives(root, study.objectives, study.metrics);
  root.section("sizing", "What `size` may choose among, and how sure it must be.",
               [&](models::Section& section) { declare(section, study.sizing, study.scenario); });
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

Study Study::load(std::string name, const models::Layers& layers, std::optional<size_t> draw) {
  Study study{std::move(name), layers};
  study.parameters = models::Section::resolve(layers, [&](models::Section& root) { declare(root, study); }, draw);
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
