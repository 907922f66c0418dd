#include "parameters/parameter.hpp"

#include <algorithm>
#include <filesystem>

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
  expect_keys(node, {"origin", "source", "low", "high", "draws", "fit"});
  const auto& names = origin_names();
  const auto origin = std::ranges::find(names, node["origin"].text);
  if (origin == names.end()) throw ValueError("origin: " + io::suggest(node["origin"].text, names));
  Provenance entry{static_cast<Origin>(origin - names.begin()), node["source"].text, node["low"].text,
                   node["high"].text};
  for (const io::Node& draw : node["draws"].children) {
    entry.draws.push_back(parse_value(draw.text, Unit::number));
    if (entry.draws.back() < 0 || entry.draws.back() > 1000) throw ValueError("draws are factors from 0 to 1000");
  }
  if (!node["fit"].is_null()) entry.fit = read_fit(node["fit"]);
  return entry;
}

io::Node fit_node(const FitRange& fit) {
  io::Node node = io::Node::map();
  for (const auto& [name, fingerprint] : fit.recordings)
    node.entry("recordings").set(name, io::Node::scalar(fingerprint));
  for (const auto& [metric, most] : fit.load) node.entry("load").set(metric, io::Node::scalar(fmt::to_string(most)));
  return node;
}

io::Node entry_node(const Parameter& row) {
  const Provenance& from = row.provenance;
  io::Node node;
  for (const auto& [key, text] :
       {std::pair{"origin", name_of(from.origin)}, {"source", from.source}, {"low", from.low}, {"high", from.high}}) {
    if (!text.empty()) node.set(key, io::Node::scalar(text));
  }
  // A setting that is given as a distribution makes its own draws.
  if (from.draws.empty() || (row.kind == Parameter::Kind::value && row.value.is_map())) return node;
  io::Node& draws = node.set("draws", io::Node::list());
  for (const double draw : from.draws) draws.children.push_back(io::Node::scalar(fmt::to_string(draw)));
  return node;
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

const Parameter& ParameterTable::at(const Path& path) const {
  const auto found = std::ranges::find(rows, path, &Parameter::path);
  if (found == rows.end()) throw std::logic_error("there is no key " + join_key(path));
  return *found;
}

io::Node ParameterTable::standalone() const {
  Layer file{.root = resolved};
  for (const Parameter& row : rows) {
    if (row.value.is_null()) continue;
    if (!row.file.empty()) file.set(row.path, io::Node::scalar(std::filesystem::absolute(row.file)));
    io::Node entry = entry_node(row);
    if (row.provenance.fit) entry.set("fit", fit_node(*row.provenance.fit));
    if (row.provenance.origin != Origin::user || entry.children.size() > 1) file.set({"provenance", row.key}, entry);
  }
  return std::move(file.root);
}

std::vector<std::pair<std::string, Provenance>> read_provenance(const Layer& layer, std::vector<std::string>& errors) {
  std::vector<std::pair<std::string, Provenance>> entries;
  const io::Node* node = &layer.root["fit"];
  try {
    const auto fit = node->is_null() ? nullptr : read_fit(*node);
    for (const io::Node& entry : layer.root["provenance"].children) {
      node = &entry;
      entries.emplace_back(entry.key, read_entry(entry));
      Provenance& read = entries.back().second;
      if (read.origin == Origin::calibrated && !read.fit) read.fit = fit;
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
