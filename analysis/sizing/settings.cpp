#include <fmt/format.h>

#include "analysis/sizing/size.hpp"
#include "io/embedded.hpp"

namespace analysis {
namespace {

using models::Path;

const io::Node& native_names() {
  const std::string path = "configs/settings.yaml";
  static const io::Node root = io::parse_yaml(std::string(io::embedded_files().at(path)), path);
  return root;
}

bool matches(const std::string& pattern, const Path& path) {
  return std::ranges::equal(models::split_key(pattern), path, [](const std::string& wanted, const std::string& name) {
    return wanted == "*" || wanted == name;
  });
}

// The platform's own entry, or else the cluster's, or else that of its manager. Null if there is none.
io::Node entry_for(const Study& study, const Path& path) {
  const io::Node& scenario = study.parameters.resolved;
  for (const std::string& preset :
       {scenario["platform"]["preset"].text, scenario["cluster"]["preset"].text, scenario["cluster"]["manager"].text}) {
    for (const io::Node& entry : native_names()[preset].children) {
      if (matches(entry.key, path)) return entry;
    }
  }
  return {};
}

std::string text_of(const io::Node& value) { return value.is_null() ? "none" : io::to_flow_yaml(value); }

// A change that others replace, or that leaves the value as it was, is none.
std::vector<Path> changed_paths(const Study& before, const Study& after, const Overlay& design) {
  std::vector<Path> paths;
  for (const auto& [path, value] : design.changes) {
    if (text_of(before.parameters.value_at(path)) != text_of(after.parameters.value_at(path))) paths.push_back(path);
  }
  return paths;
}

// What stands for $value, $most, $cpu or $memory in a Helm value.
io::Node filled_in(const io::Node& value, const Study& after, const Path& path) {
  if (value.text == "$value") return after.parameters.value_at(path);
  if (value.text != "$cpu" && value.text != "$memory" && value.text != "$most") return value;
  const auto& all = after.scenario.autoscaling.placeholders;
  const models::PlaceholderConfig& placeholder = all[models::index_of(path[2], names_of(all))];
  int most = placeholder.count;
  for (const auto& change : placeholder.schedule) most = std::max(most, change.second);
  // A little under the whole node, so that it still fits if the real DaemonSets ask for more.
  constexpr double share = 0.95;
  const models::Resources& room = placeholder.spec.requests;
  return io::Node::scalar(value.text == "$most"  ? std::to_string(most)
                          : value.text == "$cpu" ? fmt::format("{:.0f}m", share * 1000 * room.cpu().value)
                                                 : fmt::format("{:.0f}Mi", share * room.memory().value / 0x1p20));
}

}  // namespace

std::vector<Setting> settings_between(const Study& before, const Study& after, const Overlay& design) {
  std::vector<Setting> settings;
  for (const Path& path : changed_paths(before, after, design)) {
    const io::Node entry = entry_for(after, path);
    settings.push_back({models::join_key(path), text_of(before.parameters.value_at(path)),
                        text_of(after.parameters.value_at(path)),
                        entry.is_map() ? "Helm: " + entry.children.front().key : entry.text});
  }
  return settings;
}

std::string helm_values_of(const Study& before, const Overlay& design) {
  const Study after = before.overlaid(design);
  models::Layer values;
  for (const Path& path : changed_paths(before, after, design)) {
    const io::Node entry = entry_for(after, path);
    if (after.parameters.value_at(path).is_null()) continue;
    for (const io::Node& value : entry.children)
      values.set(models::split_key(value.key), filled_in(value, after, path));
  }
  return values.root.is_null() ? "" : io::to_yaml(values.root);
}

}  // namespace analysis
