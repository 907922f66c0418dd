#include "models/replicas/replica_set.hpp"

namespace models {

namespace {

// On a node that is not simulated, a pod waits only for its program.
sim::Task<> start_outside(Pod& pod) {
  pod.created = pod.scheduled = pod.started = sim::now();
  co_await sim::sleep(pod.spec->containers.front().startup.sample(pod.seed));
  pod.ready = sim::now();
  pod.enter(PodPhase::ready);
}

}  // namespace

ReplicaControllers::ReplicaControllers(const PodAutoscalingConfig& config, std::vector<const ReplicaConfig*> watched,
                                       Cluster& on, sim::Seed seed)
    : settings(config.controller),
      cluster(on),
      observer(on.observer.workloads()),
      metrics(config, seed),
      autoscalers(on.control_plane, Level::workload_high, on.config.controller_manager.client),
      deployments(on.control_plane, Level::workload_high, on.config.controller_manager.client),
      replica_sets(on.control_plane, Level::workload_high, on.config.controller_manager.client),
      configs(std::move(watched)),
      sets(configs.size()) {
  for (const ReplicaConfig* set : configs) {
    if (set->autoscaler) metrics.subscribe(*set->autoscaler);
  }
}

ReplicaSet::ReplicaSet(const ReplicaConfig& config, Program& program, ReplicaControllers& controllers, sim::Seed seed)
    : config_(config), program_(program), controllers_(controllers), seed_(seed) {
  const auto watched = std::ranges::find(controllers.configs, &config);
  if (watched == controllers.configs.end()) return;
  index_ = watched - controllers.configs.begin();
  controllers.sets[*index_] = this;
}

PodReading::Phase ReplicaSet::Replica::phase() const {
  using enum PodReading::Phase;
  if (pod->phase == PodPhase::terminating) return gone;
  return pod->is_ready() ? ready : pod->phase >= PodPhase::running ? running : pending;
}

void ReplicaSet::start() {
  for (; wanted_ < config_.replicas; ++wanted_) {
    Replica& replica = add(true);
    Pod& pod = *replica.pod;
    if (!pod.is_ready()) continue;
    // Old enough that no rule for young pods applies.
    pod.created = pod.scheduled = pod.started = pod.ready = sim::days(-1);
    if (const auto image = config_.pod.containers.front().image) pod.node->images->preload(*image);
    mark_ready(replica);
  }
  if (config_.autoscaler) sim::spawn(autoscale(*this, controllers_, seed_ / "autoscaler"));
}

ReplicaSet::Replica& ReplicaSet::add(bool running) {
  Replica& replica = all_.emplace_back(*this, all_.size());
  live_.push_back(&replica);
  const PodTemplate from{&config_.pod, &replica, seed_ / replica.index};
  if (!config_.is_outside()) {
    replica.pod = running ? controllers_.cluster.create_running_pod(from) : controllers_.cluster.create_pod(from);
    return replica;
  }
  replica.pod = make_pod(from);
  if (running) replica.pod->phase = PodPhase::ready;
  if (!running) replica.pod->startup.start(start_outside(*replica.pod));
  return replica;
}

void ReplicaSet::resize(int wanted) {
  controllers_.observer.on(Rescaled{*index_, std::exchange(wanted_, wanted), wanted});
  controllers_.deployments.record_events(1);
  wake();
}

void ReplicaSet::mark_ready(Replica& replica) {
  replica.up = true;
  ++ready_;
  program_.on_ready(replica);
}

void ReplicaSet::on_pod(Replica& replica, const Pod& pod) {
  if (pod.phase == PodPhase::ready) {
    mark_ready(replica);
    if (index_) controllers_.observer.on(ReplicaReady{*index_, pod.ready - pod.created, ready_});
    wake();
  } else if (pod.phase == PodPhase::terminating) {
    std::erase(live_, &replica);
    wake();
    mark_gone(replica);
  }
}

void ReplicaSet::on_lost(Replica& replica) { sim::spawn(mark_gone_later(replica)); }

sim::Task<> ReplicaSet::mark_gone_later(Replica& replica) {
  co_await sim::sleep(program_.notices_loss());
  mark_gone(replica);
}

void ReplicaSet::mark_gone(Replica& replica) {
  if (!std::exchange(replica.up, false)) return;
  --ready_;
  controllers_.metrics.withdraw(config_.key, replica.index);
  program_.on_deleted(replica);
}

void ReplicaSet::wake() {
  dirty_ = true;
  if (!reconciling_.running()) reconciling_.start(reconcile());
}

std::vector<ReplicaSet::Replica*> ReplicaSet::first_to_go(size_t count) const {
  std::vector<std::pair<RemovalFacts, Replica*>> ranked;
  for (Replica* replica : live_) {
    const Pod& pod = *replica->pod;
    const auto sibling = [&](const PodRef& other) {
      return other->spec == pod.spec && other->phase != PodPhase::terminating;
    };
    const auto siblings = pod.node == nullptr ? 0 : std::ranges::count_if(pod.node->pods, sibling);
    ranked.emplace_back(
        RemovalFacts{pod.node != nullptr, replica->phase(), replica->deletion_cost, static_cast<int>(siblings),
                     sim::now() - pod.ready, sim::now() - pod.created, (pod.seed / "uid").stream().uniform()},
        replica);
  }
  std::ranges::sort(ranked, [](const auto& a, const auto& b) { return removed_before(a.first, b.first); });
  std::vector<Replica*> chosen(count);
  for (size_t i = 0; i < count; ++i) chosen[i] = ranked[i].second;
  return chosen;
}

sim::Task<> ReplicaSet::reconcile() {
  ApiClient& client = controllers_.replica_sets;
  while (std::exchange(dirty_, false)) {
    while (std::ssize(live_) < wanted_) {
      co_await client.insist(Call{Verb::create});
      add(false);
      client.record_events(1);
    }
    if (std::ssize(live_) > wanted_) {
      const std::vector<Replica*> chosen = first_to_go(live_.size() - wanted_);
      for (Replica* replica : chosen) replica->leaving = true;
      for (Replica* replica : chosen) {
        co_await client.insist(Call{Verb::remove});
        controllers_.cluster.delete_pod(replica->pod);
        client.record_events(1);
      }
    }
    // The status of the ReplicaSet, and then of its Deployment.
    co_await client.insist(Call{Verb::update});
    co_await controllers_.deployments.insist(Call{Verb::update});
  }
}

WorkloadSample::Replicas ReplicaSet::sample() const {
  WorkloadSample::Replicas sample{.wanted = wanted_, .ready = ready_};
  for (const Replica* replica : live_) {
    const Pod& pod = *replica->pod;
    sample.placed += pod.node != nullptr ? 1 : 0;
    sample.unschedulable += pod.node == nullptr && pod.failed_attempts > 0 ? 1 : 0;
  }
  return sample;
}

}  // namespace models
