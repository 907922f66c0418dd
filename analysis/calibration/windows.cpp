#include "analysis/calibration/stages.hpp"

namespace analysis {

Signal simulated_signal(const std::vector<Replication>& runs, const std::string& series, sim::Time origin) {
  std::vector<Signal> each;
  for (const Replication& run : runs) {
    const std::vector<double>& values = run.timeline[series];
    auto& spans = each.emplace_back().spans;
    for (size_t i = 0; i < values.size(); ++i) {
      spans.push_back({i == 0 ? origin : spans.back().to, origin + sim::Time{run.timeline.times[i]}, values[i]});
    }
  }
  Signal mean = each.front();
  for (Signal::Span& span : mean.spans) {
    double sum = 0;
    for (const Signal& signal : each) sum += signal.mean(span.from, span.to).value_or(span.mean);
    span.mean = sum / static_cast<double>(each.size());
  }
  return mean;
}

std::optional<double> smoothed_mean(const Signal& signal, sim::Duration smoothing, sim::Time from, sim::Time to) {
  if (smoothing.value == 0) return signal.mean(from, to);
  constexpr int points = 6;
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    const sim::Time at = from + (to - from) * ((i + 0.5) / points);
    const auto mean = signal.mean(at - smoothing, at);
    if (!mean) return std::nullopt;
    sum += *mean;
  }
  return sum / points;
}

}  // namespace analysis
