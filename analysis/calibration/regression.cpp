#include "analysis/calibration/regression.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "analysis/calibration/fit.hpp"

namespace analysis {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double prior_spread = 0.7;  // a prior is believed to within about a factor of three
constexpr double model_error = 0.05;  // CPU is not quite linear in load, however smooth a recording looks
constexpr size_t refits = 200;

// From the normal equations. With so few columns, trying every set of non-zero ones is exact and quick.
VectorXd solve(const MatrixXd& gram, const VectorXd& moment) {
  const Index size = moment.size();
  VectorXd best = VectorXd::Zero(size);
  double best_gain = 0;
  for (unsigned set = (1U << size) - 1; set > 0; --set) {
    MatrixXd kept = gram;
    VectorXd right = moment;
    for (Index i = 0; i < size; ++i) {
      if ((set >> i & 1U) != 0) continue;
      kept.row(i).setZero();
      kept.col(i).setZero();
      kept(i, i) = 1;
      right(i) = 0;
    }
    const VectorXd x = kept.ldlt().solve(right);
    if (x.minCoeff() < 0 || !(x.dot(right) > best_gain)) continue;
    if (set == (1U << size) - 1) return x;
    best = x;
    best_gain = x.dot(right);
  }
  return best;
}

double dot(const Row& a, const Row& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

Windows joined(const std::vector<Windows>& recordings) {
  Windows all;
  for (const Windows& windows : recordings) {
    all.causes.insert(all.causes.end(), windows.causes.begin(), windows.causes.end());
    all.cores.insert(all.cores.end(), windows.cores.begin(), windows.cores.end());
  }
  return all;
}

// Huber's weights. A few windows with other work in them, such as a test's own set-up, would otherwise tilt the fit.
std::vector<Windows> with_outliers_weighed_down(const std::vector<Windows>& recordings) {
  std::vector<Windows> weighted = recordings;
  for (int round = 0; round < 10; ++round) {
    const Windows all = joined(weighted);
    const Row costs = non_negative_least_squares(all.causes, all.cores);
    weighted = recordings;
    Row errors;
    for (const Windows& windows : recordings) {
      for (size_t i = 0; i < windows.cores.size(); ++i)
        errors.push_back(std::abs(windows.cores[i] - dot(windows.causes[i], costs)));
    }
    Row sorted = errors;
    std::ranges::sort(sorted);
    const double usual = 2 * percentile(sorted, 0.5);  // Huber's 1.345 deviations
    auto error = errors.begin();
    for (Windows& windows : weighted) {
      for (size_t i = 0; i < windows.cores.size(); ++i, ++error) {
        const double factor = *error > usual && usual > 0 ? std::sqrt(usual / *error) : 1;
        windows.cores[i] *= factor;
        for (double& cause : windows.causes[i]) cause *= factor;
      }
    }
  }
  return weighted;
}

class Problem {
 public:
  Problem(const std::vector<Windows>& recordings, Row prior)
      : recordings_(with_outliers_weighed_down(recordings)),
        all_(joined(recordings_)),
        centre_(std::move(prior)),
        scale_(centre_) {}

  Row scale_families(const std::vector<int>& family) {
    std::vector<Row> sums;
    for (const Row& causes : all_.causes) {
      Row& row = sums.emplace_back(std::ranges::max(family) + 1);
      for (size_t i = 0; i < causes.size(); ++i) row[family[i]] += causes[i] * centre_[i];
    }
    const Row factors = non_negative_least_squares(sums, all_.cores);
    for (size_t i = 0; i < centre_.size(); ++i) scale_[i] = centre_[i] *= std::max(factors[family[i]], 0.01);
    return centre_;
  }

  // A value that the data push far above its prior loosens that prior, which gives it a heavy tail.
  Row settle() {
    Row values = non_negative_least_squares(all_.causes, all_.cores);
    weigh(values);
    for (int round = 0; round < 8; ++round) {
      values = estimate(all_, centre_);
      for (size_t i = 0; i < values.size(); ++i) scale_[i] = std::max(centre_[i], values[i]);
    }
    return values;
  }

  // Blocks of windows, the model's error and the prior are all drawn anew.
  std::vector<Row> resample(sim::Seed seed) const {
    sim::Stream stream = seed.stream();
    const auto normal = [&] { return sim::normal_quantile(stream.uniform()); };
    std::vector<Row> columns(centre_.size());
    for (size_t draw = 0; draw < refits; ++draw) {
      Windows drawn;
      for (const Windows& windows : recordings_) {
        for (const size_t index : block_resample(windows.cores.size(), stream)) {
          drawn.causes.push_back(windows.causes[index]);
          drawn.cores.push_back(windows.cores[index] + unseen_error_ * normal());
        }
      }
      Row centre = centre_;
      for (size_t i = 0; i < centre.size(); ++i)
        centre[i] += scale_[i] * std::expm1(prior_spread * (normal() - prior_spread / 2));
      const Row values = estimate(drawn, centre);
      for (size_t i = 0; i < values.size(); ++i) columns[i].push_back(values[i]);
    }
    return columns;
  }

  // The most that the cause ever adds, against the mean CPU.
  double weight_of(size_t column, double value) const {
    double most = 0;
    for (const Row& causes : all_.causes) most = std::max(most, causes[column] * value);
    return most / mean_of(all_.cores);
  }

  void recentre(size_t column, double value) { scale_[column] = centre_[column] = value; }
  void fix(size_t column) { fixed_ |= 1U << column; }
  void release(size_t column) { released_ |= 1U << column; }
  void free_all() { fixed_ = 0; }

 private:
  // Neighbouring windows err together, so each counts for less than one observation.
  void weigh(const Row& values) {
    Row errors;
    for (size_t i = 0; i < all_.cores.size(); ++i) errors.push_back(all_.cores[i] - dot(all_.causes[i], values));
    const double floor = model_error * mean_of(all_.cores);
    const double together = std::sqrt(std::ceil(std::cbrt(static_cast<double>(errors.size()))));
    noise_ = std::hypot(std::sqrt(dot(errors, errors) / static_cast<double>(errors.size())), floor, 1e-9) * together;
    unseen_error_ = floor * together;
  }

  Row estimate(const Windows& windows, const Row& centre) const {
    std::vector<Row> rows = windows.causes;
    Row targets = windows.cores;
    for (size_t i = 0; i < centre.size(); ++i) {
      if ((released_ >> i & 1U) != 0) continue;
      const double weight = noise_ / scale_[i] / ((fixed_ >> i & 1U) != 0 ? 1e-5 : prior_spread);
      rows.emplace_back(centre.size())[i] = weight;
      targets.push_back(weight * centre[i]);
    }
    return non_negative_least_squares(rows, targets);
  }

  std::vector<Windows> recordings_;
  Windows all_;
  Row centre_;
  Row scale_;
  unsigned fixed_ = 0;
  unsigned released_ = 0;  // from their priors
  double noise_ = 0;
  double unseen_error_ = 0;
};

}  // namespace

Row non_negative_least_squares(const std::vector<Row>& rows, const Row& targets) {
  const auto size = static_cast<Index>(rows.front().size());
  MatrixXd gram = MatrixXd::Zero(size, size);
  VectorXd moment = VectorXd::Zero(size);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Eigen::Map<const VectorXd> row(rows[i].data(), size);
    gram.noalias() += row * row.transpose();
    moment += row * targets[i];
  }
  // Columns differ by many orders of magnitude.
  const VectorXd scale = gram.diagonal().cwiseMax(1e-300).cwiseSqrt().cwiseInverse();
  const VectorXd x =
      solve(scale.asDiagonal() * gram * scale.asDiagonal(), moment.cwiseProduct(scale)).cwiseProduct(scale);
  return {x.begin(), x.end()};
}

std::vector<Coefficient> fit_costs(const std::vector<Windows>& recordings, const Row& prior,
                                   const std::vector<int>& family, sim::Seed seed) {
  using enum Coefficient::Status;
  constexpr double widest_pinned = 0.5;  // half of the 90% interval, against the value
  constexpr double least_weight = 0.25;
  Problem problem(recordings, prior);
  const Row scaled = problem.scale_families(family);
  Row values = problem.settle();
  std::vector<Row> columns = problem.resample(seed);

  std::vector<Coefficient> coefficients;
  for (size_t i = 0; i < values.size(); ++i) {
    std::ranges::sort(columns[i]);
    const double high = percentile(columns[i], 0.95);
    const bool narrow = high - percentile(columns[i], 0.05) < 2 * widest_pinned * values[i];
    const bool matters = problem.weight_of(i, narrow ? values[i] : high) >= least_weight;
    coefficients.push_back({0, !matters ? kept : narrow ? pinned : shared});
    // Where the data alone decide a cost, its prior would only bias it, and with it every prediction of overload.
    if (matters && high - percentile(columns[i], 0.05) < widest_pinned * values[i]) problem.release(i);
    if (matters) continue;
    // Too small a part to be measured. It keeps its prior, scaled only if its whole family was off by over twofold.
    const double kept_value = scaled[i] > 2 * prior[i] || scaled[i] < prior[i] / 2 ? scaled[i] : prior[i];
    const bool ruled_out = kept_value > high && problem.weight_of(i, kept_value) >= least_weight;
    problem.recentre(i, ruled_out ? high : kept_value);
    problem.fix(i);
  }
  values = problem.settle();
  problem.free_all();
  columns = problem.resample(seed);
  for (size_t i = 0; i < values.size(); ++i)
    coefficients[i] = {values[i], coefficients[i].status, std::move(columns[i])};
  return coefficients;
}

}  // namespace analysis
