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

std::string text_of(const io::Node& value) { return value.is_null() ? "none" : io::to_flow_yaml(value); }

std::string brief_text_of(const io::Node& value) {
  return value.children.size() > 4 ? fmt::format("{} entries", value.children.size()) : text_of(value);
}

// A change that others replace, or that leaves the value as it was, is none.
std::vector<Path> changed_paths(const Study& before, const Study& after, const Overlay& design) {
  std::vector<Path> paths;
  for (const auto& [path, value] : design.changes) {
    // These describe the warm-up to the simulator; the real system has no such settings.
    const bool described = path.back() == "lead" || path.back() == "initial" || path.back() == "schedule_resizes";
    if (!described && text_of(before.parameters.value_at(path)) != text_of(after.parameters.value_at(path)))
      paths.push_back(path);
  }
  return paths;
}

}  // namespace

std::string native_name(const Study& study, const Path& path) {
  const io::Node& scenario = study.parameters.resolved;
  for (const std::string& preset : {scenario["platform"]["preset"].text, scenario["cluster"]["preset"].text,
                                    "manager " + scenario["cluster"]["manager"].text}) {
    for (const io::Node& entry : native_names()[preset].children) {
      if (matches(entry.key, path)) return entry.text;
    }
  }
  return "";
}

std::vector<Setting> settings_between(const Study& before, const Study& after, const Overlay& design) {
  std::vector<Setting> settings;
  for (const Path& path : changed_paths(before, after, design)) {
    settings.push_back({models::join_key(path), text_of(before.parameters.value_at(path)),
                        brief_text_of(after.parameters.value_at(path)), native_name(after, path)});
  }
  return settings;
}

}  // namespace analysis
