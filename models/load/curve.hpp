#pragma once

#include "models/load/surge.hpp"
#include "parameters/section.hpp"

namespace models {

// A quantity over the run. Each value holds until the next.
struct Curve {
  struct Point {
    sim::Time from;
    double value;
  };
  std::vector<Point> points;  // in order

  bool empty() const { return points.empty(); }
  // Nothing before the first point.
  std::optional<double> at(sim::Time time) const;
  // The integral from the start of the run.
  double area(sim::Time until) const;
  Curve scaled(const LoadFactor& factor) const;
};
// As a table under `curve`, or a CSV file under `trace`.
void declare(Section& section, Curve& curve);

}  // namespace models
