// Finds the assumed input that decides a verdict.
#include "analysis/diagnosis/diagnosis.hpp"

namespace analysis {
namespace {

// Inputs with a range, by how far their draws in the runs that miss lie from those in the runs that meet it.
std::vector<const models::Parameter*> likely_deciders(const Study& study, int seed, const std::vector<bool>& met) {
  constexpr size_t most = 3;
  constexpr double beyond_chance = 2.8;  // standard deviations, which one unrelated input in 200 reaches
  const double share_met = static_cast<double>(std::ranges::count(met, true)) / static_cast<double>(met.size());
  std::multimap<double, const models::Parameter*> ranked;
  for (const models::Parameter& row : study.parameters.rows) {
    if (!row.range || row.range->low == row.range->high) continue;
    std::vector<double> draws(met.size());
    for (size_t number = 0; number < draws.size(); ++number)
      draws[number] = std::log(factor_in(row, seed, static_cast<int>(number)));
    const double mean = mean_of(draws);
    double covariance = 0;
    double squares = 0;
    for (size_t number = 0; number < draws.size(); ++number) {
      covariance += met[number] ? draws[number] - mean : 0;
      squares += (draws[number] - mean) * (draws[number] - mean);
    }
    const double deviations = std::abs(covariance) / std::sqrt(squares * share_met * (1 - share_met));
    if (deviations >= beyond_chance) ranked.emplace(-deviations, &row);
  }
  std::vector<const models::Parameter*> rows;
  for (const auto& entry : ranked) {
    if (rows.size() < most) rows.push_back(entry.second);
  }
  return rows;
}

}  // namespace

std::optional<Decider> find_decider(const Study& study, size_t objective, const std::vector<Replication>& runs,
                                    RunOptions options) {
  options.progress = nullptr;
  const auto meets = [&](const Replication& run) {
    return run.objectives[objective] && study.objectives[objective].allows(*run.objectives[objective]);
  };
  std::vector<bool> met(runs.size());
  std::transform(runs.begin(), runs.end(), met.begin(), meets);
  const auto other = static_cast<int>(std::find(met.begin(), met.end(), !met.front()) - met.begin());
  if (other == std::ssize(met)) return std::nullopt;
  for (const int number : {0, other}) {
    for (const models::Parameter* row : likely_deciders(study, options.seed, met)) {
      const models::Range& range = *row->range;
      const auto meets_at = [&](std::array<double, 2> values) {
        const auto job = [&](double value) {
          return Job{&study, options.seed, number, false, true, {{row->key, value / range.best}}};
        };
        const std::vector<Replication> pair = replicate({job(values[0]), job(values[1])}, options);
        return std::array{meets(pair[0]), meets(pair[1])};
      };
      double low = range.low;
      double high = range.high;
      const auto [met_below, met_above] = meets_at({low, high});
      if (met_below == met_above) continue;
      // Three rounds of thirds leave a twenty-seventh of the range.
      for (int round = 0; round < 3; ++round) {
        const double third = std::cbrt(high / low);
        const std::array inner = meets_at({low * third, high / third});
        if (inner[0] == met_below) low *= inner[1] == met_below ? third * third : third;
        high = low * third;
      }
      const char* measure = row->spec.rules.doubt.measure;
      return Decider{row->key,   *row->unit,  range.low,
                     range.best, range.high,  std::sqrt(low * high),
                     met_below,  number == 0, measure != nullptr ? measure : ""};
    }
  }
  return std::nullopt;
}

}  // namespace analysis
