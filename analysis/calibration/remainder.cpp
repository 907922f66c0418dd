// The one delay in a start that no recording shows directly, found by simulation in the loop.
#include <map>

#include <fmt/core.h>

#include "analysis/calibration/stages.hpp"

namespace analysis {
namespace {

using Values = std::vector<double>;

// Which leaf takes up what the others leave unexplained.
std::optional<std::pair<models::Path, sim::Shape>> choose_leaf(const Calibration& state) {
  const models::Scenario& scenario = state.study.scenario;
  if (const auto& controllers = scenario.platform.controllers; !controllers.empty()) {
    return std::pair(models::Path{"platform", "controllers", controllers.back().name, "lag"},
                     controllers.back().lag.shape);
  }
  for (const models::Container& container : scenario.groups.front().largest_pod().containers) {
    if (container.init || !container.image) continue;
    return std::pair(models::Path{"images", scenario.images[*container.image].name, "startup"},
                     container.startup.shape);
  }
  if (std::ranges::any_of(state.replays, [](const Replay& replay) { return !replay.recording.pods.empty(); }))
    return std::nullopt;
  return std::pair(models::Path{"cluster", "kubelet", "sandbox_time"}, scenario.cluster.kubelet.sandbox_time.shape);
}

// What is compared of each wait. It grows with the leaf, and is as fine as the recording: a histogram tells only
// the bucket. Long waits are capped, since they come from nodes and pulls rather than from a leaf.
struct Target {
  const Replay* replay;
  double cap = INFINITY;
  Values observed;

  double score(double wait) const {
    if (replay->has_users()) return std::min(wait, cap);
    const auto& buckets = replay->recording.spawn_histogram;
    return static_cast<double>(std::ranges::lower_bound(buckets, sim::Duration{wait}, {}, &HistogramBucket::upper) -
                               buckets.begin());
  }
};

Target target_of(const Replay& replay, double poll_interval, sim::Seed seed) {
  Target target{&replay};
  for (const models::Visit& visit : replay.visits) {
    if (visit.outcome == models::Failure::none && !replay.overloaded(visit))
      target.observed.push_back(visit.spawn_wait.value);
  }
  if (!target.observed.empty()) {
    Values sorted = target.observed;
    std::ranges::sort(sorted);
    target.cap = 3 * percentile(sorted, 0.25) + poll_interval;
    for (double& wait : target.observed) wait = target.score(wait);
  }
  const auto& buckets = replay.recording.spawn_histogram;
  if (replay.has_users() || buckets.empty()) return target;
  const auto count = static_cast<size_t>(std::min(buckets.back().count, 5000.0));
  sim::Stream stream = seed.stream();
  for (size_t i = 0; i < count; ++i) {
    const double rank = (static_cast<double>(i) + 0.5) / static_cast<double>(count) * buckets.back().count;
    target.observed.push_back(
        static_cast<double>(std::ranges::lower_bound(buckets, rank, {}, &HistogramBucket::count) - buckets.begin()));
    std::swap(target.observed.back(), target.observed[stream.below(static_cast<uint32_t>(i + 1))]);
  }
  return target;
}

// The mean score of simulated users as a function of the leaf's mean.
class Response {
 public:
  Response(const Calibration& state, const std::vector<Target>& targets, FittedValue leaf, double users)
      : state_(state), targets_(targets), leaf_(std::move(leaf)), users_(users) {}

  // The least mean that reaches the score, by bisection and then on a straight line.
  double solve(double score, double most) {
    double low = 0;
    double high = most;
    if (at(low) >= score) return low;
    for (int step = 0; step < 12 && high - low > 0.04 * high; ++step) {
      const double middle = (low + high) / 2;
      (at(middle) < score ? low : high) = middle;
    }
    return at(high) > at(low) ? std::lerp(low, high, std::min((score - at(low)) / (at(high) - at(low)), 1.0)) : high;
  }

 private:
  double at(double mean) {
    if (const auto known = tried_.find(mean); known != tried_.end()) return known->second;
    models::Layer layer = state_.fit.layer();
    layer.set(leaf_.path, write_shape(leaf_.shape.times(mean / leaf_.shape.mean()), leaf_.unit));
    double sum = 0;
    double weight = 0;
    for (const Target& target : targets_) {
      Values scores;
      const auto observed = static_cast<double>(target.observed.size());
      for (const Replication& run : state_.simulate(*target.replay, layer, users_)) {
        for (const models::Visit& visit : run.visits) {
          if (visit.outcome == models::Failure::none && !target.replay->overloaded(visit))
            scores.push_back(target.score(visit.spawn_wait.value));
        }
      }
      sum += (scores.empty() ? target.score(1e9) : mean_of(scores)) * observed;
      weight += observed;
    }
    return tried_[mean] = sum / weight;
  }

  const Calibration& state_;
  const std::vector<Target>& targets_;
  FittedValue leaf_;
  double users_;  // to simulate for each try
  std::map<double, double> tried_;
};

}  // namespace

void fit_remainder(Calibration& state, Effort effort) {
  const auto chosen = choose_leaf(state);
  if (!chosen) return;
  const auto& [path, prior] = *chosen;
  const double poll_interval = state.study.scenario.platform.spawner.poll_interval.value_or(sim::Duration{}).value;
  std::vector<Target> targets;
  Values observed;
  double most = 0;
  for (const Replay& replay : state.replays) {
    Target target = target_of(replay, poll_interval, state.seed_for(path));
    if (target.observed.size() < 8) continue;
    observed.insert(observed.end(), target.observed.begin(), target.observed.end());
    most = std::max(most, replay.has_users() ? mean_of(target.observed) : 240);
    targets.push_back(std::move(target));
  }
  if (targets.empty()) return;

  constexpr double assumed_sigma = 0.3;
  const bool has_shape = prior.mean() > 0 && prior.kind != sim::Shape::Kind::constant;
  FittedValue leaf{path, models::Unit::seconds, has_shape ? prior : sim::Shape::lognormal(1, assumed_sigma)};
  Response response(
      state, targets, leaf,
      effort == Effort::rough ? 1 : std::clamp(8.0 * static_cast<double>(observed.size()), 1000.0, 3000.0));
  const double score = mean_of(observed);
  if (effort == Effort::rough) {
    leaf.shape = leaf.shape.times(response.solve(score, most) / leaf.shape.mean());
    leaf.method = "a first estimate";
    return state.fit.put(std::move(leaf));
  }
  const Values scores = bootstrap_means(observed, state.seed_for(path));
  // Even with no spread at all, one user more or fewer in a later poll could have been chance.
  const double error =
      std::max(deviation_of(scores), std::max(poll_interval, 1.0) / static_cast<double>(observed.size()));
  const double reach = sim::normal_quantile(0.95) * error;
  const double low = response.solve(score - reach, most);
  const double high = response.solve(score + reach, most);
  leaf.pinned = high - low < std::max(low, 1.0);
  const double mean = leaf.pinned ? response.solve(score, most) : std::clamp(prior.mean(), low, high);
  leaf.method =
      leaf.pinned
          ? fmt::format("simulated until {} spawn waits matched; its spread is assumed", observed.size())
          : "the waits are too coarse to show it: record with a shorter poll interval, or each user's own times";
  leaf.shape = leaf.shape.times(mean / leaf.shape.mean());
  Values means;
  for (const double drawn : scores) {
    const double away = (drawn - score) / std::max(deviation_of(scores), 1e-12) / sim::normal_quantile(0.95);
    means.push_back(mean + away * (away < 0 ? mean - low : high - mean));
  }
  leaf.set_uncertainty(means);
  leaf.low = low;
  leaf.high = high;
  state.fit.put(std::move(leaf));
}

}  // namespace analysis
