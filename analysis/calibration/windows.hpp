#pragma once

#include "analysis/recording/recording.hpp"
#include "analysis/study/replication.hpp"

namespace analysis {

// A timeline series, averaged over runs, as a recording would hold it.
Signal simulated_signal(const std::vector<Replication>& runs, const std::string& series, sim::Time origin);
// What a signal smoothed over `smoothing` would show on average in the window.
std::optional<double> smoothed_mean(const Signal& signal, sim::Duration smoothing, sim::Time from, sim::Time to);

// Calls visit(from, to, mean) for consecutive windows that span two samples or more, where the mean is known.
template <class Visitor>
void for_each_window(const Signal& signal, sim::Duration shortest, Visitor visit) {
  if (signal.empty()) return;
  const Signal::Span& middle = signal.spans[signal.spans.size() / 2];
  const sim::Duration width = std::max(shortest, std::min((middle.to - middle.from) * 2, sim::minutes(10)));
  for (sim::Time from = signal.spans.front().from; from + width <= signal.spans.back().to; from += width) {
    if (const auto mean = signal.mean(from, from + width)) visit(from, from + width, *mean);
  }
}

}  // namespace analysis
