#include <numbers>

#include "analysis/calibration/stages.hpp"

namespace analysis {
namespace {

// A factor on all CPU in one run. Golden-ratio steps spread any few consecutive draws over the whole range.
double run_factor(size_t draw, double deviation) {
  return std::exp(deviation *
                  sim::normal_quantile(std::fmod(0.5 + static_cast<double>(draw) * std::numbers::phi, 1.0)));
}

}  // namespace

void put_cost(Calibration& state, FittedValue value, const Row& resampled, double deviation, size_t recordings) {
  const auto with_runs = [&](double runs) {
    Row means;
    for (size_t i = 0; i < resampled.size(); ++i)
      means.push_back(resampled[i] * run_factor(i, deviation * std::sqrt(runs)));
    return means;
  };
  const models::Parameter* row = state.study.parameters.find(models::join_key(value.path));
  if (row->spec.rules.most > 0) value.shape.scale = std::min(value.shape.scale, row->spec.rules.most);
  const double averaged = 1.0 / static_cast<double>(recordings);
  value.set_uncertainty(with_runs(1 + averaged));
  const Row draws = value.draws;
  value.set_uncertainty(with_runs(averaged));
  value.draws = draws;
  state.fit.put(std::move(value));
}

}  // namespace analysis
