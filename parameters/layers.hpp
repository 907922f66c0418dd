#pragma once

#include <map>
#include <memory>
#include <string>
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

  // All of them, with the presets that they choose in front.
  std::vector<std::shared_ptr<const Layer>> expanded() const;

  // Where a parsed side file such as a trace is kept, so that copies of these layers read it once.
  std::shared_ptr<const void>& cached(const std::string& path) const { return (*cache_)[path]; }

 private:
  using Cache = std::map<std::string, std::shared_ptr<const void>>;

  std::vector<std::shared_ptr<const Layer>> layers_;
  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
};

}  // namespace models
