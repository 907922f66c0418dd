#pragma once

#include "parameters/section.hpp"

namespace models {

// What all the sections of one loading share.
struct Section::Loader {
  const Layers* given = nullptr;
  std::vector<std::shared_ptr<const Layer>> layers;
  std::vector<std::vector<std::pair<std::string, Provenance>>> provenance;  // by layer
  std::optional<size_t> draw;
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

}  // namespace models
