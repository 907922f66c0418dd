#include "parameters/parameter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/error.hpp"

namespace models {
namespace {

void expect_keys(const io::Node& node, const std::vector<std::string>& keys) {
  if (!node.is_map()) throw ValueError(fmt::format("needs a map with the keys {}", fmt::join(keys, ", ")));
  for (const io::Node& child : node.children) {
    if (std::ranges::count(keys, child.key) > 0) continue;
    throw ValueError(fmt::format("unknown key {}; {}", child.key, io::suggest(child.key, keys)));
  }
}

std::shared_ptr<const FitRange> read_fit(const io::Node& node) {
  expect_keys(node, {"recordings", "load"});
  auto fit = std::make_shared<FitRange>();
  for (const io::Node& recording : node["recordings"].children)
    fit->recordings.emplace_back(recording.key, recording.text);
  for (const io::Node& load : node["load"].children)
    fit->load.emplace_back(load.key, parse_value(load.text, Unit::number));
  return fit;
}

Provenance read_entry(const io::Node& node) {
  expect_keys(node, {"origin", "source", "low", "high", "draws"});
  const auto& names = origin_names();
  const auto origin = std::ranges::find(names, node["origin"].text);
  if (origin == names.end()) throw ValueError("origin: " + io::suggest(node["origin"].text, names));
  Provenance entry{static_cast<Origin>(origin - names.begin()), node["source"].text, node["low"].text,
                   node["high"].text};
  for (const io::Node& draw : node["draws"].children) {
    entry.draws.push_back(parse_value(draw.text, Unit::number));
    if (entry.draws.back() < 0 || entry.draws.back() > 1000) throw ValueError("draws are factors from 0 to 1000");
  }
  return entry;
}

}  // namespace

std::string Parameter::type() const {
  if (!choices.empty()) return fmt::format("{}", fmt::join(choices, ", "));
  switch (kind) {
    case Kind::value:
      return std::string(unit_name(*unit));
    case Kind::distribution:
      return fmt::format("{} or distribution", unit_name(*unit));
    case Kind::flag:
      return "true, false";
    case Kind::text:
      return "text";
    case Kind::list:
      return "list";
    case Kind::alternatives:
      return "one of the following";
    default:
      return "map";
  }
}

const Parameter* ParameterTable::find(std::string_view key) const {
  const auto found = std::ranges::find(rows, key, &Parameter::key);
  return found == rows.end() ? nullptr : &*found;
}

std::vector<std::pair<std::string, Provenance>> read_provenance(const Layer& layer, std::vector<std::string>& errors) {
  std::vector<std::pair<std::string, Provenance>> entries;
  const io::Node* node = &layer.root["fit"];
  try {
    const auto fit = node->is_null() ? nullptr : read_fit(*node);
    for (const io::Node& entry : layer.root["provenance"].children) {
      node = &entry;
      entries.emplace_back(entry.key, read_entry(entry));
      if (entries.back().second.origin == Origin::calibrated) entries.back().second.fit = fit;
    }
  } catch (const ValueError& error) {
    errors.push_back(fmt::format("{}: {}: {}", place_of(layer, *node), node->key, error.what()));
  }
  return entries;
}

std::string place_of(const Layer& layer, const io::Node& node, bool of_key) {
  const bool at_key = of_key && node.key_line != 0;
  if (node.line == 0) return layer.name;
  return fmt::format("{}:{}:{}", layer.name, at_key ? node.key_line : node.line,
                     at_key ? node.key_column : node.column);
}

}  // namespace models
