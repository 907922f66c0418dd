#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace analysis {

// Of sorted values, on a straight line between neighbours. Values may be infinite.
double percentile(std::span<const double> sorted, double share);
double mean_of(std::span<const double> values);
double deviation_of(std::span<const double> values);  // of a sample; 0 for fewer than two
double student_quantile(double degrees_of_freedom, double probability);

struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};
// The fewest values whose lowest and highest enclose one more nine times in ten.
inline constexpr int fewest_for_a_range = 19;
// The mean, and two of the values between which one more falls nine times in ten, whatever their distribution: of n,
// the kth from each end, where k is (n + 1) / 20. With too few, the lowest and the highest.
Interval predict_next(std::span<const double> values);

struct Peak {
  double at;
  double share;
  double until = INFINITY;  // where the next begins
  std::string cause;        // the part of the wait that sets its users apart
};
// The modes of a kernel density estimate, earliest first. The values may pool several runs of `run_size` each; the
// smoothing suits one run, so that only peaks which a real test would show are found.
std::vector<Peak> find_peaks(std::span<const double> times, double run_size);

struct Histogram {
  double start = 0;
  double width = 1;
  std::vector<double> shares;
};
// At most about `bins` bins of a round width.
Histogram make_histogram(std::span<const double> sorted, int bins);

}  // namespace analysis
