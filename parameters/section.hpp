#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "parameters/parameter.hpp"

namespace models {

template <class T>
constexpr Unit unit_of = Unit::number;
template <>
inline constexpr Unit unit_of<int> = Unit::count;
template <>
inline constexpr Unit unit_of<sim::Duration> = Unit::seconds;
template <>
inline constexpr Unit unit_of<sim::Bytes> = Unit::bytes;
template <>
inline constexpr Unit unit_of<sim::Cores> = Unit::cores;
template <>
inline constexpr Unit unit_of<sim::Bandwidth> = Unit::bandwidth;

using Names = std::vector<std::string>;

template <class Named>
Names names_of(const std::vector<Named>& items) {
  Names names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

// One map of a scenario, seen through all its layers. A model declares its parameters by calling field() for each;
// that one function both loads a scenario and, run with no layers, describes the format.
// Nothing here throws: faults are gathered so that they can be reported together.
class Section {
 public:
  using Declare = std::function<void(Section&)>;

  // Throws io::InputError with every fault. Without a `draw`, every value is at its best estimate.
  static ParameterTable resolve(const Layers& layers, const Declare& declare, const Draw* draw = nullptr);
  static ParameterTable describe(const Declare& declare);

  // An int, a double or a quantity. Returns whether it now has a valid value.
  template <class T>
  bool field(const char* key, T& target, const Spec& spec) {
    const auto value = number(key, spec.rules.unit.value_or(unit_of<T>), spec, true);
    if (value) target = from_number<T>(*value);
    return value.has_value();
  }
  template <class T>
  bool field(const char* key, std::optional<T>& target, const Spec& spec) {
    const auto value = number(key, spec.rules.unit.value_or(unit_of<T>), spec, false);
    if (value) target = from_number<T>(*value);
    return value.has_value();
  }
  template <class T>
  bool field(const char* key, sim::Distribution<T>& target, const Spec& spec) {
    return shape(key, target.shape, unit_of<T>, spec);
  }
  bool field(const char* key, bool& target, const Spec& spec);
  bool field(const char* key, std::string& target, const Spec& spec);  // optional
  bool field(const char* key, Names& target, const Spec& spec);        // optional; one text is a list of one

  // One of fixed words, in the order of the enumeration.
  template <class Enum>
  void choice(const char* key, Enum& target, const Names& words, const Spec& spec) {
    target = static_cast<Enum>(pick(key, words, spec, true, true).value_or(0));
  }
  // The name of something that the scenario defines, as its index in `names`.
  std::optional<size_t> reference(const char* key, const Names& names, const Spec& spec, bool required = false) {
    return pick(key, names, spec, false, required);
  }
  std::vector<size_t> references(const char* key, const Names& names, const Spec& spec);

  // An optional value in a format of its own, replaced whole by a later layer. `parse` throws ValueError.
  bool custom(const std::string& key, Parameter::Kind kind, const Spec& spec,
              const std::function<void(const io::Node&)>& parse);
  // The path of a file, from the folder of the layer that names it, and what `read` makes of that file.
  template <class Read, class Content = std::invoke_result_t<Read, std::string>>
  std::shared_ptr<const Content> file(const char* key, const Spec& spec, Read read) {
    const auto shared = [&](const std::string& path) { return std::make_shared<const Content>(read(path)); };
    return std::static_pointer_cast<const Content>(read_once(key, spec, typeid(Content), shared));
  }
  // A map, or the path of a file whose text `read` turns into one. The resolved scenario holds the map.
  void table(const char* key, const Spec& spec,
             const std::function<io::Node(std::string_view, const std::string&)>& read,
             const std::function<void(const io::Node&)>& parse);

  void section(const std::string& key, const char* help, const Declare& declare);
  // A section of which exactly one key is given. A later layer replaces it whole.
  void alternatives(const char* key, const char* help, const Declare& declare);
  // A map keyed by name, in the order first written.
  template <class Named, class DeclareEntry>
  void collection(const char* key, const char* help, std::vector<Named>& items, DeclareEntry declare_entry) {
    named_sections(key, help, [&](Section& entry) {
      items.emplace_back().name = entry.name();
      declare_entry(entry, items.back());
    });
  }

  // A map with keys of the user's choosing, each of which `declare` must declare.
  void entries(const char* key, const char* help, const std::function<void(Section&, const std::string&)>& declare);

  const std::string& name() const { return path_.back(); }
  const Path& path() const { return path_; }
  bool describing() const;
  bool has(const std::string& key) const { return !child(key).sources_.empty(); }
  Names keys() const;
  Names keys(const char* key) const { return child(key).keys(); }
  // For a look at what is given further down, before it is declared.
  Section child(const std::string& key) const;
  // The text that a key is given, or an empty one.
  std::string peek(const std::string& key) const;
  // Drops `key` if a later layer gives `by`, as if that layer had deleted it.
  void supersede(const std::string& key, const std::string& by);
  // Whether everything so far was valid, so that a check across keys has real values to look at.
  bool sound() const;
  // Reports a fault in a key of this section, or with an empty key in the section itself.
  void reject(const std::string& key, const std::string& cause);

 private:
  struct Loader;
  struct Source {
    size_t layer;
    const io::Node* node;
  };

  template <class T>
  static T from_number(double value) {
    if constexpr (std::is_same_v<T, int>) {
      return value < 1e9 ? static_cast<int>(value) : 1'000'000'000;
    } else {
      return T{value};
    }
  }

  explicit Section(Loader& loader) : loader_(loader) {}
  std::string place() const;
  bool leaf(const std::string& key, Parameter row, const std::function<void(const io::Node&, double factor)>& parse);
  void open(const std::string& key, Parameter::Kind kind, const char* help, const Declare& declare);
  void named_sections(const char* key, const char* help, const Declare& declare);
  io::Node take_range(Parameter& row, const Section& at) const;
  void reject_unknown_keys();
  std::shared_ptr<const void> read_once(const char* key, const Spec& spec, std::type_index type,
                                        const std::function<std::shared_ptr<const void>(const std::string&)>& read);
  std::optional<double> number(const char* key, Unit unit, const Spec& spec, bool required);
  bool shape(const char* key, sim::Shape& target, Unit unit, const Spec& spec);
  std::optional<size_t> pick(const char* key, const Names& names, const Spec& spec, bool fixed, bool required);

  Loader& loader_;
  Path path_;
  std::vector<Source> sources_;  // the layers that give this key, last one strongest
  std::string inherited_place_;  // of the nearest enclosing key, for a key that is missing
  size_t errors_before_ = 0;
  Names declared_;
  Names superseded_;
};

// The scalars of a list, or the one scalar. Throws ValueError.
Names parse_names(const io::Node& node);
// The index of `name`. Throws ValueError with a suggestion.
size_t index_of(const std::string& name, const Names& names);

}  // namespace models
