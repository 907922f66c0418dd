#pragma once

#include "analysis/sizing/judge.hpp"

namespace analysis {

// One count in a design, of which more costs more and does no harm.
struct Dimension {
  std::function<int&(Design&)> at;
  int least = 0;
  double precision = 0;            // what may be left unsaved, as a share of the count
  const Window* window = nullptr;  // if it helps only those who come then
};

// Dimensions that do not stand in for each other, so that one run can try them all.
using Batch = std::vector<Dimension>;

// The most expensive first.
std::vector<Batch> dimensions_of(const Space& space, size_t pool, const PoolDesign& design);

using Screen = std::function<Outcome(const Design&)>;

// Lowers each count of a design that passes as far as it still does. With a `guess`, the search starts there in small
// steps; a guess that `is_floor` is also the least that is tried.
Design lower(Design safe, Batch batch, const Screen& screen, const Design* guess = nullptr, bool is_floor = false);

}  // namespace analysis
