#include "models/load/surge.hpp"

#include <algorithm>

namespace models {

LoadFactor::LoadFactor(const std::vector<Surge>& surges, const Calendar& calendar) {
  std::vector<std::vector<sim::Time>> starts;
  starts.reserve(surges.size());
  for (const Surge& surge : surges) {
    for (const sim::Time start : starts.emplace_back(surge.at.dates(calendar.week_time, {}, calendar.until))) {
      changes_.push_back(start);
      if (surge.length.is_finite()) changes_.push_back(start + surge.length);
    }
  }
  std::ranges::sort(changes_, {}, &sim::Time::value);
  for (const sim::Time change : changes_) {
    double& factor = factors_.emplace_back(1);
    for (size_t i = 0; i < surges.size(); ++i) {
      const auto next = std::ranges::upper_bound(starts[i], change.value, {}, &sim::Time::value);
      if (next != starts[i].begin() && change < next[-1] + surges[i].length) factor *= surges[i].times;
    }
  }
}

double LoadFactor::at(sim::Time time) const {
  const auto next = std::ranges::upper_bound(changes_, time.value, {}, &sim::Time::value);
  return next == changes_.begin() ? 1 : factors_[next - changes_.begin() - 1];
}

double greatest_factor(const std::vector<Surge>& surges) {
  double factor = 1;
  for (const Surge& surge : surges) factor *= std::max(surge.times, 1.0);
  return factor;
}

}  // namespace models
