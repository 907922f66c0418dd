#include "analysis/experiments/limit.hpp"

#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/experiments/edge.hpp"
#include "analysis/run/runner.hpp"

namespace analysis {
namespace {

constexpr int screening_runs = 2;
constexpr size_t most_ceilings = 3;

// One scenario at loads that are numbered in rising order.
class Loads {
 public:
  Loads(std::function<Study(int)> study_at, Runner& runner) : study_at_(std::move(study_at)), runner_(runner) {}

  Trial& at(int load) {
    if (!trials_.contains(load)) trials_.emplace(load, Trial{study_at_(load), runner_.options().seed});
    Trial& trial = trials_.at(load);
    runner_.extend({{&trial, std::min(screening_runs, runner_.options().replications)}});
    return trial;
  }
  bool passes(int load) { return first_missed(at(load).worst_cases()) == nullptr; }

  // Two runs find the edge; `run`'s own verdict on `replications` then moves it down if it must.
  Edge find(const EdgeSearch& search, int replications) {
    Edge edge = find_edge(search, [&](int load) { return passes(load); });
    if (edge.fails > 0 && (missed(edge.fails).unit == models::Unit::count || is_a_count(cause(edge.fails))))
      edge = find_edge({edge.passes, 1, search.most}, [&](int load) { return passes(load); }, edge);
    if (edge.passes == 0 || replications == 0) return edge;
    const auto holds = [&](int load) {
      Trial& trial = at(load);
      return runner_.complete(trial, replications, 0.05) && first_missed(judge(trial.study, trial.runs)) == nullptr;
    };
    if (holds(edge.passes)) return edge;
    const int step = std::max(1, static_cast<int>(edge.passes * search.precision));
    return find_edge({edge.passes - step, step, search.most, search.precision}, holds, {0, edge.passes});
  }

  // These two are for a load that fails.
  Objective missed(int load) {
    const Trial& trial = at(load);
    for (const auto& verdicts : {trial.worst_cases(), judge(trial.study, trial.runs)}) {
      if (const Verdict* verdict = first_missed(verdicts)) return verdict->objective;
    }
    return trial.study.objectives.front();
  }
  Bottleneck cause(int load) { return runner_.blame(at(load), missed(load)); }

  Load describe(int load) {
    const Trial& trial = at(load);
    return load_of(trial.study.scenario, estimate(trial.study, trial.runs));
  }

 private:
  static bool is_a_count(const Bottleneck& cause) {
    return cause.kind == Cause::seats || cause.kind == Cause::quota || cause.kind == Cause::server_limit;
  }

  std::function<Study(int)> study_at_;
  Runner& runner_;
  std::map<int, Trial> trials_;
};

bool is_same(const Bottleneck& a, const Bottleneck& b) { return a.kind == b.kind && a.subject == b.subject; }

struct Lifted {
  Bottleneck cause;
  int users;  // at which it was met
};

// With enough of each lifted thing to stay out of the way at this head count.
Study lifted(const Study& study, const std::vector<Lifted>& lifts, int users) {
  Study result = study.overlaid(head_count(study.scenario, users));
  for (const Lifted& lift : lifts) {
    // Nodes load the control plane, so they only grow in step with the users.
    const bool seats = lift.cause.kind == Cause::seats;
    const double factor = (seats ? 1.5 : 10) * std::max(1.0, 1.0 * users / lift.users);
    result = result.overlaid(relieve(result, {lift.cause.kind, seats ? "" : lift.cause.subject}, factor).overlay);
  }
  return result;
}

class Climber {
 public:
  Climber(const Study& study, const CeilingSearch& search, Runner& runner)
      : study_(study), search_(search), runner_(runner) {}

  Ceilings climb() {
    Ceilings ceilings;
    int start = heads_of(study_.scenario);
    while (ceilings.found.size() < most_ceilings) {
      const bool first = ceilings.found.empty();
      Loads loads = with(lifts_);
      const int step = std::max(1, static_cast<int>(start * (first ? search_.first_step : 0.5)));
      const Edge edge =
          loads.find({start, step, search_.most_users, search_.precision}, first ? search_.replications : 0);
      if (first) first_ = loads.at(std::max(edge.passes, 1));
      if (edge.fails == 0) {
        ceilings.clear_up_to = edge.passes;
        break;
      }
      Ceiling ceiling{edge.passes > 0 ? loads.describe(edge.passes) : Load{}, edge.fails, cause_of(loads, edge.fails),
                      full_text(loads.missed(edge.fails))};
      // A relief that left the same cause in place, at no more users, is none.
      if (!first && edge.fails <= start && is_same(ceiling.cause, lifts_.back().cause)) {
        ceilings.found.back().lifted.clear();
        break;
      }
      if (can_lift(loads.at(edge.fails).study, ceiling.cause))
        ceiling.lifted = relieve(loads.at(edge.fails).study, ceiling.cause, 2).text;
      ceilings.found.push_back(ceiling);
      if (ceiling.lifted.empty()) break;
      lifts_.push_back({ceiling.cause, edge.fails});
      start = edge.fails;
    }
    return ceilings;
  }

  // At the first ceiling.
  Trial& first() { return *first_; }

 private:
  Loads with(const std::vector<Lifted>& lifts) {
    return {[this, lifts](int users) { return lifted(study_, lifts, users); }, runner_};
  }

  bool can_lift(const Study& study, const Bottleneck& cause) const {
    const auto same = [&](const Lifted& lift) { return is_same(lift.cause, cause); };
    return std::ranges::none_of(lifts_, same) && !relieve(study, cause, 2).text.empty();
  }

  static Bottleneck cause_of(Loads& loads, int fails) {
    Bottleneck cause = loads.cause(fails);
    cause.sentence = fmt::format("At {}: {}", loads.describe(fails).count_text(fails), cause.sentence);
    return cause;
  }

  const Study& study_;
  CeilingSearch search_;
  Runner& runner_;
  std::vector<Lifted> lifts_;
  std::optional<Trial> first_;
};

double longest_window(const models::Scenario& scenario) {
  double longest = 0;
  for (const models::GroupConfig& group : scenario.groups) {
    for (const models::Rush& rush : group.arrival.rushes(group.count, {}, {scenario.run.week_time, sim::days(366)}))
      longest = std::max(longest, rush.window.value);
  }
  return longest;
}

void find_fastest(const Study& study, Runner& runner, LimitResult& result) {
  // Paces are numbered in steps of 2%, from 16 times slower than the scenario's to a window of one second.
  constexpr int per_doubling = 35;
  constexpr int own_pace = 4 * per_doubling + 1;
  const double window = longest_window(study.scenario);
  if (study.scenario.registered_users() == 0) {
    result.no_fastest_because = "it is only searched for users";
    return;
  }
  if (!stretched_arrivals(study, 1)) {
    result.no_fastest_because = "a trace or a daily curve sets the pace";
    return;
  }
  if (window < 1) {
    result.no_fastest_because = "the scenario's users already come at once";
    return;
  }
  const auto study_at = [&](int pace) {
    const double factor = std::exp2(1.0 * (own_pace - pace) / per_doubling);
    return study.overlaid(*stretched_arrivals(study, std::min(factor, std::max(1.0, sim::days(300).value / window))));
  };
  Loads loads(study_at, runner);
  const int fastest = own_pace + static_cast<int>(std::ceil(per_doubling * std::log2(window)));
  const Edge edge = loads.find({own_pace, per_doubling, fastest}, runner.options().replications);
  if (edge.passes == 0) {
    result.no_fastest_because = fmt::format("{} users miss {} even in a window 16 times as long", result.given.users,
                                            full_text(loads.missed(1)));
    return;
  }
  result.fastest = {loads.describe(edge.passes), edge.fails == 0,
                    edge.fails == 0 ? Bottleneck{} : loads.cause(edge.fails)};
}

}  // namespace

Ceilings find_ceilings(const Study& study, const CeilingSearch& search, Runner& runner) {
  return Climber(study, search, runner).climb();
}

LimitResult find_limit(const Study& study, const RunOptions& options, int most_users) {
  require_objectives(study, "limit");
  const int users = heads_of(study.scenario);
  if (most_users == 0) most_users = std::clamp(10 * users, 5000, 1'000'000);
  study.overlaid(head_count(study.scenario, most_users));  // refuses a load too large to simulate
  Runner runner(options);
  runner.expect(150 + 5 * options.replications, users);

  Climber climber(study, {.most_users = most_users, .replications = options.replications}, runner);
  LimitResult result{.ceilings = climber.climb()};
  runner.extend({{&climber.first(), options.replications}});
  result.result = runner.result_of(climber.first());
  result.most = result.ceilings.found.empty() ? load_of(climber.first().study.scenario, result.result.metrics)
                                              : result.ceilings.found.front().load;
  result.given = Loads([&](int) { return study; }, runner).describe(users);
  find_fastest(study, runner, result);
  result.run_outs = find_run_outs(study, climber.first(), most_users, runner);
  result.searched_up_to = most_users;
  result.simulations = runner.simulations();
  return result;
}

}  // namespace analysis
