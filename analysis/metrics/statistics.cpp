#include "analysis/metrics/statistics.hpp"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/students_t.hpp>

namespace analysis {
namespace {

constexpr size_t grid_size = 1024;

std::vector<double> density_on_grid(std::span<const double> values, double start, double step, double bandwidth) {
  std::vector<double> counts(grid_size);
  for (const double value : values)
    ++counts[std::min(static_cast<size_t>(std::lround((value - start) / step)), grid_size - 1)];
  std::vector<double> kernel;
  for (size_t i = 0; i < grid_size && static_cast<double>(i) * step < 5 * bandwidth; ++i) {
    kernel.push_back(std::exp(-0.5 * std::pow(static_cast<double>(i) * step / bandwidth, 2)));
  }
  std::vector<double> density(grid_size);
  for (size_t from = 0; from < grid_size; ++from) {
    const size_t end = counts[from] == 0 ? 0 : std::min(from + kernel.size(), grid_size);
    for (size_t to = from - std::min(from, kernel.size() - 1); to < end; ++to) {
      density[to] += counts[from] * kernel[to > from ? to - from : from - to];
    }
  }
  return density;
}

}  // namespace

double percentile(std::span<const double> sorted, double share) {
  const double rank = share * static_cast<double>(sorted.size() - 1);
  const double below = sorted[static_cast<size_t>(rank)];
  const double above = sorted[static_cast<size_t>(std::ceil(rank))];
  return std::isinf(above) ? above : std::lerp(below, above, rank - std::floor(rank));
}

double mean_of(std::span<const double> values) {
  // Summing differences keeps the mean of equal values exactly that value.
  const double first = std::isfinite(values.front()) ? values.front() : 0;
  double sum = 0;
  for (const double value : values) sum += value - first;
  return first + sum / static_cast<double>(values.size());
}

double deviation_of(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

double student_quantile(double degrees_of_freedom, double probability) {
  return boost::math::quantile(boost::math::students_t(degrees_of_freedom), probability);
}

Interval predict_next(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const size_t outside = std::max<size_t>((sorted.size() + 1) / 20, 1) - 1;
  return {mean_of(values), sorted[outside], sorted[sorted.size() - 1 - outside]};
}

std::vector<Peak> find_peaks(std::span<const double> times, double run_size) {
  constexpr double deepest_shoulder = 0.6;  // a valley above this part of the lower peak does not divide the two
  constexpr double least_share = 0.03;
  if (times.empty()) return {};
  // On logarithms, so that a narrow peak of quick starts is not smoothed away beside a wide one of slow starts.
  std::vector<double> sorted(times.size());
  std::ranges::transform(times, sorted.begin(), [](double time) { return std::log1p(time); });
  // Silverman's rule, but never so fine that the jitter within one poll's answers shows as peaks.
  const double spread = std::min(deviation_of(sorted), (percentile(sorted, 0.75) - percentile(sorted, 0.25)) / 1.34);
  const double range = sorted.back() - sorted.front();
  const double bandwidth = std::max({0.9 * spread * std::pow(std::max(run_size, 1.0), -0.2), 0.01, range / 400});
  const double start = sorted.front() - 3 * bandwidth;
  const double step = (range + 6 * bandwidth) / (grid_size - 1);
  const std::vector<double> density = density_on_grid(sorted, start, step, bandwidth);

  const auto share_below = [&](size_t cell) {
    const auto end = std::ranges::lower_bound(sorted, start + step * static_cast<double>(cell));
    return static_cast<double>(end - sorted.begin()) / static_cast<double>(sorted.size());
  };
  std::vector<size_t> tops;
  std::vector<size_t> valleys;  // before each top
  for (size_t cell = 1; cell + 1 < grid_size; ++cell) {
    if (density[cell] <= density[cell - 1] || density[cell] < density[cell + 1]) continue;
    const double* lowest = tops.empty() ? density.data() : std::min_element(&density[tops.back()], &density[cell]);
    if (tops.empty() || *lowest < deepest_shoulder * std::min(density[cell], density[tops.back()])) {
      tops.push_back(cell);
      valleys.push_back(lowest - density.data());
    } else if (density[cell] > density[tops.back()]) {
      tops.back() = cell;
    }
  }
  valleys.push_back(grid_size);
  std::vector<Peak> peaks;
  for (size_t i = 0; i < tops.size(); ++i) {
    const double share = share_below(valleys[i + 1]) - share_below(valleys[i]);
    const auto time_at = [&](size_t cell) { return std::expm1(start + step * static_cast<double>(cell)); };
    if (share >= least_share)
      peaks.push_back({std::clamp(time_at(tops[i]), times.front(), times.back()), share, time_at(valleys[i + 1])});
  }
  return peaks;
}

Histogram make_histogram(std::span<const double> sorted, int bins) {
  if (sorted.empty()) return {};
  const double wanted = (sorted.back() - sorted.front()) / bins;
  Histogram histogram;
  for (const double width :
       {0.1, 0.2, 0.5, 1., 2., 5., 10., 15., 20., 30., 60., 120., 300., 600., 1800., 3600., 7200., 86400.}) {
    histogram.width = width;
    if (width >= wanted) break;
  }
  histogram.start = std::floor(sorted.front() / histogram.width) * histogram.width;
  const auto bin_of = [&](double value) {
    return static_cast<size_t>(std::max(value - histogram.start, 0.0) / histogram.width);
  };
  histogram.shares.resize(bin_of(sorted.back()) + 1);
  for (const double value : sorted) ++histogram.shares[bin_of(value)];
  for (double& share : histogram.shares) share /= static_cast<double>(sorted.size());
  return histogram;
}

}  // namespace analysis
