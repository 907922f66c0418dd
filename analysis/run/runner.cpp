#include "analysis/run/runner.hpp"

#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/study/load.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

long count_misses(const Trial& trial, size_t objective) {
  return std::ranges::count_if(trial.runs, [&](const Replication& run) { return trial.misses(objective, run); });
}

}  // namespace

bool Trial::misses(size_t objective, const Replication& run) const {
  return run.objectives[objective] && !study.objectives[objective].allows(*run.objectives[objective]);
}

std::vector<Verdict> Trial::worst_cases() const {
  std::vector<Verdict> verdicts = judge(study, runs);
  for (size_t index = 0; index < verdicts.size(); ++index) {
    auto& interval = verdicts[index].judged.interval;
    if (!interval) continue;
    for (const Replication& run : runs) {
      interval->low = std::min(interval->low, run.objectives[index].value_or(interval->low));
      interval->high = std::max(interval->high, run.objectives[index].value_or(0));
    }
    verdicts[index].met = count_misses(*this, index) == 0;
  }
  return verdicts;
}

std::vector<Replication> Runner::run(const std::vector<Job>& jobs) {
  std::vector<Replication> runs(jobs.size());
  replicate(jobs, [&](size_t job, Replication one) { runs[job] = std::move(one); });
  return runs;
}

Experiment Runner::experiment_on(const Trial& trial) {
  return {trial.study, trial.runs, trial.seed, trial.first, [this](const std::vector<Job>& jobs) { return run(jobs); }};
}

Bottleneck Runner::blame(const Trial& trial, const Objective& missed, bool hasty) {
  const std::vector<Objective>& all = trial.study.objectives;
  return find_cause_of_miss(experiment_on(trial),
                            std::ranges::find(all, missed.metric, &Objective::metric) - all.begin(), hasty);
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

void Runner::extend(const std::vector<Request>& requests) {
  std::vector<Job> jobs;
  std::vector<size_t> owners;
  for (size_t i = 0; i < requests.size(); ++i) {
    Trial& trial = *requests[i].trial;
    for (auto number = static_cast<int>(trial.runs.size()); number < requests[i].replications; ++number) {
      jobs.push_back({&trial.study, trial.seed, trial.first + number, false, true, {}, trial.bills});
      owners.push_back(i);
      trial.runs.emplace_back();
    }
  }
  replicate(jobs, [&](size_t job, Replication run) {
    Trial& trial = *requests[owners[job]].trial;
    trial.runs[jobs[job].number - trial.first] = std::move(run);
  });
}

bool Runner::complete(Trial& trial, int replications, double tail) {
  const auto is_hopeless = [&] {
    for (size_t index = 0; index < trial.study.objectives.size(); ++index) {
      if (static_cast<double>(count_misses(trial, index)) > tail * replications) return true;
    }
    return false;
  };
  while (!is_hopeless()) {
    const auto have = static_cast<int>(trial.runs.size());
    if (have >= replications) return true;
    extend({{&trial, std::min(2 * have + 2, replications)}});
  }
  return false;
}

Result Runner::result_of(Trial trial) {
  if (!std::exchange(trial.bills, true)) extend({{&trial, static_cast<int>(std::exchange(trial.runs, {}).size())}});
  replicate({{&trial.study, trial.seed, 0, true, true, {}, trial.bills}},
            [&](size_t /*job*/, Replication run) { trial.runs.front() = std::move(run); });
  RunOptions options = options_;
  options.seed = trial.seed;
  return summarize(trial.study, options, std::move(trial.runs));
}

}  // namespace analysis
