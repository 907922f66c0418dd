#include "parameters/layers.hpp"

#include <algorithm>
#include <filesystem>
#include <span>

#include <fmt/format.h>

#include "io/embedded.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace models {
namespace {

using LayerList = std::vector<std::shared_ptr<const Layer>>;

std::vector<std::string> embedded_names(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& [path, text] : io::embedded_files()) {
    const std::filesystem::path file(path);
    if (file.parent_path() == "configs/" + folder && file.extension() == ".yaml") names.push_back(file.stem());
  }
  return names;
}

Layer embedded_layer(const std::string& name, Origin origin) {
  const std::string path = "configs/" + name + ".yaml";
  static std::map<std::string, io::Node> parsed;  // a fit serves a cluster's preset and a platform's
  io::Node& root = parsed[path];
  if (root.is_null()) root = io::parse_yaml(std::string(io::embedded_files().at(path)), path);
  return {path, "", root, origin};
}

// A preset comes after those that it `extends`, and before its `fits`, of which it takes only its own section.
void add_preset(LayerList& list, const std::string& section, const std::string& name) {
  Layer layer = embedded_layer(section + "s/" + name, Origin::assumed);
  const io::Node fits = layer.root["fits"];
  for (const io::Node& base : layer.root["extends"].children) add_preset(list, section, base.text);
  std::erase_if(layer.root.children, [](const io::Node& top) { return top.key == "extends" || top.key == "fits"; });
  list.push_back(std::make_shared<const Layer>(std::move(layer)));
  for (const io::Node& file : fits.children) {
    Layer fit = embedded_layer("fits/" + file.text, Origin::assumed);
    std::erase_if(fit.root.children, [&](const io::Node& top) {
      return top.key != section && top.key != "provenance" && top.key != "fit";
    });
    list.push_back(std::make_shared<const Layer>(std::move(fit)));
  }
}

const LayerList& preset_layers(const std::string& section, const std::string& name) {
  static std::map<std::string, LayerList> parsed;
  LayerList& list = parsed[section + "/" + name];
  if (list.empty()) add_preset(list, section, name);
  return list;
}

// Upstream's defaults are far from what Azure's machines do, and nearly all of them run AKS.
bool has_azure_machines(const LayerList& layers) {
  return std::ranges::any_of(layers, [](const auto& layer) {
    return std::ranges::any_of(layer->root["cluster"]["pools"].children,
                               [](const io::Node& pool) { return pool["type"].text.starts_with("Standard_"); });
  });
}

void forget_places(io::Node& node) {
  node.line = node.key_line = 0;
  for (io::Node& child : node.children) forget_places(child);
}

// With any map that this leaves empty.
void erase(io::Node& map, std::span<const std::string> path) {
  const auto found = std::ranges::find(map.children, path.front(), &io::Node::key);
  if (!map.is_map() || found == map.children.end()) return;
  const bool had_keys = !found->children.empty();
  if (path.size() > 1) erase(*found, path.subspan(1));
  if (path.size() == 1 || (had_keys && found->children.empty())) map.children.erase(found);
}

}  // namespace

const std::vector<std::string>& origin_names() {
  static const std::vector<std::string> names{"user", "imported", "calibrated", "documented", "assumed"};
  return names;
}

Path split_key(std::string_view key) {
  Path path(1);
  for (size_t i = 0; i < key.size(); ++i) {
    if (key.substr(i).starts_with("\\.")) {
      path.back() += key[++i];
    } else if (key[i] == '.' && (path.size() != 2 || path[0] != "objectives")) {
      path.emplace_back();
    } else {
      path.back() += key[i];
    }
  }
  return path;
}

std::string join_key(const Path& path) {
  std::string key;
  for (const std::string& name : path) {
    if (!key.empty()) key += '.';
    for (const char c : name) key += c == '.' && path[0] != "objectives" ? "\\." : std::string(1, c);
  }
  return key;
}

const io::Node& node_at(const io::Node& root, const Path& path) {
  const io::Node* node = &root;
  for (const std::string& name : path) node = &(*node)[name];
  return *node;
}

void Layer::set(const Path& path, io::Node value) {
  io::Node* parent = &root;
  for (size_t i = 0; i + 1 < path.size(); ++i) parent = &parent->entry(path[i]);
  parent->set(path.back(), std::move(value));
}

Layers Layers::open(const std::string& scenario) {
  Layers layers;
  const auto names = examples();
  std::error_code ignored;
  const bool on_disk = std::filesystem::exists(scenario, ignored);
  if (std::ranges::count(names, scenario) > 0 && (!on_disk || std::filesystem::is_directory(scenario, ignored))) {
    layers.add(embedded_layer("examples/" + scenario, Origin::user));
  } else if (on_disk || scenario.find_first_of("./") != std::string::npos) {
    layers.add_file(scenario);
  } else {
    throw io::InputError(fmt::format("{}: no such file or example; {}", scenario, io::suggest(scenario, names)));
  }
  return layers;
}

std::vector<std::string> Layers::examples() { return embedded_names("examples"); }
std::vector<std::string> Layers::presets(const std::string& section) { return embedded_names(section + "s"); }

void Layers::add(Layer layer) { layers_.push_back(std::make_shared<const Layer>(std::move(layer))); }

void Layers::add_file(const std::string& path) {
  constexpr size_t largest_scenario = size_t{4} << 20;
  const std::string text = io::read_file(path);
  if (text.size() > largest_scenario) {
    throw io::InputError(
        path + ": larger than the limit of 4 MiB for a scenario; for kubectl's output use `spawncast import`");
  }
  io::Node root = io::parse_yaml(text, path);
  if (!root.is_map() && !root.is_null()) {
    throw io::InputError(fmt::format("{}:{}:{}: a scenario is a map with keys such as platform, cluster and users",
                                     path, root.line, root.column));
  }
  add({path, std::filesystem::path(path).parent_path(), std::move(root)});
}

void Layers::add_assignments(const std::vector<std::string>& assignments) {
  Layer layer{.name = "--set"};
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    const Path path = split_key(io::trim(std::string_view(assignment).substr(0, equals)));
    const std::string text(equals == std::string::npos ? "" : io::trim(assignment.substr(equals + 1)));
    constexpr size_t deepest_key = 100;
    if (text.empty() || path.size() > deepest_key || std::ranges::any_of(path, &std::string::empty)) {
      throw io::InputError(fmt::format("--set {}: write KEY=VALUE, or KEY=null to remove a key", assignment));
    }
    // To YAML, the `>` of an objective would start a block of text.
    io::Node value = text.starts_with('>') ? io::Node::scalar(text) : io::parse_yaml(text, "--set " + join_key(path));
    forget_places(value);
    layer.set(path, std::move(value));
  }
  if (!assignments.empty()) add(std::move(layer));
}

Layers Layers::with(const std::vector<std::string>& assignments) const {
  Layers copy = *this;
  copy.add_assignments(assignments);
  return copy;
}

bool Layers::gives(const Path& path) const {
  return std::ranges::any_of(layers_, [&](const auto& layer) { return !node_at(layer->root, path).is_null(); });
}

void Layers::forget(const std::vector<Path>& paths) {
  for (auto& shared : layers_) {
    Layer layer = *shared;
    for (const Path& path : paths) erase(layer.root, path);
    shared = std::make_shared<const Layer>(std::move(layer));
  }
}

LayerList Layers::chosen_presets() const {
  LayerList all;
  std::vector<std::string> chosen_names;
  for (const auto& [section, fallback] : {std::pair{"cluster", "kubernetes"}, {"platform", "custom"}}) {
    std::string name = section == std::string("cluster") && has_azure_machines(layers_) ? "aks" : fallback;
    for (const auto& layer : layers_) {
      if (const io::Node* chosen = layer->root[section].find("preset"))
        name = chosen->is_null() ? fallback : chosen->text;
    }
    if (std::ranges::count(presets(section), name) == 0) name = fallback;  // the loader reports it, with its place
    const LayerList& preset = preset_layers(section, name);
    all.insert(all.end(), preset.begin(), preset.end());
    chosen_names.push_back(name);
  }
  // What a platform does differently on one kind of cluster is in configs/platforms/PLATFORM/CLUSTER.yaml.
  const std::string pair = chosen_names[1] + '/' + chosen_names[0];
  if (io::embedded_files().contains("configs/platforms/" + pair + ".yaml")) {
    const LayerList& preset = preset_layers("platform", pair);
    all.insert(all.end(), preset.begin(), preset.end());
  }
  return all;
}

LayerList Layers::expanded() const {
  LayerList all = chosen_presets();
  all.insert(all.end(), layers_.begin(), layers_.end());
  return all;
}

}  // namespace models
