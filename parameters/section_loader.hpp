#pragma once

#include "parameters/section.hpp"

namespace models {

// What all the sections of one loading share.
struct Section::Loader {
  const Layers* given = nullptr;
  std::vector<std::shared_ptr<const Layer>> layers;
  std::vector<std::vector<std::pair<std::string, Provenance>>> provenance;  // by layer
  const Draw* draw = nullptr;
  ParameterTable table;
  Layer resolved;
  std::vector<std::string> errors;

  Provenance provenance_of(size_t layer, const std::string& key) const {
    Provenance best{layers[layer]->origin};
    size_t longest = 0;
    for (const auto& [prefix, entry] : provenance[layer]) {
      const bool covers = key.starts_with(prefix) && (key.size() == prefix.size() || key[prefix.size()] == '.');
      if (!covers || prefix.size() <= longest) continue;
      best = entry;
      longest = prefix.size();
    }
    return best;
  }
};

// These throw ValueError.
const std::string& scalar(const io::Node& node);
void check_range(double value, const std::string& text, Unit unit, const Spec& spec);
double most_of(const Spec& spec, Unit unit);

}  // namespace models
