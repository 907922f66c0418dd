// The keys of a Section that hold values.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>

#include <fmt/format.h>

#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "parameters/section_loader.hpp"

namespace models {
namespace {

using Kind = Parameter::Kind;

// A period or a timeout is one number in a real system, so a distribution says that it is not known. It becomes its
// mean, with draws that replications take in turn; golden-ratio steps spread any few of them over the whole range.
io::Node as_uncertain_setting(Parameter& row) {
  const sim::Shape shape = parse_shape(row.value, Unit::seconds);
  const double start = sim::Seed(sim::key_of(row.key)).stream().uniform();
  row.provenance.draws.clear();
  for (int i = 0; i < 100 && shape.mean() > 0; ++i) {
    row.provenance.draws.push_back(shape.quantile(std::fmod(start + i * std::numbers::phi, 1.0)) / shape.mean());
  }
  return io::Node::scalar(write_value(shape.mean(), Unit::seconds));
}

}  // namespace

Names parse_names(const io::Node& node) {
  if (node.is_map()) throw ValueError("needs a list such as [a, b], not a map");
  if (node.is_scalar()) return {node.text};
  Names names;
  for (const io::Node& item : node.children) names.push_back(scalar(item));
  return names;
}

size_t index_of(const std::string& name, const Names& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw ValueError(fmt::format("{} is unknown; {}", name, io::suggest(name, names)));
  return found - names.begin();
}

bool Section::leaf(const std::string& key, Parameter row, const std::function<void(const io::Node&, double)>& parse) {
  const Section at = child(key);
  declared_.push_back(key);
  row.path = at.path_;
  row.key = join_key(row.path);
  row.required = row.required && row.spec.fallback == nullptr;
  if (!at.sources_.empty()) {
    const Source& source = at.sources_.back();
    row.value = *source.node;
    row.place = place_of(*loader_.layers[source.layer], *source.node);
    row.provenance = loader_.provenance_of(source.layer, row.key);
  } else if (const char* fallback = row.spec.fallback) {
    const bool collection = fallback[0] == '{' || fallback[0] == '[';
    row.value = collection ? io::parse_yaml(fallback, row.key) : io::Node::scalar(fallback);
    row.place = "default";
    row.provenance = {row.spec.source != nullptr ? Origin::documented : Origin::assumed,
                      row.spec.source != nullptr ? row.spec.source : ""};
  } else if (row.required) {
    reject(key, fmt::format("is missing. {}", row.spec.help));
  }
  bool valid = !row.value.is_null();
  if (valid) {
    const auto& draws = row.provenance.draws;
    try {
      const io::Node whole = row.may_have_range ? take_range(row, at) : row.value;
      const bool unsure = row.kind == Kind::value && row.unit == Unit::seconds && row.value.is_map();
      const io::Node value = unsure ? as_uncertain_setting(row) : row.value;
      double factor = 1;
      if (const Draw* draw = loader_.draw) {
        if (!draws.empty() && draw->index) factor = draws[*draw->index % draws.size()];
        if (draw->factors.contains(row.key)) factor = draw->factors.at(row.key);
      }
      parse(value, factor);
      loader_.resolved.set(row.path, whole);
    } catch (const ValueError& error) {
      reject(key, error.what());
      valid = false;
    }
  }
  loader_.table.rows.push_back(std::move(row));
  return valid;
}

std::optional<double> Section::number(const char* key, Unit unit, const Spec& spec, bool required) {
  std::optional<double> result;
  leaf(key, {.kind = Kind::value, .unit = unit, .spec = spec, .required = required, .may_have_range = true},
       [&](const io::Node& node, double factor) {
         const std::string& text = scalar(node);
         if (spec.rules.unlimited && (text == "never" || text == "unlimited")) {
           result = INFINITY;
           return;
         }
         const double value = parse_value(text, unit);
         check_range(value, text, unit, spec);
         result = std::clamp(value * factor, spec.rules.least, most_of(spec, unit));
       });
  return result;
}

bool Section::shape(const char* key, sim::Shape& target, Unit unit, const Spec& spec) {
  return leaf(key, {.kind = Kind::distribution, .unit = unit, .spec = spec, .required = true, .may_have_range = true},
              [&](const io::Node& node, double factor) {
                const sim::Shape shape = parse_shape(node, unit);
                check_range(shape.mean(), node.is_scalar() ? node.text : "its mean", unit, spec);
                target = shape.times(factor);
              });
}

bool Section::custom(const std::string& key, Kind kind, const Spec& spec,
                     const std::function<void(const io::Node&)>& parse) {
  return leaf(key, {.kind = kind, .unit = spec.rules.unit, .spec = spec}, [&](const io::Node& node, double /*factor*/) {
    if (kind == Kind::text || kind == Kind::flag) scalar(node);
    if (kind == Kind::table && !node.is_map()) throw ValueError(fmt::format("needs a map. {}", spec.help));
    parse(node);
  });
}

std::string Section::peek(const std::string& key) const {
  const Section at = child(key);
  return at.sources_.empty() ? "" : at.sources_.back().node->text;
}

bool Section::field(const char* key, bool& target, const Spec& spec) {
  return custom(key, Kind::flag, spec, [&](const io::Node& node) {
    const auto value = io::to_flag(node.text);
    if (!value) throw ValueError(fmt::format("{} is neither true nor false", node.text));
    target = *value;
  });
}

bool Section::field(const char* key, std::string& target, const Spec& spec) {
  return custom(key, Kind::text, spec, [&](const io::Node& node) { target = node.text; });
}

bool Section::field(const char* key, Names& target, const Spec& spec) {
  return custom(key, Kind::list, spec, [&](const io::Node& node) { target = parse_names(node); });
}

std::optional<size_t> Section::pick(const char* key, const Names& names, const Spec& spec, bool fixed, bool required) {
  std::optional<size_t> index;
  leaf(key, {.kind = Kind::text, .spec = spec, .required = required, .choices = fixed ? names : Names{}},
       [&](const io::Node& node, double /*factor*/) { index = index_of(scalar(node), names); });
  return index;
}

std::vector<size_t> Section::references(const char* key, const Names& names, const Spec& spec) {
  std::vector<size_t> indices;
  custom(key, Kind::list, spec, [&](const io::Node& node) {
    for (const std::string& name : parse_names(node)) indices.push_back(index_of(name, names));
  });
  return indices;
}

std::shared_ptr<const void> Section::read_once(
    const char* key, const Spec& spec, std::type_index type,
    const std::function<std::shared_ptr<const void>(const std::string&)>& read) {
  std::shared_ptr<const void> content;
  std::string path;
  custom(key, Kind::text, spec, [&](const io::Node& node) {
    const std::filesystem::path folder = loader_.layers[child(key).sources_.back().layer]->folder;
    path = folder / node.text;
    auto& cached = loader_.given->cached(path, type);
    try {
      if (!cached) cached = read(path);
    } catch (const io::InputError& error) {
      throw ValueError(error.what());
    }
    content = cached;
  });
  loader_.table.rows.back().file = path;
  return content;
}

void Section::table(const char* key, const Spec& spec,
                    const std::function<io::Node(std::string_view, const std::string&)>& read,
                    const std::function<void(const io::Node&)>& parse) {
  const Section at = child(key);
  if (at.sources_.empty() || !at.sources_.back().node->is_scalar()) {
    custom(key, Kind::table, spec, parse);
    return;
  }
  const auto loaded = file(key, spec, [](const std::string& path) { return std::pair(io::read_file(path), path); });
  if (!loaded) return;
  try {
    const io::Node map = read(loaded->first, loaded->second);
    parse(map);
    loader_.table.rows.back().kind = Kind::table;
    loader_.table.rows.back().value = map;
    loader_.table.rows.back().file.clear();
    loader_.resolved.set(at.path_, map);
  } catch (const io::InputError& error) {
    reject(key, error.what());
  } catch (const ValueError& error) {
    reject(key, fmt::format("{}: {}", loaded->second, error.what()));
  }
}

}  // namespace models
