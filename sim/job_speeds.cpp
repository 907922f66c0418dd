// Processor sharing on c cores has a product form. Beside n jobs, a background of b cores has m jobs of its own with
// a probability in proportion to b^m/m! * W(n+m), where W(k) is the product of max(1, j/c) for j up to k. Call the sum
// of these terms G(n). A job's mean speed is G(n-1)/G(n). The cores in use and those idle add up to c, which gives
//
//     (c - b) G(n) = n G(n-1) + I(n),
//
// where I(n) is the sum of the terms times the cores idle in each. It has few terms, and in them W is 1.
#include "sim/job_speeds.hpp"

#include <cmath>

namespace sim {
namespace {

double idle_weight(double spare_cores, double background) {
  double sum = 0;
  double term = 1;
  for (int others = 0; others < spare_cores && term > sum * 1e-12 / spare_cores; ++others) {
    sum += term * (spare_cores - others);
    term *= background / (others + 1);
  }
  return sum;
}

}  // namespace

void JobSpeeds::set_background(double cores) {
  constexpr double share_kept_for_jobs = 0.02;
  const double left = std::max(cores_ - cores, cores_ * share_kept_for_jobs);
  if (left == left_) return;
  left_ = left;
  uneven_ = left < cores_ ? static_cast<std::size_t>(std::ceil(cores_)) - 1 : 0;
  known_.clear();
}

void JobSpeeds::extend(std::size_t jobs) {
  const double background = cores_ - left_;
  if (known_.empty()) weight_ = idle_weight(cores_, background) / left_;
  while (known_.size() < jobs) {
    const auto count = static_cast<double>(known_.size() + 1);
    const double fewer = weight_;
    weight_ = (count * fewer + idle_weight(cores_ - count, background)) / left_;
    // The weights overflow beyond 700 cores of background, which by then hardly varies; fmin passes over the NaN.
    known_.push_back(std::fmin(fewer / weight_, std::min(1.0, left_ / count)));
  }
}

}  // namespace sim
