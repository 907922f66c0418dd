#include "analysis/shards/identity.hpp"

#include <fmt/format.h>

#include "analysis/experiments/sweep.hpp"
#include "analysis/saved/stored.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

std::string difference(const std::string& name, const std::string& is, const std::string& expected) {
  constexpr size_t longest_shown = 120;
  if (std::max(is.size(), expected.size()) > longest_shown) return name + " differs";
  return fmt::format("{} is {}, not {}", name, is.empty() ? "absent" : is, expected.empty() ? "absent" : expected);
}

}  // namespace

SweepIdentity SweepIdentity::of(const SweepResult& outline, const std::vector<std::string>& overlays,
                                const std::vector<std::string>& assignments,
                                const std::map<std::string, std::string>& files) {
  std::vector<std::string> axes;
  axes.reserve(outline.axes.size());
  for (const Axis& axis : outline.axes) axes.push_back(fmt::format("{}={}", axis.key, fmt::join(axis.values, ",")));
  SweepIdentity identity{{{"the scenario", outline.name},
                          {"-f", io::shell_words(overlays)},
                          {"--set", io::shell_words(assignments)},
                          {"--vary", io::shell_words(axes)},
                          {"--metrics", fmt::format("{}", fmt::join(outline.shown, ","))},
                          {"--seed", std::to_string(outline.seed)},
                          {"--replications", std::to_string(outline.replications)}}};
  for (const auto& [path, bytes] : files) identity.files[path] = fingerprint(bytes);
  return identity;
}

std::string SweepIdentity::digest() const {
  std::vector<std::string> words;
  std::map<std::string, std::string> all = settings;
  if (!build.empty()) all[build_key] = build;
  for (const auto* part : {&std::as_const(all), &files}) {
    for (const auto& [name, value] : *part) words.insert(words.end(), {name, value});
  }
  return fingerprint(io::shell_words(words));
}

std::string SweepIdentity::differences_from(const SweepIdentity& expected) const {
  std::vector<std::string> found;
  for (const auto& [name, value] : settings) {
    const auto other = expected.settings.find(name);
    if (other != expected.settings.end() && other->second != value)
      found.push_back(difference(name, value, other->second));
  }
  for (const auto& [path, print] : files) {
    const auto other = expected.files.find(path);
    if (other != expected.files.end() && other->second != print) found.push_back(path + " has other contents");
  }
  return found.empty() ? "it read other files" : fmt::format("{}", fmt::join(found, "; "));
}

}  // namespace analysis
