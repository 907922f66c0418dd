#pragma once

#include "analysis/run/result.hpp"

namespace analysis {

// Fills in what a result says of the scenario itself, such as its machines.
void add_facts(const Study& study, Result& result);

}  // namespace analysis
