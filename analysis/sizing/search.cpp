#include "analysis/sizing/search.hpp"

#include <numeric>

#include "analysis/sizing/candidate.hpp"
#include "analysis/sizing/space.hpp"
#include "analysis/study/load.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

constexpr int most_remedies = 8;
constexpr size_t most_confirmations = 20;
constexpr double cost_noise = 0.01;  // how far one run's cost may mislead about two designs

Estimates metrics_of(const Variant& variant) { return estimate(variant.trial->study, variant.trial->runs); }

bool was_crowded(const Candidate& candidate) {
  return candidate.too_small &&
         (candidate.too_small->cause.kind == Cause::cpu || candidate.too_small->cause.kind == Cause::memory);
}

std::vector<int> counts(int from, int to) {
  std::vector<int> all(std::max(to - from + 1, 0));
  std::iota(all.begin(), all.end(), from);
  return all;
}

}  // namespace

// Each failed confirmation adds a hard case that every later design must pass, so the search moves towards safety.
Candidate* Search::run() {
  while (find_upper_bound()) {
    const bool last_resort = hard_cases_.size() >= most_confirmations;
    if (!last_resort) search();
    if (last_resort)
      best_ = allows(Strategy::fixed) && hard_cases_.size() < 2 * most_confirmations ? upper_bound_ : nullptr;
    if (best_ == nullptr) return nullptr;
    const std::optional<HardCase> failure = best_->confirm(runner_);
    if (!failure) return best_;
    hard_cases_.push_back(*failure);
  }
  return nullptr;
}

Candidate* Search::find(const Design& design) {
  const std::string key = io::to_flow_yaml(space_.overlay_of(design).root());
  try {
    return &candidates_.try_emplace(key, space_, design, runner_.options().seed).first->second;
  } catch (const io::InputError&) {
    return nullptr;
  }
}

Candidate* Search::examine(const Design& design) {
  Candidate* candidate = find(design);
  if (candidate == nullptr) return nullptr;
  candidate->screen_once(runner_);
  candidate->screen(runner_);
  candidate->screen_on(runner_, hard_cases_);
  return candidate;
}

double Search::cost(const Candidate& candidate, size_t most_runs) const {
  const Trial& trial = *candidate.screened.front().trial;
  std::vector<double> costs(std::min(trial.runs.size(), most_runs));
  for (size_t i = 0; i < costs.size(); ++i) costs[i] = ranking_cost(trial.study, space_.pool, trial.runs[i], span_);
  return mean_of(costs);
}

// A warm seat for every user and the largest control plane show the load when nothing holds it back, the settings
// that must change at any size, and whether any design can pass.
bool Search::find_upper_bound() {
  upper_bound_ = nullptr;
  const double users = space_.sessions;
  // Without reservations a node's load is only known on average, so bursts need far more.
  const bool reserves = space_.study.scenario.cluster.placer.reserves;
  const double room = reserves ? 1.25 : 4;
  const auto nodes_of = [&](size_t type) {
    const NodeType& of = space_.node_types[type];
    return std::min(std::max(of.demand.nodes_for(room * users) + 1, space_.study.sizing.min_nodes), of.most);
  };
  std::vector<size_t> types = shortlist(space_.study, space_.pool, space_.node_types, users);
  std::ranges::stable_sort(types, std::greater(), [&](size_t type) {
    const double seats = nodes_of(type) / space_.node_types[type].per_user;
    return reserves ? std::min(seats, users) : seats;
  });
  for (const size_t type : types) {
    std::optional<Design> design = Design{space_.control_planes.size() - 1, type, Strategy::fixed, nodes_of(type)};
    if (is_outdone(*design)) continue;
    Candidate* candidate = nullptr;
    for (int round = 0; design && round <= 2 * most_remedies; ++round) {
      Candidate* next = examine(*design);
      if (next == nullptr) break;
      candidate = next;
      if (!candidate->too_small) break;
      design = remedy_in_other_pools(space_, *candidate);
      if (!design) design = remedy(space_, *candidate);
      if (!design) design = with_twice_the_nodes(space_, *candidate);
    }
    if (candidate == nullptr) continue;
    if (upper_bound_ == nullptr || !candidate->too_small) upper_bound_ = candidate;
    // Another machine helps only if this one was crowded.
    if (!was_crowded(*candidate)) break;
  }
  if (upper_bound_ == nullptr)
    throw io::InputError(
        space_.study.name +
        ": sizing: the nodes that it allows cannot hold the platform's own pods; raise sizing.max_nodes or the quota");

  const Estimates metrics = metrics_of(upper_bound_->screened.front());
  const models::RunConfig& run = space_.study.scenario.run;
  span_ = run.duration && !run.hold ? *run.duration
                                    : sim::seconds(60 * std::max(1.0, std::ceil(metrics.value("run.length") / 60)));
  peak_users_ = metrics.value("users.peak_concurrent");
  peak_per_minute_ = metrics.value("users.peak_arrivals_per_minute");
  node_types_ = shortlist(space_.study, space_.pool, space_.node_types, peak_users_);
  if (std::ranges::count(node_types_, upper_bound_->design.node_type) == 0)
    node_types_.push_back(upper_bound_->design.node_type);
  given_ = find({.strategy = Strategy::given});
  if (given_ != nullptr) given_->screen_once(runner_);
  return !upper_bound_->too_small;
}

// For the peak and three times its Poisson spread, and the spare.
int Search::safe_nodes(size_t node_type) const {
  const NodeType& type = space_.node_types[node_type];
  const double users = std::min(peak_users_ + 3 * std::sqrt(peak_users_), space_.sessions);
  const SizingConfig& config = space_.study.sizing;
  return std::min(std::max(type.demand.nodes_for(users) + (config.wants_headroom() ? 1 : 0), config.min_nodes),
                  type.most);
}

// The smallest that copes when it has few nodes to look after and nobody waits for one.
size_t Search::smallest_control_plane() {
  const std::vector<models::Machine>& ladder = space_.control_planes;
  if (ladder.size() == 1) return 0;
  Design design = upper_bound_->design;
  design.node_type = std::ranges::min(node_types_, {}, [&](size_t type) { return space_.node_types[type].per_user; });
  design.nodes = safe_nodes(design.node_type);
  const auto copes = [&](size_t index) {
    design.control_plane = index;
    const Candidate* candidate = examine(design);
    return candidate != nullptr && !candidate->too_small;
  };
  const Variant& hottest = upper_bound_->screened[2].trial ? upper_bound_->screened[2] : upper_bound_->screened[0];
  const double used = ladder.back().cpu.value - metrics_of(hottest).value("control_plane.idle_cores.min");
  size_t index = 0;
  while (index + 1 < ladder.size() && ladder[index].cpu.value < used) ++index;
  if (!copes(index)) design = upper_bound_->design;
  while (index + 1 < ladder.size() && !copes(index)) ++index;
  while (index > 0 && copes(index - 1)) --index;
  return index;
}

// After a confirmation fails this runs again, mostly on what is already known.
void Search::search() {
  best_ = nullptr;
  failing_share_.clear();
  for (size_t control_plane = smallest_control_plane(); control_plane < space_.control_planes.size(); ++control_plane) {
    for (const Strategy strategy : space_.strategies) {
      for (const size_t type : node_types_) search_workers(control_plane, type, strategy);
    }
    if (!larger_control_plane_may_pay(control_plane)) break;
  }
  if (given_ != nullptr && !space_.study.sizing.is_narrowed()) probe(given_->design);
  if (best_ != nullptr) polish();
}

void Search::search_workers(size_t control_plane, size_t node_type, Strategy strategy) {
  const NodeType& type = space_.node_types[node_type];
  const Design design{control_plane, node_type, strategy, safe_nodes(node_type), 0, upper_bound_->design.tuning};
  if (strategy == Strategy::fixed) {
    const int fewest = space_.study.sizing.min_nodes;
    const int most = std::min(std::max(type.demand.nodes_for(4 * space_.sessions) + 1, fewest), type.most);
    return search_along(design, &Design::nodes, counts(fewest, most),
                        type.demand.nodes_for(peak_users_) + (space_.study.sizing.wants_headroom() ? 1 : 0));
  }
  // The first guess is seats for those who come while a node starts. Later machines start where the last one failed.
  const double lead = lead_time(space_.study.scenario, space_.pool, 1).value / 60;
  const double guess = type.demand.nodes_for(std::min(peak_per_minute_ * lead, peak_users_) / 2);
  const auto known = failing_share_.find(strategy);
  search_along(design, &Design::warm, warm_levels(design.nodes),
               known == failing_share_.end() ? guess : known->second * design.nodes);
}

// Looks for the least amount that is enough, among those that could be cheaper than the best so far.
void Search::search_along(const Design& design, int Design::* amount, const std::vector<int>& amounts, double start) {
  const auto with = [&](int value) {
    Design changed = design;
    changed.*amount = value;
    return changed;
  };
  const auto could_win = [&](int value) {
    if (best_ == nullptr) return true;
    try {
      const Study designed = space_.study.overlaid(space_.overlay_of(with(value)));
      return least_cost(designed.scenario, space_.pool, span_) < cost(*best_) * (1 - 1e-9);
    } catch (const io::InputError&) {
      return true;  // too few nodes to be valid, so it lies below any that is too expensive
    }
  };
  ptrdiff_t low = 0;
  ptrdiff_t high = std::ranges::partition_point(amounts, could_win) - amounts.begin() - 1;
  ptrdiff_t next = std::ranges::upper_bound(amounts, start + 1e-9) - amounts.begin() - 1;
  bool went_up = false;
  bool went_down = false;
  for (ptrdiff_t step = 1; low <= high; step *= 2) {
    next = std::clamp(next, low, high);
    const Outcome outcome = probe(with(amounts[next]));
    if (!outcome.enough) {
      low = next + 1;
      went_up = true;
      if (amount == &Design::warm) failing_share_[design.strategy] = 1.0 * amounts[next] / design.nodes;
    }
    if (outcome.enough || outcome.too_costly) {
      high = next - 1;
      went_down = true;
    }
    next = went_up && went_down ? (low + high) / 2 : went_up ? next + step : next - step;
  }
  if (amount == &Design::warm && went_down && !went_up) failing_share_[design.strategy] = 0;
}

Search::Outcome Search::probe(Design design) {
  for (int round = 0;; ++round) {
    Candidate* candidate = is_outdone(design) ? nullptr : find(design);
    if (candidate == nullptr) return {false, false};
    candidate->screen_once(runner_);
    if (!candidate->overspends && beats_best(*candidate, polishing_ ? 1 : 1 + cost_noise)) {
      candidate->screen(runner_);
      candidate->screen_on(runner_, hard_cases_);
    }
    // A lower maximum takes margin away, so it must save more than noise.
    const bool too_costly = candidate->overspends || !beats_best(*candidate, polishing_ ? 1 - cost_noise : 1);
    if (!candidate->too_small) {
      if (!too_costly) best_ = candidate;
      return {true, too_costly};
    }
    const auto mended = too_costly || polishing_ || round == most_remedies ? std::nullopt : remedy(space_, *candidate);
    if (!mended) return {false, too_costly};
    design = *mended;
  }
}

// On the runs that both have had, which met the same users.
bool Search::beats_best(const Candidate& candidate, double factor) const {
  if (best_ == nullptr) return true;
  const size_t runs =
      std::min(candidate.screened.front().trial->runs.size(), best_->screened.front().trial->runs.size());
  return cost(candidate, runs) < cost(*best_, runs) * factor * (1 - 1e-9);
}

// On plain servers, a design with no more servers, CPU or memory than one that was too crowded must fail too.
bool Search::is_outdone(const Design& design) const {
  if (space_.study.scenario.cluster.placer.reserves || design.strategy == Strategy::given) return false;
  const models::Machine& machine = space_.node_types[design.node_type].machine;
  return std::ranges::any_of(candidates_, [&](const auto& entry) {
    const Design& failed = entry.second.design;
    const models::Machine& other = space_.node_types[failed.node_type].machine;
    return was_crowded(entry.second) && failed.strategy != Strategy::given && failed.nodes >= design.nodes &&
           other.cpu >= machine.cpu && other.memory >= machine.memory;
  });
}

// Only if a design failed while its control plane was nearly full, and would still win with the next one's price.
bool Search::larger_control_plane_may_pay(size_t control_plane) const {
  const std::vector<models::Machine>& ladder = space_.control_planes;
  if (control_plane + 1 == ladder.size()) return false;
  const double extra = (ranking_price(ladder[control_plane + 1]) - ranking_price(ladder[control_plane])) *
                       space_.study.scenario.cluster.control_plane.count * (span_ / sim::hours(1));
  return best_ == nullptr || std::ranges::any_of(candidates_, [&](const auto& entry) {
           const Candidate& failed = entry.second;
           if (!failed.too_small || failed.design.strategy == Strategy::given ||
               failed.design.control_plane != control_plane)
             return false;
           const double idle = failed.too_small->metrics.value("control_plane.idle_cores.min");
           const bool hot =
               idle < 0.1 * ladder[control_plane].cpu.value || failed.too_small->cause.kind == Cause::control_plane;
           return hot && failed.too_small->cause.kind != Cause::seats && cost(failed) + extra < cost(*best_);
         });
}

void Search::polish() {
  if (best_->design.strategy == Strategy::given) return;
  if (const auto fewer = with_fewer_replicas(space_, *best_)) probe(*fewer);
  if (const Design design = best_->design; design.strategy != Strategy::fixed) {
    polishing_ = true;
    search_along(design, &Design::nodes, counts(std::max(design.warm, space_.study.sizing.min_nodes), design.nodes - 1),
                 design.nodes);
    polishing_ = false;
  }
  const auto tighter = with_tighter_spawn_limit(space_, *best_);
  Candidate* candidate = tighter ? examine(*tighter) : nullptr;
  if (candidate != nullptr && !candidate->too_small && !candidate->overspends) best_ = candidate;
}

Candidate& Search::closest() {
  if (upper_bound_->too_small) return *upper_bound_;
  // The cheapest that only overspends, or else the most expensive that is too small.
  Candidate* closest = nullptr;
  const auto rank = [&](const Candidate& candidate) {
    return std::pair(candidate.too_small.has_value(), candidate.too_small ? -cost(candidate) : cost(candidate));
  };
  for (auto& [key, candidate] : candidates_) {
    if (!candidate.too_small && !candidate.overspends) continue;
    if (closest == nullptr || rank(candidate) < rank(*closest)) closest = &candidate;
  }
  return closest != nullptr ? *closest : *upper_bound_;
}

const Candidate* Search::nearest_failure(const Design& winner, double limit) const {
  const auto nearness = [&](const Candidate& candidate) {
    const Design& design = candidate.design;
    // An autoscaled pool with a lower maximum saves next to nothing, and says only that seats ran out.
    const bool only_capped =
        design.strategy != Strategy::fixed && design.warm == winner.warm && design.nodes < winner.nodes;
    return std::tuple(!only_capped, design.strategy == winner.strategy, design.node_type == winner.node_type,
                      cost(candidate));
  };
  const Candidate* nearest = nullptr;
  for (const auto& [key, candidate] : candidates_) {
    if (!candidate.too_small || &candidate == given_ || cost(candidate) >= limit) continue;
    if (nearest == nullptr || nearness(candidate) > nearness(*nearest)) nearest = &candidate;
  }
  return nearest;
}

}  // namespace analysis
