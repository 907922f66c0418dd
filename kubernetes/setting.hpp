#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/document.hpp"
#include "sim/units.hpp"

namespace kubernetes {

// A quantity of zero or more, such as 800, 750m or 200Mi. Throws ValueError with the node's line.
double quantity_of(const io::Node& node);

struct InputFile {
  std::string path;   // for errors
  std::string shown;  // for place(), which ends up in output that may be shared
};

// A value in a manifest or in layered files, which merge as Helm's values and KubeSpawner's overrides do: maps key by
// key, anything else whole, and null removes. It points into the nodes and files that it was given. The typed readers
// give nothing for an absent or null value. For a malformed one they throw InputError, or ValueError without a file.
class Setting {
 public:
  Setting() = default;
  explicit Setting(const io::Node& node, const InputFile* file = nullptr) : sources_{{file, &node}} {}

  Setting operator[](std::string_view key) const;
  Setting over(Setting base) const;
  // This one if it is given, otherwise the other.
  Setting otherwise(const Setting& other) const { return given() ? *this : other; }

  bool given() const { return !node().is_null(); }
  bool removed() const { return !sources_.empty() && !given(); }
  bool filled() const { return !text().empty() || !items().empty(); }
  // Sorted, which is how Helm hands a map to a chart.
  std::vector<std::string> keys() const;
  // Of a list, or the values of a map.
  std::vector<Setting> items() const;
  const io::Node& node() const;  // in the last layer that has it
  const std::string& text() const { return node().text; }
  std::string place() const;

  std::optional<bool> flag() const;
  std::optional<double> number() const;
  std::optional<int> count() const;
  std::optional<sim::Cores> cores() const;             // rounded up to a millicore, as the scheduler does
  std::optional<sim::Bytes> kubernetes_bytes() const;  // 1G is 10^9
  std::optional<sim::Bytes> jupyterhub_bytes() const;  // 1G is 2^30

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  struct Source {
    const InputFile* file;
    const io::Node* node;
  };

  void push(Source source);
  const InputFile* file() const { return sources_.empty() ? nullptr : sources_.back().file; }

  std::vector<Source> sources_;
};

}  // namespace kubernetes
