#include "analysis/sizing/dimension.hpp"

#include <algorithm>

namespace analysis {
namespace {

// What is known of one dimension.
struct Bracket {
  int fails;
  int passes;
  int next;
  int step;
  int most;
  double precision;
  bool went_up = false;
  bool went_down = false;

  bool is_open() const { return passes - fails > std::max(1.0, precision * passes); }
  int trial() const { return is_open() ? std::clamp(next, fails + 1, passes - 1) : passes; }

  // Gallops away from the first trial until it has crossed the edge, and then bisects.
  void learn(bool enough) {
    const int tried = trial();
    (enough ? passes : fails) = tried;
    (enough ? went_down : went_up) = true;
    if (passes <= fails) passes = std::min(tried + std::max(1, static_cast<int>(precision * tried)), most);
    const int middle = fails + (passes - fails) / 2;
    next = went_up && went_down ? middle : enough ? std::max(tried - step, middle) : std::min(tried + step, middle);
    step *= 2;
  }
};

// A window is to blame if a tenth of its users are late, or half the share of the worst.
std::vector<bool> blamed(const Batch& batch, const std::vector<Bracket>& brackets, const std::vector<double>& late) {
  std::vector<double> shares;
  for (const Dimension& dimension : batch) {
    const Window* window = dimension.window;
    const auto is_in = [&](double time) { return time >= 60.0 * window->from && time < 60.0 * window->until; };
    const bool can_rise = brackets[shares.size()].trial() < brackets[shares.size()].most;
    shares.push_back(!can_rise           ? 0
                     : batch.size() == 1 ? 1
                     : window == nullptr ? 0
                                         : static_cast<double>(std::ranges::count_if(late, is_in)) / window->sessions);
  }
  const double enough = std::min(0.1, std::ranges::max(shares) / 2);
  std::vector<bool> found;
  found.reserve(shares.size());
  for (const double share : shares) found.push_back(share > 0 && share >= enough);
  return found;
}

}  // namespace

std::vector<Batch> dimensions_of(const Space& space, size_t pool, const PoolDesign& design) {
  constexpr double warm_precision = 0.03;
  const PoolSpace& own = space.pools[pool];
  const auto member = [pool](int PoolDesign::* count) {
    return [pool, count](Design& of) -> int& { return of.pools[pool].*count; };
  };
  const bool fixed = design.strategy == Strategy::fixed;
  const int least = fixed ? std::max(own.fewest, own.floor) : design.strategy == Strategy::prewarm ? own.floor : 0;
  std::vector<Batch> batches{{{member(&PoolDesign::base), least, fixed ? 0 : warm_precision}}};
  if (space.study.scenario.cluster.pools[pool].spot.share > 0 && !own.is_given())
    batches.push_back({{member(&PoolDesign::on_demand)}});
  if (design.warm.empty()) return batches;
  Batch& warm = batches.emplace_back();
  for (size_t i = 0; i < design.warm.size(); ++i)
    warm.push_back(
        {[pool, i](Design& of) -> int& { return of.pools[pool].warm[i]; }, 0, warm_precision, &own.windows[i]});
  batches.push_back({{member(&PoolDesign::lead)}});
  return batches;
}

Design lower(Design safe, Batch batch, const Screen& screen, const Design* guess, bool is_floor) {
  Design start = guess != nullptr ? *guess : safe;
  std::vector<Bracket> brackets;
  for (const Dimension& dimension : batch) {
    const int most = dimension.at(safe);
    const int first =
        std::min(guess != nullptr ? std::max(dimension.at(start), dimension.least) : dimension.least, most);
    const int step = guess != nullptr ? std::max(1, static_cast<int>(dimension.precision * first)) : most;
    brackets.push_back(
        {(is_floor ? first : std::min(dimension.least, most)) - 1, most, first, step, most, dimension.precision});
  }
  while (true) {
    Design trial = safe;
    for (size_t i = 0; i < batch.size(); ++i) batch[i].at(trial) = brackets[i].trial();
    const bool open = std::ranges::any_of(brackets, &Bracket::is_open);
    if (!open && std::ranges::all_of(brackets, [](const Bracket& one) { return one.passes == one.most; })) return trial;
    const Outcome outcome = screen(trial);
    if (outcome.passes && !open) return trial;
    const std::vector<bool> short_of =
        outcome.passes ? std::vector<bool>(batch.size()) : blamed(batch, brackets, outcome.late);
    if (!outcome.passes && std::ranges::count(short_of, true) == 0) break;
    for (size_t i = 0; i < batch.size(); ++i) {
      if (short_of[i] || brackets[i].is_open()) brackets[i].learn(!short_of[i]);
    }
  }
  // The run does not say which of them fell short, so each half is tried by itself.
  if (batch.size() == 1) return safe;
  const auto middle = batch.begin() + std::ssize(batch) / 2;
  safe = lower(safe, {batch.begin(), middle}, screen, guess, is_floor);
  return lower(safe, {middle, batch.end()}, screen, guess, is_floor);
}

}  // namespace analysis
