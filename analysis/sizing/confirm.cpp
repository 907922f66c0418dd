// The runs that a design is put to: hard ones to search on, and fresh ones to confirm on.
#include <algorithm>
#include <cmath>

#include "analysis/sizing/search.hpp"

namespace analysis {
namespace {

// Among the first replications, the one whose draws are slowest for nodes, or else for everything else.
int hardest_draw(const Study& study, int seed, bool nodes) {
  constexpr int looked_at = 24;
  std::pair<double, int> hardest{-INFINITY, 1};
  for (int number = 1; number <= looked_at; ++number) {
    double slowness = 0;
    for (const models::Parameter& row : study.parameters.rows) {
      const char* bears_on = row.spec.rules.bears_on;
      if (row.range && (bears_on != nullptr && std::string_view(bears_on) == "wait.node") == nodes)
        slowness += std::log(factor_in(row, seed, number)) * (more_is_slower(row) ? 1 : -1);
    }
    hardest = std::max(hardest, {slowness, number});
  }
  return hardest.second;
}

}  // namespace

int fresh_seed(int seed, int attempt) {
  return static_cast<int>((int64_t{seed} + int64_t{1'000'000} * attempt) % INT32_MAX);
}

int runs_to_confirm(const Study& study, const RunOptions& options, int misses) {
  return options.until_decided ? runs_to_show(study.sizing.confidence, misses) : std::max(options.replications - 1, 0);
}

// Shows what the pools need, and which harms can be avoided at all.
void Search::survey() {
  const RunOptions& options = judge.runner.options();
  const Study& study = space_.study;
  const size_t stresses = judge.stresses();
  const bool draws = runs_to_confirm(study, options) > 0;
  for (size_t i = 0; i < std::max<size_t>(stresses, draws ? 2 : 1); ++i)
    judge.cases.push_back(
        {options.seed, draws ? hardest_draw(study, options.seed, i % 2 == 0) : 0, stresses > 0 ? i % stresses + 1 : 0});
  const Study ample = study.overlaid(space_.survey());
  space_.learn(judge.runner.run({{&ample, options.seed, 0}, {&ample, options.seed, judge.cases.back().number}}));
  for (const Metric& metric : study.metrics) {
    const bool bounded = std::ranges::count(study.objectives, metric.name, &Objective::metric) > 0;
    if (metric.harm != nullptr && !bounded && (study.sizing.protect_sessions || metric.name != "users.interrupted"))
      judge.harms.push_back(metric.name);
  }
}

// Makes the upper bound pass these runs, by more of everything, by other machines, or by leaving rate limits as they
// are. A harm that is still there is not a design's fault, and is allowed from then on.
// A quota that is too small for all the pools at once may still do, if they are busy at different times.
bool Search::find_turns(const std::vector<Case>& on) {
  const auto is_held_back = [](const PoolSpace& pool) {
    return pool.types.front().most < pool.types.front().most_alone;
  };
  if (space_.take_turns || std::ranges::none_of(space_.pools, is_held_back)) return false;
  space_.take_turns = true;
  for (const Strategy wanted : {Strategy::prewarm, Strategy::placeholders}) {
    Design design = upper_bound_;
    for (size_t pool = 0; pool < space_.pools.size(); ++pool) {
      if (std::ranges::count(space_.pools[pool].strategies, wanted) > 0)
        design.pools[pool] = space_.upper_bound(pool, design.pools[pool].type, wanted);
    }
    if (!std::ranges::all_of(judge.try_on(design, on), &Outcome::passes)) continue;
    upper_bound_ = design;
    options_.clear();
    return true;
  }
  space_.take_turns = false;
  return false;
}

bool Search::find_upper_bound(const std::vector<Case>& on) {
  constexpr int most_growth = 4;
  const auto passes = [&](const Design& design) {
    return std::ranges::all_of(judge.try_on(design, on), &Outcome::passes);
  };
  if (passes(upper_bound_)) return true;
  const int growth = space_.growth;
  std::vector<std::pair<int, Design>> others{{growth, upper_bound_}};
  for (size_t knob = 0; knob < space_.knobs.size(); ++knob) others.back().second.knobs[knob] = space_.knobs[knob].given;
  for (space_.growth *= 2; space_.growth <= most_growth; space_.growth *= 2) {
    Design& design = others.emplace_back(space_.growth, space_.upper_bound()).second;
    for (size_t pool = 0; pool < space_.pools.size(); ++pool)
      design.pools[pool] = space_.upper_bound(pool, upper_bound_.pools[pool].type, upper_bound_.pools[pool].strategy);
  }
  space_.growth = growth;
  const Design largest = others.back().second;
  for (size_t pool = 0; pool < space_.pools.size(); ++pool) {
    for (size_t type = 0; type < space_.pools[pool].types.size(); ++type)
      others.emplace_back(growth, upper_bound_).second.pools[pool] =
          space_.upper_bound(pool, type, upper_bound_.pools[pool].strategy);
  }
  for (const auto& [own_growth, design] : others) {
    space_.growth = own_growth;
    if (!passes(design)) continue;
    upper_bound_ = design;
    if (own_growth != growth) options_.clear();
    return true;
  }
  space_.growth = growth;
  if (find_turns(on)) return true;

  const size_t harms = judge.harms.size();
  for (const Case& one : on) {
    const auto trial = judge.trial_of(largest, one);
    std::erase_if(judge.harms, [&](const std::string& name) {
      return trial && trial->runs.front().values[trial->study.metric_index(name)] > 0;
    });
  }
  if (judge.harms.size() == harms) return false;
  judge.forget();
  return find_upper_bound(on);
}

// Stops at the first batch with a miss that a larger design avoids. Misses that none avoids ask for more runs.
Confirmation Search::confirm(const Design& design) {
  constexpr int most_beyond = 4;
  const RunOptions& options = judge.runner.options();
  const Study& study = space_.study;
  const int seed = fresh_seed(options.seed, ++attempts_);
  const size_t stresses = judge.stresses();
  Confirmation found;
  const auto note = [&](const Case& one, bool passes) {
    found.runs += one.number > 0 ? 1 : 0;
    found.stressed += one.number > 0 && one.stress > 0 ? 1 : 0;
    if (!passes) (find_upper_bound({one}) ? found.missed : found.beyond).push_back(one);
  };
  const auto is_hopeless = [&] {
    const auto misses = static_cast<int>(found.beyond.size());
    return misses > (options.until_decided ? most_beyond : 0) ||
           (misses > 1 && misses > 2 * (1 - study.sizing.confidence) * found.runs);
  };
  // The first replications are for the design as it is. They come last, since they are the likeliest to pass.
  const int plain = options.replications - 1;
  int next = options.replications;
  const auto run_until = [&](const std::function<int()>& total) {
    for (int size = 4; found.missed.empty() && !is_hopeless() && found.runs < total(); size *= 2) {
      std::vector<Case> batch;
      for (int left = std::min(size, total() - found.runs); left > 0; --left, ++next)
        batch.push_back({seed, next, stresses > 0 ? next % stresses + 1 : 0});
      for (size_t i = 0; const Outcome& outcome : judge.try_on(design, batch)) note(batch[i++], outcome.passes);
    }
    return found.missed.empty() && !is_hopeless();
  };
  const int wanted = runs_to_confirm(study, options);
  if (!run_until([&] { return stresses > 0 ? std::max(wanted - plain, plain) : wanted - plain; })) return found;

  Trial trial{study.overlaid(space_.overlay_of(design)), seed, {}, 0, true};
  judge.runner.extend({{&trial, options.replications}});
  for (int number = 0; number < options.replications; ++number)
    note({seed, number, 0}, judge.passes(trial.study, trial.runs[number]));
  if (run_until([&] { return runs_to_confirm(study, options, static_cast<int>(found.beyond.size())); }))
    found.trial = std::move(trial);
  return found;
}

}  // namespace analysis
