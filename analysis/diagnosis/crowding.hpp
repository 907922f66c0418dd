#pragma once

#include "analysis/diagnosis/bottleneck.hpp"

// Sessions that started, and then suffered from what they and their neighbours use. Each is a clause with no full stop.
namespace analysis {

std::string killed_for_memory(const models::Scenario& scenario, const Estimates& metrics);
std::string slowed_by_neighbours(const Estimates& metrics);

}  // namespace analysis
