#include "analysis/experiments/sensitivity.hpp"

#include <deque>

#include "analysis/run/runner.hpp"
#include "analysis/study/edit.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

using models::Parameter;
using models::Unit;

constexpr size_t most_inputs = 9;
constexpr size_t most_refined = 3;
constexpr int runs_each = 2;
constexpr double strong = 2;
constexpr double mild = 1.25;

struct Candidate {
  const Parameter* row;
  double weight;  // a guess at the seconds of wait that ride on it
};

bool is_uncertain(const Parameter& row, const Result& result) {
  const models::Provenance& from = row.provenance;
  if (!scaled(row, strong)) return false;
  if (from.origin == models::Origin::assumed) return true;
  return from.fit && std::ranges::any_of(from.fit->load, [&](const auto& load) {
           return std::ranges::count(result.extrapolations, load.first, &Extrapolation::metric) > 0;
         });
}

// Roughly the seconds of the average wait that depend on an input, from the metric that it bears on.
double weight_of(const Parameter& row, const Result& result) {
  if (row.spec.rules.bears_on == nullptr) return 0;
  const Estimate& metric = result.metrics[row.spec.rules.bears_on];
  if (!metric.interval) return 0;
  const double wait = result.metrics.value("time_to_ready.mean");
  if (metric.unit != Unit::seconds) return metric.interval->value > 0 ? 0.1 * wait : 0;
  // Placeholders hide a boot or a pull only until it takes longer than they last.
  const bool new_nodes =
      result.metrics["nodes.boot_time"].interval && (metric.name == "wait.node" || metric.name == "wait.pull");
  return metric.interval->value + (new_nodes ? 0.2 * wait : 0);
}

class Prober {
 public:
  Prober(const Study& study, const Result& result, Runner& runner) : study_(study), result_(result), runner_(runner) {}

  // With each input off by `error`, in the direction that could flip the verdict. None for one that cannot be.
  std::vector<std::optional<Influence>> probe(const std::vector<const Parameter*>& rows, double error) {
    const int runs = std::min(runs_each, result_.replications);
    std::deque<std::optional<Trial>> trials;
    std::vector<Runner::Request> requests{{&baseline_, runs}};
    for (const Parameter* row : rows) {
      if (trials.emplace_back(trial_of(*row, factor_for(*row, error)))) requests.push_back({&*trials.back(), runs});
    }
    runner_.extend(requests);
    std::vector<std::optional<Influence>> influences(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      if (trials[i]) influences[i] = influence_of(*rows[i], factor_for(*rows[i], error), *trials[i]);
    }
    return influences;
  }

 private:
  double factor_for(const Parameter& row, double error) const {
    const bool more_is_worse = row.unit != Unit::bandwidth && row.path.back() != "patience";
    return more_is_worse == result_.meets_objectives() ? error : 1 / error;
  }

  std::optional<Trial> trial_of(const Parameter& row, double factor) const {
    const auto value = scaled(row, factor);
    if (!value) return std::nullopt;
    Overlay overlay;
    overlay.set(row.path, *value);
    if (const auto& range = row.range) {
      io::Node ends = io::Node::list();
      for (const double end : {range->low, range->high})
        ends.children.push_back(io::Node::scalar(write_value(end * factor, *row.unit)));
      io::Node ranged = io::Node::map();
      ranged.set("value", *value);
      ranged.set("range", ends);
      overlay.set(row.path, ranged);
    }
    // With its range, or the draws of a calibrated value, so that the pairs still differ in nothing else.
    io::Node draws = io::Node::list();
    for (const double draw : row.provenance.draws) draws.children.push_back(io::Node::scalar(std::to_string(draw)));
    overlay.set({"provenance", row.key, "origin"}, "assumed");
    overlay.set({"provenance", row.key, "draws"}, draws);
    try {
      return Trial{study_.overlaid(overlay), result_.seed};
    } catch (const io::InputError&) {
      return std::nullopt;  // no valid scenario has that value
    }
  }

  // The bound of the full result, moved by as much as the paired runs moved.
  Influence influence_of(const Parameter& row, double factor, const Trial& trial) const {
    const bool met = result_.meets_objectives();
    const std::vector<Verdict> before = baseline_.worst_cases();
    const std::vector<Verdict> after = trial.worst_cases();
    Influence most{row.key, io::to_flow_yaml(row.value),
                   row.provenance.origin == models::Origin::assumed ? "assumed" : "extrapolated", factor};
    bool all_met = true;
    for (size_t i = 0; i < after.size(); ++i) {
      const Verdict& verdict = result_.objectives[i];
      const Objective& objective = verdict.objective;
      if (!verdict.judged.interval || !before[i].judged.interval || !after[i].judged.interval) {
        all_met = false;
        continue;
      }
      const double bound = objective.unfavourable(*verdict.judged.interval);
      const double shift = after[i].judged.interval->value - before[i].judged.interval->value;
      const double moved = std::isfinite(bound) && std::isfinite(shift)
                               ? std::max(bound + shift, 0.0)
                               : objective.unfavourable(*after[i].judged.interval);
      const bool holds = objective.allows(moved);
      all_met &= holds;
      const double share = (moved - bound) / (objective.limit - bound);
      const double used = holds != verdict.met ? (share >= 1 ? std::min(share, 10.0) : 10)
                          : share > 0          ? std::min(share, 1.0)
                                               : 0;
      if (verdict.met != met || (!most.objective.empty() && used <= most.margin_used)) continue;
      most.objective = full_text(objective);
      most.unit = objective.unit;
      most.before = bound;
      most.after = std::isfinite(moved) ? std::optional(moved) : std::nullopt;
      most.margin_used = used;
    }
    most.flips = all_met != met;
    return most;
  }

  const Study& study_;
  const Result& result_;
  Runner& runner_;
  Trial baseline_{study_, result_.seed};
};

}  // namespace

SensitivityResult find_sensitivity(const Study& study, const Result& result, Runner& runner) {
  SensitivityResult found{result.meets_objectives()};
  if (study.objectives.empty()) return found;
  const int simulations_before = runner.simulations();
  std::vector<Candidate> candidates;
  for (const Parameter& row : study.parameters.rows) {
    if (!is_uncertain(row, result)) continue;
    ++found.uncertain_inputs;
    if (const double weight = weight_of(row, result); weight > 0) candidates.push_back({&row, weight});
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::weight);
  std::vector<const Parameter*> rows;
  for (size_t i = 0; i < std::min(candidates.size(), most_inputs); ++i) rows.push_back(candidates[i].row);

  Prober prober(study, result, runner);
  for (auto& influence : prober.probe(rows, strong)) {
    if (influence) found.influences.push_back(std::move(*influence));
  }
  const auto rank = [](const Influence& influence) {
    return std::tuple(!influence.flips, std::round(100 * std::abs(std::log(influence.factor))), -influence.margin_used);
  };
  std::ranges::stable_sort(found.influences, {}, rank);

  rows.clear();
  for (const Influence& influence : found.influences) {
    if (influence.flips && rows.size() < most_refined) rows.push_back(study.parameters.find(influence.key));
  }
  const auto milder = prober.probe(rows, mild);
  for (size_t i = 0; i < milder.size(); ++i) {
    if (milder[i] && milder[i]->flips) found.influences[i] = *milder[i];
  }
  std::ranges::stable_sort(found.influences, {}, rank);
  found.simulations = runner.simulations() - simulations_before;
  return found;
}

SensitivityResult find_sensitivity(const Study& study, const Result& result, const RunOptions& options) {
  Runner runner(options);
  runner.expect(runs_each * (1.0 + most_inputs + most_refined), study.scenario.registered_users());
  return find_sensitivity(study, result, runner);
}

}  // namespace analysis
