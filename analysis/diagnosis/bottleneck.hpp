#pragma once

#include "analysis/study/estimate.hpp"

namespace analysis {

// The root of the chain that made users wait or fail.
struct Bottleneck {
  Cause kind = Cause::none;
  std::string subject;  // the pool, service, controller, group, workload or event, where there is one
  std::string sentence;
};

Bottleneck find_bottleneck(const models::Scenario& scenario, const Estimates& metrics);

}  // namespace analysis
