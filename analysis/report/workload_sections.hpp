#pragma once

#include "analysis/report/document.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

// A section for each Deployment, batch pool and pipeline. The charts show the first replication.
void add_workloads(Document& document, const Result& result, bool charts);

// The few metrics to take away from them.
struct WorkloadFigure {
  std::string label;
  std::string metric;
};
std::vector<WorkloadFigure> workload_figures(const Result& result);

}  // namespace analysis
