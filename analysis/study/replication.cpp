#include "analysis/study/replication.hpp"

#include <numeric>
#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "analysis/metrics/recorder.hpp"
#include "models/world/month.hpp"
#include "models/world/scenario.hpp"
#include "sim/isolation.hpp"

// How a replication crosses the pipe from its child process.
namespace cereal {

template <class Archive>
void serialize(Archive& archive, sim::Duration& time) {
  archive(time.value);
}
template <class Archive>
void serialize(Archive& archive, models::Visit::Step& step) {
  archive(step.total, step.think);
}
template <class Archive>
void serialize(Archive& archive, models::Visit& visit) {
  archive(visit.group, visit.arrived, visit.ended, visit.outcome, visit.retries, visit.throttled, visit.timeouts,
          visit.spawn_wait, visit.pod_start, visit.waits, visit.steps);
}
template <class Archive>
void serialize(Archive& archive, analysis::Timeline::Series& series) {
  archive(series.name, series.values);
}
template <class Archive>
void serialize(Archive& archive, analysis::Replication::Pool& pool) {
  archive(pool.peak_filled, pool.filled_hours, pool.priced, pool.node_hours);
}
template <class Archive>
void serialize(Archive& archive, analysis::Replication& run) {
  archive(run.values, run.judged, run.objectives, run.by_cohort, run.cohorts, run.times_to_ready, run.spawn_waits,
          run.pools, run.late, run.visits, run.timeline.times, run.timeline.series);
}

}  // namespace cereal

namespace analysis {
namespace {

std::vector<models::Visit> by_arrival(std::vector<models::Visit>& visits, size_t most) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(visits.size());
  for (const models::Visit& visit : visits) order.emplace_back(visit.arrived.value, order.size());
  std::ranges::stable_sort(order, {}, &std::pair<double, size_t>::first);
  std::vector<models::Visit> chosen(std::min(visits.size(), most));
  for (size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = std::move(visits[order[i * visits.size() / chosen.size()].second]);
  return chosen;
}

void add_cohorts(const Study& study, const Recorder& recorder, MetricList& metrics, Replication& run) {
  const size_t groups = study.scenario.groups.size();
  std::vector<MetricList> others = measure(recorder, std::span(study.cohorts).subspan(groups));
  const auto metric_of = [&](size_t cohort, const std::string& name) -> const Metric& {
    return cohort < groups ? metrics["groups." + study.cohorts[cohort].name + '.' + name]
                           : others[cohort - groups][name];
  };
  for (size_t cohort = 0; cohort < study.cohorts.size(); ++cohort) {
    Replication::Values& row = run.cohorts.emplace_back();
    for (const char* column : cohort_columns) row.push_back(metric_of(cohort, column).value);
  }
  for (const Objective& objective : study.objectives) {
    std::optional<double> judged = metrics[objective.metric].judged;
    Replication::Values& each = run.by_cohort.emplace_back();
    const bool adds_up = objective.unit == models::Unit::count;
    if (judged && !objective.for_all_groups) judged = 0;
    for (const size_t cohort : objective.cohorts) {
      const std::optional<double>& own = each.emplace_back(metric_of(cohort, objective.in_cohort).judged);
      if (!judged || !own) continue;
      if (!adds_up) judged = std::max(*judged, *own);
      if (adds_up && !objective.for_all_groups && cohort < groups) *judged += *own;
    }
    run.objectives.push_back(judged);
  }
}

void add_pools(const Recorder& recorder, Replication& run) {
  for (const models::Usage::Pool& used : recorder.usage.pools) {
    const size_t index = run.pools.size();
    Replication::Pool& pool = run.pools.emplace_back(Replication::Pool{used.peak_filled});
    for (const std::vector<double>& group : used.held) pool.filled_hours += std::reduce(group.begin(), group.end());
    if (!recorder.month) continue;
    pool.priced = recorder.month->pools[index].amount.priced;
    pool.node_hours = recorder.month->pools[index].node_hours;
  }
}

void add_late_arrivals(const Study& study, const Recorder& recorder, Replication& run) {
  std::vector<std::pair<const Cohort*, double>> missed;  // with the longest wait that is allowed
  for (size_t index = 0; index < study.objectives.size(); ++index) {
    const Objective& objective = study.objectives[index];
    for (size_t i = 0; objective.unit == models::Unit::seconds && i < objective.cohorts.size(); ++i) {
      const std::optional<double>& value = run.by_cohort[index][i];
      if (value && !objective.allows(*value))
        missed.emplace_back(&study.cohorts[objective.cohorts[i]], objective.limit);
    }
  }
  for (const models::Visit& visit : recorder.visits) {
    const auto is_late = [&](const auto& miss) {
      const auto& [cohort, limit] = miss;
      return cohort->group == visit.group && (visit.ended - visit.arrived).value > limit &&
             (cohort->meetings.empty() || std::ranges::count(cohort->meetings, visit.meeting) > 0);
    };
    const bool brought_restart = visit.timeouts > 0 && recorder.spawner_restarts > 0;
    if (visit.outcome != models::Failure::none || brought_restart || std::ranges::any_of(missed, is_late))
      run.late.push_back(visit.arrived.value);
  }
}

// Own servers with no price have no cost to divide, and the rest of the bill goes by the hour whatever users do.
bool month_follows_from_run(const models::Scenario& scenario) {
  const auto is_unpriced = [](const models::PoolConfig& pool) {
    return pool.owned && pool.min == pool.max && !pool.machine.prices.on_demand;
  };
  return scenario.subscriptions.empty() && std::ranges::all_of(scenario.cluster.pools, is_unpriced);
}

Recorder record(const models::Scenario& scenario, sim::Seed seed, bool detailed, bool bills) {
  Recorder live(scenario);
  live.keeps_timeline = detailed;
  if (!bills || month_follows_from_run(scenario)) {
    models::simulate(scenario, seed, live);
    if (!bills) return live;
    models::Usage month;
    if (live.usage.hours > 0) month.add(live.usage, models::one_month / sim::hours(live.usage.hours));
    live.month.emplace(scenario, std::move(month));
    return live;
  }
  std::optional<Recorder> run;
  models::Usage month = models::simulate_month(scenario, seed, live, [&] {
    run.emplace(live);
    live.keeps_timeline = false;
  });
  run->month.emplace(scenario, std::move(month));
  return std::move(*run);
}

Replication simulate(const Job& job, size_t most_visits) {
  const Study& study = *job.study;
  const sim::Seed seed(job.seed);
  // The first replication, which charts show, has the best estimates. The others take consecutive draws, from a
  // place that the seed chooses.
  models::Draw draw{.factors = job.factors};
  if (job.number > 0) draw.index = (seed / "draw").stream().below(1 << 20) + size_t{1} * job.number;
  bool uncertain = false;
  for (const models::Parameter& row : study.parameters.rows) {
    if (row.range && job.draws_ranges && job.number > 0)
      draw.factors.emplace(row.key, factor_in(row, job.seed, job.number));
    uncertain |= !row.provenance.draws.empty() && job.number > 0;
  }
  std::optional<Study> drawn;
  if (uncertain || !draw.factors.empty()) drawn = Study::load(study.name, study.layers, &draw);
  const models::Scenario& scenario = drawn ? drawn->scenario : study.scenario;
  const bool judged_by_month = std::ranges::any_of(study.objectives, [&](const Objective& objective) {
    return study.metrics[study.metric_index(objective.metric)].monthly;
  });
  Recorder recorder = record(scenario, seed / job.number, job.detailed, job.bills || judged_by_month);

  Replication run;
  MetricList metrics{measure(recorder)};
  for (const Metric& metric : metrics.metrics) {
    run.values.push_back(metric.value);
    run.judged.push_back(metric.judged);
  }
  add_cohorts(study, recorder, metrics, run);
  for (const models::Visit& visit : recorder.visits) {
    if (visit.outcome != models::Failure::none) continue;
    run.times_to_ready.push_back((visit.ended - visit.arrived).value);
    if (!visit.found_running) run.spawn_waits.push_back(visit.spawn_wait.value);
  }
  add_pools(recorder, run);
  add_late_arrivals(study, recorder, run);
  if (job.detailed) {
    run.visits = by_arrival(recorder.visits, most_visits);
    run.timeline = recorder.timeline();
  }
  return run;
}

}  // namespace

double factor_in(const models::Parameter& row, int seed, int number) {
  return number == 0 ? 1 : row.range->factor_at(sim::stratified(sim::Seed(seed) / "ranges" / row.key, number - 1));
}

void replicate(const std::vector<Job>& jobs, const RunOptions& options,
               const std::function<void(size_t, Replication)>& take) {
  size_t done = 0;
  sim::run_isolated(
      jobs.size(), options.jobs,
      [&](size_t index) {
        std::ostringstream bytes;
        cereal::BinaryOutputArchive{bytes}(simulate(jobs[index], options.most_visits));
        return std::move(bytes).str();
      },
      [&](size_t index, std::string text) {
        std::istringstream bytes(std::move(text));
        Replication run;
        cereal::BinaryInputArchive{bytes}(run);
        take(index, std::move(run));
        if (options.progress) options.progress(++done, jobs.size());
      });
}

std::vector<Replication> replicate(const std::vector<Job>& jobs, const RunOptions& options) {
  std::vector<Replication> runs(jobs.size());
  replicate(jobs, options, [&](size_t index, Replication run) { runs[index] = std::move(run); });
  return runs;
}

std::vector<Replication> replicate(const Study& study, const RunOptions& options, int detailed) {
  std::vector<Job> jobs;
  jobs.reserve(options.replications);
  for (int number = 0; number < options.replications; ++number)
    jobs.push_back({&study, options.seed, number, number < detailed, options.draws_ranges, {}, options.bills});
  return replicate(jobs, options);
}

}  // namespace analysis
