#pragma once

#include <algorithm>
#include <functional>

namespace analysis {

// Where a growing number stops passing.
struct Edge {
  int passes = 0;  // the largest known to; 0 if none
  int fails = 0;   // the smallest known to; 0 if none
};

struct EdgeSearch {
  int start = 1;
  int step = 1;  // away from the start; it doubles until the edge is crossed
  int most = 1;
  double precision = 0;  // the gap that may be left, as a share of the edge
};

// Narrows what is `known`, for a test that passes up to some number from 1 to `most` and fails beyond it.
inline Edge find_edge(EdgeSearch search, const std::function<bool(int)>& passes, Edge known = {}) {
  const auto settled = [&] {
    if (known.fails == 0) return known.passes >= search.most;
    return known.fails - known.passes <= std::max(1.0, search.precision * known.passes);
  };
  for (int next = search.start; !settled(); search.step = std::min(2 * search.step, search.most)) {
    next = std::clamp(next, known.passes + 1, known.fails == 0 ? search.most : known.fails - 1);
    (passes(next) ? known.passes : known.fails) = next;
    const int middle = known.passes + (known.fails - known.passes) / 2;
    next = known.fails == 0    ? known.passes + search.step
           : known.passes == 0 ? std::max(known.fails - search.step, middle)
                               : middle;
  }
  return known;
}

}  // namespace analysis
