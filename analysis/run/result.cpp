#include "analysis/run/result.hpp"

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/study/edit.hpp"
#include "io/embedded.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

std::string brief_of(const models::Parameter& row) {
  if (!row.unit || row.value.find("quantiles") == nullptr) return io::to_flow_yaml(row.value);
  return "quantiles, mean " + show_value(parse_shape(row.value, *row.unit).mean(), *row.unit);
}

void add_inputs(const Study& study, Result& result) {
  for (const models::Parameter& row : study.parameters.rows) {
    if (row.value.is_null()) continue;
    const models::Provenance& from = row.provenance;
    result.inputs.push_back(
        {row.key, io::to_flow_yaml(row.value), name_of(from.origin), from.source, from.low, from.high, brief_of(row)});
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

Result summarize(const Study& study, int seed, std::vector<Replication> runs) {
  Result result{io::version(), study.name, study.scenario.description, seed, static_cast<int>(runs.size())};
  result.metrics = estimate(study, runs);
  for (const Replication& run : runs) {
    for (size_t i = 0; i < run.values.size(); ++i) result.samples[study.metrics[i].name].push_back(run.values[i]);
  }
  result.objectives = judge(study, runs);
  result.events = judge_events(study, runs);
  result.bottleneck = find_bottleneck(study.scenario, result.metrics);
  std::vector<double> times;
  for (const Replication& run : runs) times.insert(times.end(), run.times_to_ready.begin(), run.times_to_ready.end());
  std::ranges::sort(times);
  result.peaks = find_peaks(times, result.metrics.value("users.succeeded"));
  result.histogram = make_histogram(times, 20);
  result.warnings = warnings_of(study);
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

namespace {

MachineFacts facts_of(const Study& study, std::string name, const models::Path& key, const models::Machine& machine,
                      int min, int max) {
  const bool own_price = !study.parameters.at(key / "price").value.is_null();
  return {std::move(name),
          machine.type,
          machine.cpu.value,
          machine.memory.value,
          machine.price,
          own_price ? "As the scenario gives them." : machine.source,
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
  const models::ControlPlaneConfig& control_plane = scenario.cluster.control_plane;
  result.control_plane = facts_of(study, "control plane", {"cluster", "control_plane"}, control_plane.machine,
                                  control_plane.count, control_plane.count);
  for (const models::PoolConfig& pool : scenario.cluster.pools) {
    const auto seats = models::Capacity(scenario).seats(result.pools.size());
    MachineFacts& facts = result.pools.emplace_back(
        facts_of(study, pool.name, {"cluster", "pools", pool.name}, pool.machine, pool.min, pool.max));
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
