#pragma once

#include "analysis/experiments/sweep.hpp"

namespace analysis {

// A whole sweep at once.
inline SweepResult sweep(const Study& study, const std::vector<Axis>& axes, const RunOptions& options,
                         const std::vector<std::string>& shown = {}) {
  const Sweep planned(study, axes, options, shown);
  std::vector<SweepPoint> points;
  planned.run(planned.dealt(0, 1), [&](SweepPoint point) { points.push_back(std::move(point)); });
  return assemble(planned.outline(), std::move(points));
}

}  // namespace analysis
