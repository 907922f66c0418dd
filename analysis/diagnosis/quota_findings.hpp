#pragma once

#include "analysis/diagnosis/bottleneck.hpp"

namespace analysis {

// The namespace quota that kept users out or waiting, if it is what harmed most of them.
std::optional<Bottleneck> find_quota_bottleneck(const models::Scenario& scenario, const Estimates& metrics);
// Groups that cannot start all their sessions, and sizes beyond those that the platform's vendor has verified.
std::vector<std::string> platform_warnings(const models::Scenario& scenario);

}  // namespace analysis
