#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"

namespace analysis {

std::vector<Harm> find_harms(const Study& study, const std::vector<Replication>& runs) {
  std::vector<Harm> harms;
  for (size_t index = 0; index < study.metrics.size(); ++index) {
    const Metric& metric = study.metrics[index];
    if (metric.harm == nullptr) continue;
    std::vector<double> counts;
    for (const Replication& run : runs) {
      if (run.values[index] > 0) counts.push_back(*run.values[index]);
    }
    if (counts.empty()) continue;
    const double mean = mean_of(counts);
    harms.push_back({metric.name, fmt::format(fmt::runtime(metric.harm), mean < 1.5 ? "" : "s"), mean,
                     static_cast<int>(counts.size())});
  }
  return harms;
}

}  // namespace analysis
