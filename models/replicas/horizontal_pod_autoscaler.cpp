#include "models/replicas/replica_set.hpp"

namespace models {
namespace {

std::vector<PodReading> read_pods(const ReplicaSet& set, const HpaMetric& metric, const MetricSource& source,
                                  const MetricPath& path) {
  const Resources& requests = set.config().pod.requests;
  const double request = thousandths(metric.name == "cpu" ? requests.cpu().value : requests.memory().value);
  const std::optional<double> total = source.series.at(sim::now());
  std::vector<PodReading> readings;
  for (const ReplicaSet::Replica* replica : set.replicas()) {
    const Pod& pod = *replica->pod;
    std::optional<Scraped> sample;
    if (source.quantity) sample = path.query(source, replica->index);
    // A recorded total is shared among however many pods are ready in this run.
    if (total && replica->up) sample = Scraped{sim::now(), *total / set.counts().ready};
    readings.push_back(
        {replica->phase(), std::nullopt, request, pod.scheduled, replica->up ? pod.ready : pod.scheduled});
    if (!sample) continue;
    readings.back().value = thousandths(sample->value);
    readings.back().sample_from = sample->at;
  }
  return readings;
}

std::optional<int> propose(const ReplicaSet& set, size_t index, const ReplicaControllers& controllers) {
  const HpaConfig& config = *set.config().autoscaler;
  const HpaMetric& metric = config.spec.metrics[index];
  const MetricSource& source = config.sources[index];
  const Tolerance tolerance = tolerance_of(config.spec, controllers.settings);
  if (metric.per_pod()) {
    return propose_from_pods(metric, read_pods(set, metric, source, controllers.metrics), set.counts().wanted,
                             tolerance, controllers.settings, sim::now());
  }
  const std::optional<double> value =
      source.quantity ? controllers.metrics.query(source) : source.series.at(sim::now());
  if (!value) return std::nullopt;
  return propose_from_value(metric, thousandths(*value), set.counts(), tolerance);
}

}  // namespace

sim::Task<> autoscale(ReplicaSet& set, ReplicaControllers& controllers, sim::Seed seed) {
  const HpaConfig& config = *set.config().autoscaler;
  const sim::Duration period = controllers.settings.sync_period;
  ApiClient& client = controllers.autoscalers;
  ScaleHistory history(config.spec, controllers.settings);
  std::vector<std::optional<int>> proposals(config.sources.size());
  // A new HPA waits a whole period, and each sync queues the next when it ends, so that syncs drift later.
  const sim::Time first = config.created ? *config.created + period : period * seed.stream().uniform();
  co_await sim::sleep_until(first);
  while (true) {
    co_await client.insist(Call{Verb::get});  // the scale
    for (size_t i = 0; i < proposals.size(); ++i) {
      co_await client.insist(Call{Verb::get});  // the metrics APIs sit behind the API server
      proposals[i] = propose(set, i, controllers);
    }
    const int current = set.counts().wanted;
    const int next = history.decide(sim::now(), current, combine_proposals(proposals, current));
    if (next != current) {
      co_await client.insist(Call{Verb::update});
      client.record_events(1);
      co_await controllers.deployments.insist(Call{Verb::update});  // passes it on to the ReplicaSet
      set.resize(next);
    }
    co_await client.insist(Call{Verb::update});  // its status
    co_await sim::sleep(period);
  }
}

}  // namespace models
