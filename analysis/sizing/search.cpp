#include "analysis/sizing/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "models/world/month.hpp"

namespace analysis {
namespace {

constexpr double hours_a_month = models::one_month.value / 3600;

// The counts of one machine, for another.
PoolDesign scaled_to(PoolDesign design, size_t type, const PoolSpace& space) {
  const double factor = space.types[type].need / std::max(space.types[design.type].need, 1e-9);
  const auto scale = [&](int& count) {
    count = count <= 1 ? count : 1 + static_cast<int>(std::ceil((count - 1) * factor - 0.25));
  };
  design.type = type;
  scale(design.base);
  std::ranges::for_each(design.warm, scale);
  return design;
}

Design with_pool(Design design, size_t pool, PoolDesign own) {
  design.pools[pool] = std::move(own);
  return design;
}

}  // namespace

std::optional<Design> Search::run() {
  constexpr int most_attempts = 25;
  constexpr ptrdiff_t most_added = 4;
  survey();
  upper_bound_ = space_.upper_bound();
  // A draw that no design can meet says nothing about which to choose.
  std::vector<Case> hard = std::exchange(judge.cases, {});
  for (size_t stress = judge.stresses() > 0 ? 1 : 0; stress <= judge.stresses(); ++stress)
    judge.cases.push_back({judge.runner.options().seed, 0, stress});
  const bool possible = find_upper_bound(hard) || find_upper_bound(judge.cases);
  std::erase_if(hard, [&](const Case& one) { return !possible || !judge.try_on(upper_bound_, {one}).front().passes; });
  if (hard.size() > 1) judge.cases.clear();
  judge.cases.insert(judge.cases.end(), hard.begin(), hard.end());

  closest = upper_bound_;
  std::optional<Design> found;
  while (possible && !found && attempts_ < most_attempts) {
    const std::optional<Design> design = solve();
    if (!design) break;
    confirmation = confirm(*design);
    if (confirmation.passed()) found = design;
    closest = *design;
    if (confirmation.missed.empty()) break;
    previous_ = design;
    previous_cases_ = judge.cases.size();
    judge.cases.insert(judge.cases.end(), confirmation.missed.begin(),
                       confirmation.missed.begin() + std::min(std::ssize(confirmation.missed), most_added));
  }
  if (!found) {
    for (const Case& one : confirmation.beyond.empty() ? judge.cases : confirmation.beyond) {
      if (!closest_missed && !judge.try_on(closest, {one}).front().passes) closest_missed = one;
    }
  }

  // The scenario's own design competes, if it is among the choices.
  Design given{.given = true};
  const auto advised = advised_machine(space_.study, "control_plane", space_.workers());
  const models::Machine& masters = space_.study.scenario.cluster.control_plane.machine;
  if (space_.study.sizing.is_narrowed() ||
      (advised && (masters.cpu < advised->cpu || masters.memory < advised->memory)))
    return found;
  if ((found && judge.price(given).total > 0.99 * judge.price(*found).total) || !judge.screen(given).passes)
    return found;
  Confirmation own = confirm(given);
  if (!own.passed()) return found;
  confirmation = std::move(own);
  return given;
}

// The smallest control plane comes first. A larger one is tried only if that one is nearly full, and could save more
// in the pools than it costs.
std::optional<Design> Search::solve() {
  constexpr double nearly_full = 0.8;
  const Screen screen = [&](const Design& design) { return judge.screen(design, previous_cases_); };
  const Batch control_plane{{[](Design& of) -> int& { return of.control_plane; }}};
  const Design smallest{.control_plane = previous_ ? previous_->control_plane : 0};
  std::optional<Design> best;
  for (Design design = lower(upper_bound_, control_plane, screen, &smallest, true);
       design.control_plane < std::ssize(space_.control_planes); ++design.control_plane) {
    const std::optional<Design> solved = solve_pools(design);
    if (!solved) continue;
    if (best && judge.price(*solved).total >= judge.price(*best).total) break;
    best = solved;
    if (design.control_plane + 1 == std::ssize(space_.control_planes) || screen(*best).control_plane_use < nearly_full)
      break;
    const double step = ranking_price(space_.control_planes[design.control_plane + 1]) -
                        ranking_price(space_.control_planes[design.control_plane]);
    const std::vector<double> pools = judge.price(*best).pools;
    if (step * space_.study.scenario.cluster.control_plane.count * hours_a_month >
        std::reduce(pools.begin(), pools.end()) / 2)
      break;
  }
  // With its real nodes, it may need less than it did with those of the upper bound.
  return best ? std::optional(lower(*best, control_plane, screen, &smallest, true)) : best;
}

// The pool whose seats cost most comes first, so that pools which share users leave them to the cheapest.
std::optional<Design> Search::solve_pools(Design design) {
  std::vector<size_t> order(space_.pools.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t pool) {
    const NodeType& type = space_.pools[pool].types.front();
    return space_.pools[pool].is_given() ? -1 : ranking_price(type.machine) * type.per_session;
  });
  // Replicas that take nodes are settled before the pools that they are in.
  for (size_t knob = 0; knob < space_.knobs.size(); ++knob) {
    if (!space_.knobs[knob].takes_nodes) continue;
    const Batch replicas{{[knob](Design& of) -> int& { return of.knobs[knob]; }, space_.knobs[knob].least}};
    design = lower(
        design, replicas, [&](const Design& one) { return judge.screen(one, previous_cases_); },
        previous_ ? &*previous_ : nullptr, previous_.has_value());
  }
  for (const size_t pool : order) {
    if (!solve_pool(pool, design)) return std::nullopt;
  }
  return lower_knobs(design);
}

// A limit that must be raised gets one doubling more than the hard cases need, since that costs nothing.
Design Search::lower_knobs(Design design) {
  const Screen screen = [&](const Design& one) { return judge.screen(one, previous_cases_); };
  Batch batch;
  for (size_t knob = 0; knob < space_.knobs.size(); ++knob) {
    if (!space_.knobs[knob].takes_nodes)
      batch.push_back({[knob](Design& of) -> int& { return of.knobs[knob]; }, space_.knobs[knob].given});
  }
  if (batch.empty()) return design;
  const Design least = lower(design, batch, screen, previous_ ? &*previous_ : nullptr, previous_.has_value());
  for (size_t knob = 0; knob < space_.knobs.size(); ++knob) {
    const bool raised = least.knobs[knob] > (previous_ ? previous_->knobs[knob] : space_.knobs[knob].given);
    design.knobs[knob] = std::min(design.knobs[knob], least.knobs[knob] + (raised ? 1 : 0));
  }
  return screen(design).passes ? design : least;
}

// A fixed pool costs at least the nodes that its pods fill, and one that scales at least what it does with no warm-up.
std::vector<Search::Option> Search::options_for(size_t pool, const Design& design) {
  const PoolSpace& own = space_.pools[pool];
  std::vector<Option> options;
  std::vector<Design> cold;
  for (size_t type = 0; type < own.types.size(); ++type) {
    for (const Strategy strategy : own.strategies) {
      PoolDesign least = space_.upper_bound(pool, type, strategy);
      const bool scales = strategy == Strategy::prewarm || strategy == Strategy::placeholders;
      const bool shares = std::ranges::count(space_.pools, own.family, &PoolSpace::family) > 1;
      const double filled =
          shares ? 0 : own.types[type].need * (space_.study.scenario.cluster.placer.reserves ? 0.9 : 0.5);
      least.base = strategy == Strategy::fixed ? std::max({static_cast<int>(std::ceil(filled)), own.fewest, own.floor})
                   : strategy == Strategy::prewarm ? own.floor
                                                   : 0;
      least.on_demand = 0;
      std::ranges::fill(least.warm, 0);
      const bool spot = space_.study.scenario.cluster.pools[pool].spot.share > 0;
      options.push_back(
          {least, scales || spot ? 0 : least.base * ranking_price(own.types[type].machine) * hours_a_month});
      if (scales) cold.push_back(with_pool(design, pool, least));
    }
  }
  if (options.size() == 1) return options;
  const std::vector<Price> prices = judge.prices(cold);
  for (size_t index = 0; Option & option : options) {
    if (option.design.strategy != Strategy::fixed) option.price = prices[index++].pools[pool];
  }
  return options;
}

// Best first: the option that may be cheapest is worked out, until the cheapest is one that has been.
bool Search::solve_pool(size_t pool, Design& design) {
  constexpr double error_of_scaling = 0.93;
  const PoolSpace& own = space_.pools[pool];
  if (!own.has_pods) return true;
  const auto [place, added] = options_.try_emplace({design.control_plane, pool});
  std::vector<Option>& options = place->second;
  if (added) options = options_for(pool, design);
  std::set<const Option*> settled;
  while (true) {
    Option& option = *std::ranges::min_element(options, {}, &Option::price);
    if (std::isinf(option.price)) return false;
    if (settled.contains(&option)) {
      design.pools[pool] = option.design;
      return true;
    }
    const auto sibling = std::ranges::find_if(options, [&](const Option& other) {
      return other.cases && std::isfinite(other.price) && other.design.strategy == option.design.strategy;
    });
    const bool guided = !option.cases && sibling != options.end() && option.design.strategy != Strategy::fixed;
    if (guided && !std::exchange(option.estimated, true)) {
      const double likely =
          judge.price(with_pool(design, pool, scaled_to(sibling->design, option.design.type, own))).pools[pool];
      if (std::isfinite(likely)) option.price = std::max(option.price, error_of_scaling * likely);
      continue;
    }
    settle(pool, option, guided ? &*sibling : nullptr, design);
    if (options.size() == 1 && option.cases) option.price = 0;
    if (options.size() > 1 && option.cases) {
      const Price price = judge.price(with_pool(design, pool, option.design));
      option.price = price.pools[pool] + 1e9 * price.overspends;
    }
    settled.insert(&option);
  }
}

// Leaves it with no cases and an infinite price if no counts are enough.
void Search::settle(size_t pool, Option& option, const Option* sibling, Design design) {
  const size_t first = std::min(option.cases.value_or(0), judge.cases.size() - 1);
  const Screen screen = [&](const Design& one) { return judge.screen(one, first); };
  const bool again = std::exchange(option.cases, judge.cases.size()).has_value();
  Design guess = with_pool(
      design, pool,
      sibling != nullptr ? scaled_to(sibling->design, option.design.type, space_.pools[pool]) : option.design);
  const bool fixed = option.design.strategy == Strategy::fixed;
  // Nothing of it is less than it was, or than it can be.
  if (sibling == nullptr && (again || !fixed) &&
      option.design.base <= space_.pools[pool].types[option.design.type].most && screen(guess).passes)
    return;

  design.pools[pool] = space_.upper_bound(pool, option.design.type, option.design.strategy);
  // A window's warm-up can make up for a lower base, so that is tried before a base that holds everyone.
  Design lean = design;
  if (!design.pools[pool].warm.empty())
    lean.pools[pool].base = std::min(guess.pools[pool].base, design.pools[pool].base);
  if (screen(lean).passes) {
    design = lean;
  } else if (!screen(design).passes) {
    option.cases.reset();
    option.price = INFINITY;
    return;
  }
  // The first guess is a seat for everyone in a window, and the node that may be lost.
  const PoolSpace& own = space_.pools[pool];
  for (size_t i = 0; !again && sibling == nullptr && i < guess.pools[pool].warm.size(); ++i) {
    const NodeType& type = own.types[option.design.type];
    guess.pools[pool].warm[i] =
        static_cast<int>(std::ceil(std::min(own.windows[i].sessions * type.per_session, type.need))) +
        (judge.stresses() > 0 ? 1 : 0);
    guess.pools[pool].lead = 1;
  }
  for (Batch& batch : dimensions_of(space_, pool, design.pools[pool]))
    design = lower(design, std::move(batch), screen, &guess, again);
  option.design = design.pools[pool];
}

}  // namespace analysis
