#include "analysis/sizing/size.hpp"

#include <fmt/format.h>

#include "analysis/sizing/search.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using models::Unit;

// For the estimate of the time left.
constexpr int usual_search = 110;
constexpr int usual_extras = 90;

Sized size_at(const Study& study, int users, Runner& runner, bool trade_offs = false) {
  const Crowding crowding = study.scenario.cluster.placer.reserves ? Crowding{} : crowding_checks(study);

  Overlay overlay = head_count(study.scenario, users);
  overlay.add(crowding.overlay);
  Sized sized = size_for(study, overlay, runner, trade_offs);
  std::ranges::copy(crowding.notes, std::back_inserter(sized.cautions));
  return sized;
}

// A run's cost counts at the high end of its interval.
double spending(const Sized& sized, const Budget& budget) {
  if (!sized.cost.total.interval || !sized.cost.monthly) return INFINITY;
  return budget.monthly ? *sized.cost.monthly : sized.cost.total.interval->high;
}

// Cost is nearly a straight line in the head count, so each guess is interpolated.
Sized size_within(const Study& study, const Budget& budget, Runner& runner) {
  constexpr double precision = 0.02;
  const int most_users = std::clamp(10 * heads_of(study.scenario), 5000, 1'000'000);
  std::optional<Sized> within;
  std::optional<Sized> beyond;
  for (int users = heads_of(study.scenario);;) {
    runner.expect(2 * usual_search, users);
    Sized sized = size_at(study, users, runner);
    (sized.feasible && spending(sized, budget) <= budget.dollars ? within : beyond) = std::move(sized);
    const int low = within ? within->load.users : 0;
    const double spent = within ? spending(*within, budget) : 0;
    if (!beyond && low >= most_users) {
      within->cautions.push_back(fmt::format("The budget pays for more: the search stops at {} users.", low));
      return *within;
    }
    if (!beyond) {
      users = static_cast<int>(
          std::min(std::ceil(low * std::clamp(budget.dollars / std::max(spent, 1e-9), 1.25, 4.0)), 1.0 * most_users));
      continue;
    }
    const int gap = beyond->load.users - low;
    if (gap <= std::max(1.0, precision * low)) break;
    const double share = beyond->feasible ? (budget.dollars - spent) / (spending(*beyond, budget) - spent) : 0.5;
    users = low + std::clamp(static_cast<int>(gap * std::clamp(share, 0.2, within ? 0.8 : 0.5)), 1, gap - 1);
  }
  if (within) return *within;
  if (beyond->feasible) {
    beyond->feasible = false;
    beyond->missed = "budget of " + budget.text();
    beyond->reason = fmt::format("Even one user costs {}, on {}.",
                                 Budget{spending(*beyond, budget), budget.monthly}.text(), beyond->design.text);
  }
  return *beyond;
}

}  // namespace

Budget Budget::parse(std::string_view text) {
  std::string_view amount = io::trim(text);
  const bool monthly = amount.ends_with("/month");
  if (monthly) amount.remove_suffix(6);
  if (amount.starts_with('$')) amount.remove_prefix(1);
  const auto dollars = io::to_number(amount);
  if (!dollars || *dollars <= 0)
    throw io::InputError(fmt::format("--budget {}: give US dollars above zero, as 40 for one run or 2500/month", text));
  return {*dollars, monthly};
}

std::string Budget::text() const { return show_value(dollars, Unit::dollars) + (monthly ? " a month" : " a run"); }

void add_extras(Sized& sized, const Study& study, Runner& runner) {
  const Study designed = study_under(study, sized);
  sized.sensitivity = find_sensitivity(designed, sized.result, runner);
  if (!sized.feasible) return;
  sized.ceilings = find_ceilings(designed,
                                 {.most_users = std::min(2 * sized.load.users + 100, 1'000'000),
                                  .precision = 0.05,
                                  .first_step = 0.05,
                                  .replications = 0},
                                 runner);
}

void check_request(const Study& study, const SizeRequest& request) {
  constexpr size_t most_head_counts = 20;
  require_objectives(study, "size");
  if (request.budget && !request.users.empty())
    throw io::InputError("--budget finds the head count, so it cannot be given with --users; choose one");
  if (request.users.size() > most_head_counts)
    throw io::InputError(
        fmt::format("--users: {} head counts are above the limit of {}", request.users.size(), most_head_counts));
  const Metric& cost = study.metrics[study.metric_index("cost.total")];
  if (request.budget && !cost.value) throw io::InputError("--budget: the cost is unknown: " + cost.unknown_because);
}

double confidence_of(const SizeResult& result) {
  double least = 1;
  for (const Sized& sized : result.designs)
    least = std::min(least, sized.feasible ? share_shown(sized.runs, sized.missed_runs) : 1);
  return least < 1 ? least : 0;
}

SizeResult size(const Study& study, const SizeRequest& request, const RunOptions& options) {
  check_request(study, request);
  Runner runner(options);
  SizeResult result{study.name, options.seed, options.replications, 0, request.budget};
  const std::vector<int> head_counts = request.users.empty() ? std::vector{heads_of(study.scenario)} : request.users;
  for (const int users : head_counts) {
    study.overlaid(head_count(study.scenario, users));  // refuses a load too large to simulate
    runner.expect(usual_search + 3 * options.replications + (request.thorough ? usual_extras : 0), users);
  }
  for (const int users : head_counts) {
    result.designs.push_back(request.budget
                                 ? size_within(study, *request.budget, runner)
                                 : size_at(study, users, runner, request.trade_offs && head_counts.size() == 1));
    if (request.thorough) add_extras(result.designs.back(), study, runner);
  }
  result.simulations = runner.simulations();
  result.confidence = confidence_of(result);
  return result;
}

}  // namespace analysis
