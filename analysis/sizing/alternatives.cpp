// Designs beside the one that was found. They are screened on its hard cases, and not confirmed.
#include <algorithm>

#include <fmt/format.h>

#include "analysis/sizing/facts.hpp"

namespace analysis {
namespace {

using Role = Alternative::Role;

class Neighbours {
 public:
  Neighbours(Sized& sized, Judge& judge, const Design& chosen)
      : sized_(sized), judge_(judge), space_(judge.space), chosen_(chosen), price_(judge.price(chosen)) {}

  void add_given() {
    const Design given{.given = true};
    if (!chosen_.given && std::isfinite(judge_.price(given).total))
      add(Role::given, "the scenario's own", given, judge_);
  }

  // With one step less, or one more, of the count that moves the bill most.
  void add_next(Role role) {
    const int way = role == Role::cheaper ? -1 : 1;
    std::vector<Design> designs;
    for (size_t pool = 0; pool < space_.pools.size(); ++pool) {
      if (space_.pools[pool].is_given()) continue;
      Design design = chosen_;
      PoolDesign& own = design.pools[pool];
      const int least = dimensions_of(space_, pool, own).front().front().least;
      const auto step = [&](int& count, int floor) {
        count = std::clamp(count + way * std::max(1, count / 10), std::min(floor, count),
                           std::max(count, space_.pools[pool].types[own.type].most));
      };
      if (own.warm.empty() || way < 0) step(own.base, least);
      for (int& count : own.warm) {
        count = std::max(count, own.base);
        step(count, 0);
      }
      designs.push_back(design);
    }
    const std::vector<Price> prices = judge_.prices(designs);
    const auto furthest = std::ranges::max_element(
        prices, {}, [&](const Price& price) { return std::isfinite(price.total) ? way * price.total : -HUGE_VAL; });
    if (furthest == prices.end() || way * (furthest->total - price_.total) < 0.5 || !std::isfinite(furthest->total))
      return;
    const Design& design = designs[furthest - prices.begin()];
    if (judge_.screen(design).passes == (role == Role::safer))
      add(role, role == Role::safer ? "safer" : "cheaper", design, judge_);
  }

  void add_waits() {
    const auto& objectives = space_.study.objectives;
    const auto wait = std::ranges::find_if(
        objectives, [](const Objective& one) { return one.unit == models::Unit::seconds && !one.cohorts.empty(); });
    if (wait == objectives.end()) return;
    for (const double factor : {0.5, 2.0}) {
      Objective other = *wait;
      other.limit *= factor;
      Overlay change;
      change.set({"objectives", wait->metric}, "<= " + write_value(other.limit, other.unit));
      add_under(Role::wait, full_text(other), change, {}, factor < 1);
    }
  }

  void add_without_spare() {
    if (judge_.stresses() == 0) return;
    Overlay change;
    change.set({"sizing", "headroom"}, "false");
    change.set({"sizing", "lose_zone"}, "false");
    add_under(Role::no_spare, "with nothing to spare", change, {}, false);
  }

  // Inputs that one measurement settles are taken together.
  void add_measured() {
    struct Measurement {
      const char* what;
      std::string_view bears_on;
    };
    const size_t before = sized_.alternatives.size();
    for (const auto& [what, bears_on] : {Measurement{"the time that a node takes to start", "wait.node"},
                                         {"the speed of image pulls", "wait.pull"},

                                         {"the control plane's CPU costs", "control_plane"}}) {
      if (bears_on == "control_plane" && chosen_.control_plane == 0) continue;
      std::map<std::string, double> factors;
      const char* how = "";
      for (const models::Parameter& row : space_.study.parameters.rows) {
        const models::Spec::Rules& rules = row.spec.rules;
        if (!row.range || rules.bears_on == nullptr || !std::string_view(rules.bears_on).starts_with(bears_on))
          continue;
        if (factors.empty() && rules.doubt.measure != nullptr) how = rules.doubt.measure;
        factors[row.key] = 1;
      }
      const size_t count = sized_.alternatives.size();
      if (!factors.empty()) add_under(Role::measured, what, {}, factors, false);
      if (sized_.alternatives.size() > count) sized_.alternatives.back().reason = how;
    }
    std::vector<Alternative>& all = sized_.alternatives;
    const auto month = [](const Alternative& one) { return one.cost.interval.value_or(Interval{}).value; };
    std::stable_sort(all.begin() + static_cast<ptrdiff_t>(before), all.end(),
                     [&](const auto& a, const auto& b) { return month(a) < month(b); });
    all.resize(std::min(all.size(), before + 1));
  }

 private:
  // The same machines and means, with the counts that other terms need.
  void add_under(Role role, const std::string& condition, const Overlay& change,
                 const std::map<std::string, double>& factors, bool stricter) {
    Space space = space_;
    space.study = space_.study.overlaid(change);
    Judge judge(space, judge_.runner);
    judge.harms = judge_.harms;
    judge.factors = factors;
    judge.cases = judge_.cases;
    for (Case& one : judge.cases) one.stress = std::min(one.stress, judge.stresses());
    const Screen screen = [&](const Design& design) { return judge.screen(design); };
    Design design = chosen_;
    if (stricter && !screen(design).passes) {
      design = space.upper_bound();
      for (size_t pool = 0; pool < space.pools.size(); ++pool)
        design.pools[pool] = space.upper_bound(pool, chosen_.pools[pool].type, chosen_.pools[pool].strategy);
      if (!screen(design).passes) {
        sized_.alternatives.push_back(
            {.role = role, .reason = "More of these machines would not be enough.", .condition = condition});
        return;
      }
      for (size_t knob = 0; knob < space.knobs.size(); ++knob)
        design = lower(design, {{[knob](Design& of) -> int& { return of.knobs[knob]; }}}, screen, &chosen_, true);
    }
    design = lower(design, {{[](Design& of) -> int& { return of.control_plane; }}}, screen, &chosen_, stricter);
    for (size_t pool = 0; pool < space.pools.size(); ++pool) {
      for (Batch& batch : dimensions_of(space, pool, design.pools[pool])) {
        // A few percent are enough to show a trade-off.
        for (Dimension& dimension : batch) dimension.precision = std::max(dimension.precision, 0.05);
        design = lower(design, std::move(batch), screen, &chosen_, stricter);
      }
    }
    const double saving = price_.total - judge_.price(design).total;
    if (role == Role::measured && saving < 0.01 * price_.total) return;
    // The chosen design meets looser terms too.
    add(role, condition, stricter || saving > 0 ? design : chosen_, judge);
  }

  // Its month differs from the chosen design's by as much as it does at the best estimates.
  void add(Role role, std::string condition, const Design& design, Judge& judge) {
    Alternative alternative{role, facts_of(space_, design), sized_.result.metrics["cost.monthly.at_least"], true};
    if (auto& month = alternative.cost.interval)
      month->low = month->high = month->value += judge_.price(design).shown - price_.shown;
    alternative.condition = std::move(condition);
    alternative.replications = static_cast<int>(judge.cases.size());
    for (auto one = judge.cases.rbegin(); role <= Role::cheaper && alternative.passes && one != judge.cases.rend();
         ++one) {
      alternative.passes = judge.try_on(design, {*one}).front().passes;
      if (alternative.passes) continue;
      Miss miss = miss_of(judge, design, *one, false);
      alternative.reason = std::move(miss.text);
      alternative.objectives = std::move(miss.verdicts);
    }
    sized_.alternatives.push_back(std::move(alternative));
  }

  Sized& sized_;
  Judge& judge_;
  const Space& space_;
  const Design& chosen_;
  Price price_;
};

}  // namespace

void add_alternatives(Sized& sized, Search& search, const Design& chosen, bool trade_offs) {
  Neighbours neighbours(sized, search.judge, chosen);
  neighbours.add_given();
  if (!sized.feasible || chosen.given) return;
  neighbours.add_next(Role::cheaper);
  neighbours.add_next(Role::safer);
  if (!trade_offs) return;
  neighbours.add_waits();
  neighbours.add_without_spare();
  neighbours.add_measured();
}

}  // namespace analysis
