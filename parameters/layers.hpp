#pragma once

#include <map>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

#include "io/document.hpp"

namespace models {

enum class Origin { user, imported, calibrated, documented, assumed };
const std::vector<std::string>& origin_names();
inline const std::string& name_of(Origin origin) { return origin_names()[static_cast<size_t>(origin)]; }

using Path = std::vector<std::string>;
// Splits at dots; `\.` is a dot within a name. After `objectives.` the rest is one name.
Path split_key(std::string_view key);
std::string join_key(const Path& path);
// A null node if there is none.
const io::Node& node_at(const io::Node& root, const Path& path);

// One file, preset or set of --set values.
struct Layer {
  std::string name;    // as errors show it
  std::string folder;  // where its relative paths start
  io::Node root;
  Origin origin = Origin::user;  // of the values that its `provenance` does not cover

  void set(const Path& path, io::Node value);
};

// A scenario before it is resolved: layers that merge as in Helm, the last one winning. Cheap to copy.
class Layers {
 public:
  // A path, or the name of an embedded example.
  static Layers open(const std::string& scenario);
  static std::vector<std::string> examples();
  static std::vector<std::string> presets(const std::string& section);

  void add(Layer layer);
  void add_file(const std::string& path);
  // Each is KEY=VALUE, with the value in YAML. Together they make one layer.
  void add_assignments(const std::vector<std::string>& assignments);
  [[nodiscard]] Layers with(const std::vector<std::string>& assignments) const;

  // Whether one of them, presets apart, has a value there.
  bool gives(const Path& path) const;
  // As if none of them had mentioned these keys, so that a preset's value applies again.
  void forget(const std::vector<Path>& paths);

  // The presets that they choose, in the order in which they apply.
  std::vector<std::shared_ptr<const Layer>> chosen_presets() const;
  // All of them, with those presets in front.
  std::vector<std::shared_ptr<const Layer>> expanded() const;

  // Where a side file such as a trace is kept once it is parsed as `type`, so that copies of these layers read it once.
  std::shared_ptr<const void>& cached(const std::string& path, std::type_index type) const {
    return (*cache_)[{path, type}];
  }

 private:
  using Cache = std::map<std::pair<std::string, std::type_index>, std::shared_ptr<const void>>;

  std::vector<std::shared_ptr<const Layer>> layers_;
  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
};

}  // namespace models
