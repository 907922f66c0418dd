#pragma once

#include "analysis/sizing/size.hpp"

// A design in the terms of the real system. The names come from configs/settings.yaml.
namespace analysis {

// The values that `design` changes in `before`.
std::vector<Setting> settings_of(const Study& before, const Overlay& design);
// The same, where `after` is already under the design.
std::vector<Setting> settings_between(const Study& before, const Study& after, const Overlay& design);
// Those that the platform's Helm chart holds, as a values file. Empty if there are none.
std::string helm_values_of(const Study& before, const Overlay& design);

}  // namespace analysis
