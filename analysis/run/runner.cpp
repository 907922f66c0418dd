#include "analysis/run/runner.hpp"

#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/study/load.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

long misses(const Trial& trial, const Objective& objective) {
  const size_t index = trial.study.metric_index(objective.metric);
  return std::ranges::count_if(
      trial.runs, [&](const Replication& run) { return run.judged[index] && !objective.allows(*run.judged[index]); });
}

}  // namespace

std::vector<Verdict> Trial::worst_cases() const {
  std::vector<Verdict> verdicts = judge(study, runs);
  for (Verdict& verdict : verdicts) {
    auto& interval = verdict.judged.interval;
    if (!interval) continue;
    const size_t index = study.metric_index(verdict.objective.metric);
    interval->low = interval->high = interval->value;
    for (const Replication& run : runs) {
      interval->low = std::min(interval->low, run.judged[index].value_or(interval->low));
      interval->high = std::max(interval->high, run.judged[index].value_or(0));
    }
    verdict.met = misses(*this, verdict.objective) == 0;
  }
  return verdicts;
}

Bottleneck Trial::blame(const Objective& missed) const {
  const Estimates metrics = estimate(study, runs);
  const Estimate& metric = metrics[missed.metric];
  if (!metric.interval && metrics.value("users.succeeded") > 0)
    return {Cause::none, "", fmt::format("{} is unknown: {}.", metric.name, metric.unknown_because)};
  const Metric& declared = study.metrics[study.metric_index(missed.metric)];
  if (declared.blames == Cause::memory) return {Cause::memory, "", killed_for_memory(study.scenario, metrics) + '.'};
  if (declared.blames == Cause::cpu)
    return {Cause::cpu, "", "CPU ran short: " + slowed_by_neighbours(metrics) + " on average."};
  if (declared.blames != Cause::none && (declared.blames != Cause::spending || missed.limits_spending))
    return {declared.blames, declared.subject, fmt::format("{} reached {}.", metric.name, metric.text())};
  // The runs that miss say more than the mean of all.
  std::vector<Replication> worst;
  const size_t index = study.metric_index(missed.metric);
  std::ranges::copy_if(runs, std::back_inserter(worst),
                       [&](const Replication& run) { return run.judged[index] && !missed.allows(*run.judged[index]); });
  return find_bottleneck(study.scenario, worst.empty() ? metrics : estimate(study, worst));
}

const Verdict* first_missed(const std::vector<Verdict>& verdicts) {
  const auto found = std::ranges::find(verdicts, false, &Verdict::met);
  return found == verdicts.end() ? nullptr : &*found;
}

std::string full_text(const Objective& objective) { return objective.metric + ' ' + objective.text(); }

void require_objectives(const Study& study, std::string_view command) {
  if (!study.objectives.empty()) return;
  throw io::InputError(
      fmt::format("{}: objectives: is missing, and `{}` needs something to hold to; add one, as with "
                  "--set 'objectives.time_to_ready.p90=<= 3m'",
                  study.name, command));
}

Runner::~Runner() {
  if (options_.progress) options_.progress(1, 1);
}

void Runner::replicate(const std::vector<Job>& jobs, const std::function<void(size_t, Replication)>& take) {
  constexpr double overrun = 1.1;  // past its estimate, a search is taken to be nearly done
  RunOptions options = options_;
  options.progress = [&](size_t done, size_t /*total*/) {
    done_ += std::max(heads_of(jobs[done - 1].study->scenario), 1);
    if (options_.progress)
      options_.progress(static_cast<size_t>(done_), static_cast<size_t>(std::max(expected_, done_ * overrun)) + 1);
  };
  simulations_ += static_cast<int>(jobs.size());
  analysis::replicate(jobs, options, take);
}

void Runner::extend(const std::vector<Request>& requests, const std::function<void(size_t)>& finished) {
  std::vector<Job> jobs;
  std::vector<size_t> owners;
  std::vector<int> awaited(requests.size());
  for (size_t i = 0; i < requests.size(); ++i) {
    Trial& trial = *requests[i].trial;
    for (auto number = static_cast<int>(trial.runs.size()); number < requests[i].replications; ++number) {
      jobs.push_back({&trial.study, trial.seed, number});
      owners.push_back(i);
      trial.runs.emplace_back();
      ++awaited[i];
    }
  }
  replicate(jobs, [&](size_t job, Replication run) {
    requests[owners[job]].trial->runs[jobs[job].number] = std::move(run);
    if (--awaited[owners[job]] == 0 && finished) finished(owners[job]);
  });
}

bool Runner::complete(Trial& trial, int replications, double tail) {
  const auto hopeless = [&](const Objective& objective) {
    return static_cast<double>(misses(trial, objective)) > tail * replications;
  };
  while (std::ranges::none_of(trial.study.objectives, hopeless)) {
    const auto have = static_cast<int>(trial.runs.size());
    if (have >= replications) return true;
    extend({{&trial, std::min(2 * have + 2, replications)}});
  }
  return false;
}

Result Runner::result_of(Trial trial) {
  replicate({{&trial.study, trial.seed, 0, true}},
            [&](size_t /*job*/, Replication run) { trial.runs.front() = std::move(run); });
  return summarize(trial.study, trial.seed, std::move(trial.runs));
}

}  // namespace analysis
