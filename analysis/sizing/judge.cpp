#include "analysis/sizing/judge.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "io/error.hpp"
#include "models/world/month.hpp"

namespace analysis {
namespace {

constexpr double risk = 0.1;

double chance_of_at_most(int misses, int runs, double rate) {
  double term = std::pow(1 - rate, runs);
  double sum = term;
  for (int k = 1; k <= misses; ++k) sum += term *= rate / (1 - rate) * (runs - k + 1) / k;
  return sum;
}

std::string key_of(const Overlay& overlay) { return io::to_flow_yaml(overlay.root()); }

}  // namespace

// Each further miss that is allowed halves the risk that is left, so that all the looks together stay within it.
int runs_to_show(double share, int misses) {
  int runs = misses + 1;
  while (chance_of_at_most(misses, runs, 1 - share) > risk / std::exp2(misses)) ++runs;
  return runs;
}

double share_shown(int runs, int misses) {
  double low = 0;
  double high = 1;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (chance_of_at_most(misses, runs, 1 - middle) > risk / std::exp2(misses) ? high : low) = middle;
  }
  return low;
}

Judge::Known& Judge::known(const Design& design) { return known_[key_of(space.overlay_of(design))]; }

const Study* Judge::study_of(const Design& design, size_t stress) {
  const Overlay overlay = space.overlay_of(design);
  if (std::exchange(loaded_key_, key_of(overlay)) != loaded_key_) loaded_.clear();
  const auto [place, added] = loaded_.try_emplace(stress);
  try {
    if (added && stress == 0) place->second = space.study.overlaid(overlay);
    if (const Study* designed = added && stress > 0 ? study_of(design, 0) : nullptr)
      place->second = designed->overlaid(space.stresses(*designed)[stress - 1].second);
  } catch (const io::InputError&) {
    return nullptr;
  }
  return place->second ? &*place->second : nullptr;
}

size_t Judge::stresses() const { return space.stresses(space.study).size(); }

std::string Judge::stress_name(const Design& design, size_t stress) const {
  return stress == 0 ? "" : space.stresses(space.study.overlaid(space.overlay_of(design)))[stress - 1].first;
}

bool Judge::passes(const Study& designed, const Replication& run) const {
  for (size_t index = 0; index < designed.objectives.size(); ++index) {
    const Objective& objective = designed.objectives[index];
    if (!objective.limits_spending && run.objectives[index] && !objective.allows(*run.objectives[index])) return false;
  }
  return std::ranges::none_of(harms,
                              [&](const std::string& name) { return run.values[designed.metric_index(name)] > 0; });
}

std::vector<Outcome> Judge::try_on(const Design& design, const std::vector<Case>& on) {
  std::map<Case, Outcome>& outcomes = known(design).outcomes;
  std::vector<Job> jobs;
  std::vector<Case> asked;
  for (const Case& one : on) {
    if (!outcomes.emplace(one, Outcome{false}).second) continue;
    if (const Study* study = study_of(design, one.stress)) {
      jobs.push_back({study, one.seed, one.number, false, true, factors});
      asked.push_back(one);
    }
  }
  for (size_t index = 0; Replication & run : runner.run(jobs)) {
    const Study& study = *jobs[index].study;
    const double idle = run.values[study.metric_index("control_plane.idle_cores.min")].value_or(0);
    outcomes[asked[index++]] = {passes(study, run), std::move(run.late),
                                1 - idle / study.scenario.cluster.control_plane.machine.cpu.value};
  }
  std::vector<Outcome> all;
  all.reserve(on.size());
  for (const Case& one : on) all.push_back(outcomes[one]);
  return all;
}

Outcome Judge::screen(const Design& design, size_t first) {
  Outcome all;
  for (size_t end = cases.size(); end > first && all.passes; end -= std::min<size_t>(2, end)) {
    const auto to = cases.begin() + static_cast<ptrdiff_t>(end);
    for (const Outcome& one : try_on(design, {to - (end - first > 1 ? 2 : 1), to})) {
      all.passes &= one.passes;
      all.control_plane_use = std::max(all.control_plane_use, one.control_plane_use);
      if (!one.passes) all.late.insert(all.late.end(), one.late.begin(), one.late.end());
    }
  }
  return all;
}

std::optional<Trial> Judge::trial_of(const Design& design, const Case& one) {
  const Study* study = study_of(design, one.stress);
  if (study == nullptr) return std::nullopt;
  Trial trial{*study, one.seed, {}, one.number};
  runner.extend({{&trial, 1}});
  return trial;
}

Price Judge::price_of(const Study& designed, const Replication& run) const {
  const models::ClusterConfig& cluster = designed.scenario.cluster;
  const auto unpriced = [](const models::Machine& machine) {
    return machine.prices.on_demand ? 0 : ranking_price(machine);
  };
  Price price{.shown = run.values[designed.metric_index("cost.monthly.at_least")].value_or(0)};
  price.total = price.shown + unpriced(cluster.control_plane.machine) * cluster.control_plane.count *
                                  (models::one_month / sim::hours(1));
  for (size_t pool = 0; pool < space.pools.size(); ++pool) {
    const double guessed = unpriced(cluster.pools[pool].machine) * run.pools[pool].node_hours;
    price.pools.push_back(run.pools[pool].priced + guessed);
    price.total += guessed;
  }
  for (size_t index = 0; index < designed.objectives.size(); ++index) {
    const Objective& objective = designed.objectives[index];
    price.overspends +=
        objective.limits_spending && run.objectives[index] && !objective.allows(*run.objectives[index]) ? 1 : 0;
  }
  return price;
}

std::vector<Price> Judge::prices(const std::vector<Design>& designs) {
  std::deque<Study> studies;
  std::vector<Job> jobs;
  std::vector<Known*> asked;
  for (const Design& design : designs) {
    Known& entry = known(design);
    if (entry.price) continue;
    entry.price = {INFINITY, std::vector<double>(space.pools.size(), INFINITY)};
    const Study* study = study_of(design, 0);
    if (study == nullptr) continue;
    jobs.push_back({.study = &studies.emplace_back(*study), .seed = runner.options().seed, .number = 0, .bills = true});
    asked.push_back(&entry);
  }
  for (size_t index = 0; const Replication& run : runner.run(jobs)) {
    asked[index]->price = price_of(studies[index], run);
    ++index;
  }
  std::vector<Price> all;
  all.reserve(designs.size());
  for (const Design& design : designs) all.push_back(*known(design).price);
  return all;
}

}  // namespace analysis
