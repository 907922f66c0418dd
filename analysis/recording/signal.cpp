#include <algorithm>

#include "analysis/recording/recording.hpp"

namespace analysis {

std::optional<double> Signal::mean(sim::Time from, sim::Time to) const {
  double area = 0;
  double known = 0;
  for (auto span = std::ranges::upper_bound(spans, from, {}, &Span::to); span != spans.end() && span->from < to;
       ++span) {
    const double overlap = (std::min(span->to, to) - std::max(span->from, from)).value;
    area += span->mean * overlap;
    known += overlap;
  }
  if (known <= 0 || known < 0.9 * (to - from).value) return std::nullopt;
  return area / known;
}

double Signal::peak() const { return empty() ? 0 : std::ranges::max(spans, {}, &Span::mean).mean; }

}  // namespace analysis
