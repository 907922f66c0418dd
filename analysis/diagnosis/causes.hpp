#pragma once

#include "analysis/diagnosis/bottleneck.hpp"

namespace analysis {

// As results give it, such as node_boot.
const char* name_of(Cause cause);
// Throws models::ValueError.
Cause cause_named(const std::string& name);

// A change that moves a bottleneck out of the way.
struct Relief {
  Overlay overlay;  // empty if no setting would
  std::string text;
};
// Gives what ran out `factor` times its capacity.
Relief relieve(const Study& study, const Bottleneck& cause, double factor);

}  // namespace analysis
