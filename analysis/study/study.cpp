#include "analysis/study/study.hpp"

#include <fmt/core.h>

#include "analysis/diagnosis/quota_findings.hpp"
#include "models/world/hosts_warnings.hpp"

namespace analysis {
namespace {

void declare(models::Section& root, Study& study) {
  declare(root, study.scenario);
  study.metrics = metric_catalogue(study.scenario);
  declare_objectives(root, study.objectives, study.metrics);
  root.section("sizing", "What `size` may choose among, and how sure it must be.",
               [&](models::Section& section) { declare(section, study.sizing, study.scenario); });
}

// A trace laid over a scenario is meant to replace its head count.
bool arrival_is_later_than_count(const models::Layers& layers, const std::string& group) {
  bool later = false;
  for (const auto& layer : layers.expanded()) {
    const io::Node& given = layer->root["users"][group];
    later = given.find("count") == nullptr && (later || given.find("arrival") != nullptr);
  }
  return later;
}

}  // namespace

void Overlay::set(const models::Path& path, io::Node value) {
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

models::ParameterTable Study::format() {
  Study study;
  return models::Section::describe([&](models::Section& root) { declare(root, study); });
}

std::vector<std::string> Study::warnings() const {
  std::vector<std::string> warnings = models::hosts_warnings(scenario);
  std::ranges::move(platform_warnings(scenario), std::back_inserter(warnings));
  for (const models::GroupConfig& group : scenario.groups) {
    for (const std::string& caveat : group.arrival.caveats)
      warnings.push_back(fmt::format("users.{}: {}", group.name, caveat));
    if (group.count_ignored && !arrival_is_later_than_count(layers, group.name)) {
      warnings.push_back(
          fmt::format("users.{}.count is not used: the trace makes it {}. To scale a trace, set resample.", group.name,
                      group.count));
    }
    for (const models::ProfileConfig& profile : group.profiles) {
      bool fits = false;
      for (size_t i = 0; i < scenario.cluster.pools.size(); ++i) {
        const models::PoolConfig& pool = scenario.cluster.pools[i];
        fits |= profile.spec.allowed_pools[i] && pool.most > 0 && profile.spec.requests.fits_in(pool.room());
      }
      if (fits) continue;
      warnings.push_back(fmt::format(
          "No pool can ever hold a notebook of users.{}{}: it needs {} and {} with its sidecars, and a pool that its "
          "GPUs, selectors and tolerations allow.",
          group.name, group.profiles.size() > 1 ? ".profiles." + profile.name : "",
          show_value(profile.spec.requests.cpu().value, models::Unit::cores),
          show_value(profile.spec.requests.memory().value, models::Unit::bytes)));
    }
  }
  return warnings;
}

}  // namespace analysis
