// How a Section finds its keys through the layers, and the keys that hold further sections.
#include "parameters/section.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/error.hpp"
#include "parameters/section_loader.hpp"

namespace models {
namespace {

using Kind = Parameter::Kind;

constexpr size_t most_errors = 100;

// A resolved scenario still names its presets, which would bring back whatever was deleted from them.
void mask_deleted(const io::Node& preset, io::Node& resolved, const Path& parent, const ParameterTable& table) {
  for (const io::Node& given : preset.children) {
    if (given.is_null())  // this preset deletes it itself
      std::erase_if(resolved.children, [&](const io::Node& own) { return own.key == given.key && own.is_null(); });
    if (given.is_null() || (parent.empty() && (given.key == "provenance" || given.key == "fit"))) continue;
    io::Node& own = resolved.entry(given.key);
    if (!own.is_map()) continue;
    Path path = parent;
    path.push_back(given.key);
    const Kind kind = table.at(path).kind;
    if (kind == Kind::section || kind == Kind::collection) mask_deleted(given, own, path, table);
  }
}

}  // namespace

ParameterTable Section::resolve(const Layers& layers, const Declare& declare, const Draw* draw) {
  Loader loader{.given = &layers, .layers = layers.expanded(), .draw = draw};
  Section root(loader);
  for (const auto& layer : loader.layers) {
    if (layer->root.is_map()) root.sources_.push_back({loader.provenance.size(), &layer->root});
    loader.provenance.push_back(read_provenance(*layer, loader.errors));
  }
  root.declared_ = {"provenance", "fit"};
  const auto first_given = std::ranges::find(loader.layers, Origin::user, &Layer::origin);
  root.inherited_place_ = first_given == loader.layers.end() ? "scenario" : (*first_given)->name + ":1:1";
  declare(root);
  root.reject_unknown_keys();
  if (!loader.errors.empty()) throw io::InputError(fmt::format("{}", fmt::join(loader.errors, "\n")));
  loader.table.resolved = std::move(loader.resolved.root);
  for (const auto& preset : layers.chosen_presets())
    mask_deleted(preset->root, loader.table.resolved, {}, loader.table);
  return std::move(loader.table);
}

ParameterTable Section::describe(const Declare& declare) {
  Loader loader;
  Section root(loader);
  declare(root);
  return std::move(loader.table);
}

bool Section::describing() const { return loader_.given == nullptr; }
bool Section::sound() const { return !describing() && loader_.errors.size() == errors_before_; }

Section Section::child(const std::string& key) const {
  Section result(loader_);
  result.path_ = path_;
  result.path_.push_back(key);
  result.inherited_place_ = place();
  result.errors_before_ = loader_.errors.size();
  if (std::ranges::count(superseded_, key) > 0) return result;
  for (const Source& source : sources_) {
    const io::Node* node = source.node->find(key);
    if (node == nullptr) continue;
    if (node->is_null()) {
      // `cluster:` with its lines commented out must not take the preset away with it.
      if (!path_.empty() || (key != "cluster" && key != "platform")) result.sources_.clear();
    } else {
      result.sources_.push_back({source.layer, node});
    }
  }
  return result;
}

// Where the user first wrote this section, which is where a missing key belongs.
std::string Section::place() const {
  for (const Source& source : path_.empty() ? std::vector<Source>{} : sources_) {
    const Layer& layer = *loader_.layers[source.layer];
    if (layer.origin != Origin::assumed) return place_of(layer, *source.node, true);
  }
  return inherited_place_;
}

Names Section::keys() const {
  Names names;
  std::map<std::string_view, bool> given;
  for (const Source& source : sources_) {
    if (!source.node->is_map()) continue;
    for (const io::Node& node : source.node->children) {
      if (given.insert_or_assign(node.key, !node.is_null()).second) names.push_back(node.key);
    }
  }
  std::erase_if(names, [&](const std::string& name) { return !given.at(name); });
  return names;
}

void Section::supersede(const std::string& key, const std::string& by) {
  if (has(key) && has(by) && child(by).sources_.back().layer > child(key).sources_.back().layer)
    superseded_.push_back(key);
}

void Section::reject(const std::string& key, const std::string& cause) {
  const Section at = key.empty() ? *this : child(key);
  std::string where = at.place();
  if (!key.empty() && !at.sources_.empty()) {
    where = place_of(*loader_.layers[at.sources_.back().layer], *at.sources_.back().node);
  }
  loader_.errors.push_back(fmt::format("{}: {}: {}", where, join_key(at.path_), cause));
}

void Section::reject_unknown_keys() {
  for (const Source& source : sources_) {
    for (const io::Node& node : source.node->children) {
      if (loader_.errors.size() >= most_errors) return;
      if (!source.node->is_map() || std::ranges::count(declared_, node.key) > 0) continue;
      loader_.errors.push_back(fmt::format("{}: {}: unknown key; {}",
                                           place_of(*loader_.layers[source.layer], node, true),
                                           join_key(child(node.key).path_), io::suggest(node.key, declared_)));
    }
  }
}

void Section::open(const std::string& key, Kind kind, const char* help, const Declare& declare) {
  Section inner = child(key);
  declared_.push_back(key);
  loader_.table.rows.push_back({.path = inner.path_, .key = join_key(inner.path_), .kind = kind, .spec = {help}});
  if (kind == Kind::alternatives && inner.sources_.size() > 1) inner.sources_ = {inner.sources_.back()};
  for (const Source& source : inner.sources_) {
    if (source.node->is_map()) continue;
    loader_.errors.push_back(fmt::format("{}: {}: needs a map of keys, not a {}. {}",
                                         place_of(*loader_.layers[source.layer], *source.node), join_key(inner.path_),
                                         source.node->is_list() ? "list" : "single value", help));
    return;
  }
  if (!inner.sources_.empty())
    loader_.resolved.set(inner.path_, io::Node::map());  // even an empty one can mean something
  declare(inner);
  inner.reject_unknown_keys();
}

void Section::section(const std::string& key, const char* help, const Declare& declare) {
  open(key, Kind::section, help, declare);
}

void Section::alternatives(const char* key, const char* help, const Declare& declare) {
  open(key, Kind::alternatives, help, [&](Section& inner) {
    declare(inner);
    if (inner.keys().size() != 1)
      inner.reject("", fmt::format("give exactly one of {}", fmt::join(inner.declared_, ", ")));
  });
}

void Section::entries(const char* key, const char* help,
                      const std::function<void(Section&, const std::string&)>& declare) {
  constexpr size_t most_entries = 200;
  open(key, Kind::collection, help, [&](Section& map) {
    for (const Source& source : map.sources_) {
      for (const io::Node& node : source.node->children) map.declared_.push_back(node.key);
    }
    if (map.declared_.size() > most_entries * map.sources_.size())
      return map.reject("", fmt::format("has more than the limit of {} entries; merge some", most_entries));
    for (const std::string& name : describing() ? Names{"NAME"} : map.keys()) declare(map, name);
  });
}

void Section::named_sections(const char* key, const char* help, const Declare& declare) {
  entries(key, help, [&](Section& map, const std::string& name) {
    const size_t errors = loader_.errors.size();
    const Section entry = map.child(name);
    map.section(name, "", declare);
    // A misspelt name in --set makes a new, incomplete entry.
    if (describing() || errors == loader_.errors.size() || entry.sources_.front().node->line != 0) return;
    Names others = map.keys();
    std::erase(others, name);
    if (!others.empty()) map.reject(name, "is a new entry; to change an existing one, " + io::suggest(name, others));
  });
}

}  // namespace models
