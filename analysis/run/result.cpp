#include "analysis/run/result.hpp"

#include <fmt/core.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/metrics/waits.hpp"
#include "analysis/study/edit.hpp"
#include "io/embedded.hpp"
#include "models/world/capacity.hpp"
#include "models/world/month.hpp"

namespace analysis {
namespace {

std::string brief_of(const models::Parameter& row) {
  if (!row.unit || row.value.find("quantiles") == nullptr) return io::to_flow_yaml(row.value);
  return "quantiles, mean " + show_value(parse_shape(row.value, *row.unit).mean(), *row.unit);
}

void add_cohort_results(const Study& study, const std::vector<Replication>& runs, Result& result) {
  for (const Cohort& cohort : study.cohorts) {
    const size_t index = result.cohorts.size();
    std::vector<Estimate>& all = result.cohorts.emplace_back(CohortResult{cohort.name, cohort.kind}).metrics.all;
    for (size_t column = 0; column < cohort_columns.size(); ++column) {
      const std::string name = fmt::format("groups.{}.{}", study.cohorts[cohort.group].name, cohort_columns[column]);
      all.push_back(estimate(study.metrics[study.metric_index(name)], runs,
                             [&](const Replication& run) { return run.cohorts[index][column]; }));
      all.back().name = cohort_columns[column];
    }
  }
}

// Each peak's cause is the part of the wait that grew most since the peak before it.
void name_causes_of_peaks(const std::vector<models::Visit>& visits, std::vector<Peak>& peaks) {
  std::array<double, models::wait_names.size()> before{};
  double from = 0;
  for (Peak& peak : peaks) {
    decltype(before) sums{};
    int count = 0;
    for (const models::Visit& visit : visits) {
      const double time = (visit.ended - visit.arrived).value;
      if (visit.outcome != models::Failure::none || time < from || time >= peak.until) continue;
      ++count;
      for (size_t part = 0; part < sums.size(); ++part) sums[part] += visit.waits[part].value;
    }
    from = peak.until;
    double most = 0;
    for (size_t part = 0; count > 0 && part < sums.size(); ++part) {
      const double mean = sums[part] / count;
      const double growth = mean - before[part];
      before[part] = mean;
      if (growth > most) peak.cause = wait_kinds[part].label;
      most = std::max(most, growth);
    }
  }
}

void add_inputs(const Study& study, Result& result) {
  for (const models::Parameter& row : study.parameters.rows) {
    if (row.value.is_null()) continue;
    const models::Provenance& from = row.provenance;
    result.inputs.push_back(
        {row.key, io::to_flow_yaml(row.value), name_of(from.origin), from.source, from.low, from.high, brief_of(row)});
    if (!row.range) continue;
    Input& input = result.inputs.back();
    input.low = write_value(row.range->low, *row.unit);
    input.high = write_value(row.range->high, *row.unit);
    input.basis = row.range->basis;
  }
}

}  // namespace

std::vector<Extrapolation> find_extrapolations(const Study& study, const Estimates& metrics) {
  constexpr double noise = 1.15;  // a rerun of the fitted test itself can come out this far above it
  std::vector<Extrapolation> found;
  for (const models::Parameter& row : study.parameters.rows) {
    const models::Provenance& from = row.provenance;
    if (row.value.is_null() || !from.fit) continue;
    for (const auto& [metric, fitted] : from.fit->load) {
      const double simulated = metrics.or_unknown(metric).interval.value_or(Interval{}).value;
      if (fitted <= 0 || simulated <= fitted * noise) continue;
      const auto known = std::ranges::find(found, metric, &Extrapolation::metric);
      if (known == found.end()) {
        found.push_back({metric, fitted, simulated});
      } else {
        known->fitted = std::min(known->fitted, fitted);
      }
    }
  }
  return found;
}

std::vector<models::Visit> evenly_spaced(const std::vector<models::Visit>& visits, size_t most) {
  std::vector<models::Visit> chosen(std::min(visits.size(), most));
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = visits[i * visits.size() / chosen.size()];
  return chosen;
}

Result summarize(const Study& study, RunOptions options, std::vector<Replication> runs) {
  Result result{io::version(), study.name, study.scenario.description, options.seed, static_cast<int>(runs.size())};
  result.metrics = estimate(study, runs);
  for (const Replication& run : runs) {
    for (size_t i = 0; i < run.values.size(); ++i) result.samples[study.metrics[i].name].push_back(run.values[i]);
  }
  result.objectives = judge(study, runs);
  result.harms = find_harms(study, runs);
  result.left_out = load_left_out(study.scenario);
  add_cohort_results(study, runs, result);
  result.events = judge_events(study, runs);
  options.progress = nullptr;
  const auto simulate = [&](const std::vector<Job>& jobs) { return replicate(jobs, options); };
  result.bottleneck = find_bottleneck({study, runs, options.seed, 0, simulate}, result.harms);
  std::vector<double> times;
  for (const Replication& run : runs) times.insert(times.end(), run.times_to_ready.begin(), run.times_to_ready.end());
  std::ranges::sort(times);
  result.peaks = find_peaks(times, result.metrics.value("users.succeeded"));
  if (result.peaks.size() > 1) name_causes_of_peaks(runs.front().visits, result.peaks);
  result.histogram = make_histogram(times, 20);
  result.warnings = warnings_of(study);
  for (const std::string& sentence : result.left_out) std::erase(result.warnings, sentence);
  if (runs.size() == 1)
    result.warnings.emplace_back("One replication gives no interval: low and high only repeat the value.");
  result.margins = find_margins(study.scenario, result.metrics);
  result.envelope = envelope_sums(study.scenario);
  add_facts(study, result);
  add_inputs(study, result);
  result.extrapolations = find_extrapolations(study, result.metrics);
  result.scenario = study.parameters.resolved;
  result.visits = std::move(runs.front().visits);
  result.timeline = std::move(runs.front().timeline);
  return result;
}

Result run(const Study& study, const RunOptions& options) {
  constexpr int most_runs = 80;
  std::vector<Replication> runs = replicate(study, options);
  // A few more runs could turn a verdict that up to 15% of the runs miss.
  const auto is_close = [](const Verdict& verdict) {
    return verdict.runs_met < verdict.judged.runs && verdict.runs_met >= 0.85 * verdict.judged.runs;
  };
  while (options.until_decided && runs.size() < most_runs && std::ranges::any_of(judge(study, runs), is_close)) {
    std::vector<Job> jobs;
    for (const auto have = static_cast<int>(runs.size()); std::ssize(jobs) < have;)
      jobs.push_back({&study, options.seed, have + static_cast<int>(jobs.size()), false, true, {}, options.bills});
    std::ranges::move(replicate(jobs, options), std::back_inserter(runs));
  }
  std::vector<std::optional<Decider>> deciders(study.objectives.size());
  for (size_t i = 0; options.finds_deciders && i < deciders.size(); ++i)
    deciders[i] = find_decider(study, i, runs, options);
  Result result = summarize(study, options, std::move(runs));
  for (size_t i = 0; i < deciders.size(); ++i) result.objectives[i].decider = deciders[i];
  return result;
}

namespace {

MachineFacts facts_of(const Study& study, std::string name, const models::Machine& machine, int min, int max) {
  const bool own_price = machine.own_price || study.scenario.cluster.prices.sheet.contains(machine.type);
  return {std::move(name),
          machine.type.empty() ? "" : machine.text(),
          machine.cpu.value,
          machine.memory.value,
          machine.prices.on_demand,
          own_price ? "As the scenario gives them." : models::provider_facts(machine.provider)["source"].text,
          min,
          max,
          "",
          machine.gpus,
          min};
}

}  // namespace

void add_facts(const Study& study, Result& result) {
  const models::Scenario& scenario = study.scenario;
  result.registered_users = scenario.registered_users();
  result.week_time = scenario.run.week_time.value;
  result.fee = scenario.cluster.fee;
  result.month = models::MonthPlan(scenario).text();
  result.subscriptions = names_of(scenario.subscriptions);
  if (const int count = scenario.cluster.infra_nodes; count > 0)
    result.infra = facts_of(study, "infra", scenario.cluster.infra, count, count);
  const models::ControlPlaneConfig& control_plane = scenario.cluster.control_plane;
  result.control_plane =
      facts_of(study, "control plane", control_plane.machine, control_plane.count, control_plane.count);
  for (const models::PoolConfig& pool : scenario.cluster.pools) {
    const auto seats = models::Capacity(scenario).seats(result.pools.size());
    MachineFacts& facts = result.pools.emplace_back(facts_of(study, pool.name, pool.machine, pool.min, pool.max));
    facts.owned = pool.owned;
    if (seats) facts.seat_limit = name_of(seats->limit);
    for (const auto& change : pool.schedule) facts.fewest = std::min(facts.fewest, change.second);
  }
  const auto plain = [](std::optional<sim::Cores> cores) { return cores ? std::optional(cores->value) : std::nullopt; };
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    result.services.push_back({service.name, service.set.replicas, plain(service.resources.cpu_request),
                               plain(service.resources.cpu_limit),
                               service.on_control_plane ? std::nullopt : plain(service.capacity())});
  }
  result.groups = names_of(scenario.groups);
  result.steps = names_of(scenario.platform.journey.steps);
}

}  // namespace analysis
