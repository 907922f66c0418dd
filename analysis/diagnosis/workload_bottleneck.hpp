#pragma once

#include "analysis/diagnosis/bottleneck.hpp"

namespace analysis {

// What harmed Deployments, batch pools and pipelines: the kind of the first that suffered, and a sentence for each.
Bottleneck find_workload_bottleneck(const models::Scenario& scenario, const Estimates& metrics);

}  // namespace analysis
