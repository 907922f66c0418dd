#include "analysis/study/replication.hpp"

#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "analysis/metrics/recorder.hpp"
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
void serialize(Archive& archive, analysis::Replication& run) {
  archive(run.values, run.judged, run.times_to_ready, run.spawn_waits, run.last_nodes, run.visits, run.timeline.times,
          run.timeline.series);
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

Replication simulate(const Job& job, size_t most_visits) {
  const Study& study = *job.study;
  const sim::Seed seed(job.seed);
  // The first replication, which charts show, has the best estimates. The others take consecutive draws, from a
  // place that the seed chooses.
  const bool uncertain =
      std::ranges::any_of(study.parameters.rows, [](const auto& row) { return !row.provenance.draws.empty(); });
  std::optional<Study> drawn;
  if (uncertain && job.number > 0)
    drawn = Study::load(study.name, study.layers, (seed / "draw").stream().below(1 << 20) + size_t{1} * job.number);
  const models::Scenario& scenario = drawn ? drawn->scenario : study.scenario;
  Recorder recorder(scenario);
  models::simulate(scenario, seed / job.number, recorder);

  Replication run;
  for (const Metric& metric : measure(recorder)) {
    run.values.push_back(metric.value);
    run.judged.push_back(metric.judged);
  }
  for (const models::Visit& visit : recorder.visits) {
    if (visit.outcome != models::Failure::none) continue;
    run.times_to_ready.push_back((visit.ended - visit.arrived).value);
    if (!visit.found_running) run.spawn_waits.push_back(visit.spawn_wait.value);
  }
  for (const Recorder::Pool& pool : recorder.pools) run.last_nodes.push_back(pool.nodes.last);
  if (job.detailed) {
    run.visits = by_arrival(recorder.visits, most_visits);
    run.timeline = recorder.timeline();
  }
  return run;
}

}  // namespace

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
    jobs.push_back({&study, options.seed, number, number < detailed});
  return replicate(jobs, options);
}

}  // namespace analysis
