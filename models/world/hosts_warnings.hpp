#pragma once

#include "models/world/scenario.hpp"

namespace models {

// Things about plain servers and Slurm that are valid but probably not meant.
std::vector<std::string> hosts_warnings(const Scenario& scenario);

}  // namespace models
