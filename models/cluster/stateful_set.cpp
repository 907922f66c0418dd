#include "models/cluster/stateful_set.hpp"

#include "models/cluster/cluster.hpp"

namespace models {

void declare(Section& section, ControllerManagerConfig& config) {
  const char* upstream = "kube-controller-manager defaults";
  declare(section, config.client, "20", "30", upstream);
  section.field("workers", config.workers,
                {"StatefulSets synced at once.", "5", upstream, {.most = 1000, .positive = true}});
  section.field("stale_reads", config.stale_reads,
                {"How often a sync that directly follows its own write reads the old version and conflicts.",
                 "0.3",
                 "409s per user in the lab's u100 and u300 recordings",
                 {.unit = Unit::share}});
  section.field("scan_cost", config.scan_cost,
                {"CPU of a sync for each StatefulSet, if all share a namespace: it lists all their revisions.",
                 "0s",
                 assumed,
                 {.most = 0.001}});
}

StatefulSetController::StatefulSetController(const ControllerManagerConfig& config, Cluster& cluster, sim::Seed seed)
    : config_(config),
      cluster_(cluster),
      client_(cluster.control_plane, Level::workload_high, config.client),
      races_(seed.stream()),
      queue_(config.workers, [this](size_t index) { return sync(sets_[index]); }) {}

void StatefulSetController::Set::start(const PodTemplate& from) {
  template_ = from;
  wanted_ = true;
  controller_.queue_.add(key_);
}

void StatefulSetController::Set::start_running(const PodTemplate& from) {
  template_ = from;
  wanted_ = true;
  written_ = Status::ready;
  pod_ = controller_.cluster_.create_running_pod({from.spec, this, from.seed});
}

void StatefulSetController::Set::stop() {
  wanted_ = false;
  outdated_ = pod_ != nullptr;
  controller_.queue_.add(key_);
}

void StatefulSetController::Set::on_pod(Pod& pod) {
  if (wanted_ && !outdated_ && template_.watcher != nullptr) template_.watcher->on_pod(pod);
  if (pod.phase == PodPhase::terminating) {
    pod_ = nullptr;
    outdated_ = false;
  }
  if (pod.phase == PodPhase::pending || pod.phase >= PodPhase::ready) controller_.queue_.add(key_);
}

void StatefulSetController::Set::on_out_of_memory() {
  if (template_.watcher != nullptr) template_.watcher->on_out_of_memory();
}

void StatefulSetController::Set::on_lost(Pod& pod) {
  if (wanted_ && !outdated_ && template_.watcher != nullptr) template_.watcher->on_lost(pod);
}

sim::Task<> StatefulSetController::sync(Set& set) {
  using Status = Set::Status;
  cluster_.control_plane.add_scan(config_.scan_cost * static_cast<double>(sets_.size()));
  constexpr sim::Duration cache_lag = sim::seconds(0.01);
  const bool stale = sim::now() - set.written_at_ < cache_lag && races_.chance(config_.stale_reads);
  const Status found = !set.pod_ ? Status::no_pod : set.pod_->is_ready() ? Status::ready : Status::has_pod;
  if (set.written_ == Status::unwritten) co_await client_.insist(Call{Verb::create});  // its ControllerRevision
  if (set.outdated_) {
    co_await client_.insist(Call{Verb::remove});
    if (const PodRef pod = set.pod_) cluster_.delete_pod(pod);
    client_.record_events(1);
  } else if (set.wanted_ && !set.pod_) {
    co_await client_.insist(Call{Verb::create});
    if (set.wanted_) {
      PodTemplate from = set.template_;
      from.watcher = &set;
      set.template_.new_volume = false;
      set.pod_ = cluster_.create_pod(from);
    }
    client_.record_events(1);
  }
  if (found == set.written_) co_return;
  if (stale) co_await client_.insist(Call{Verb::update});
  co_await client_.insist(Call{Verb::update});
  set.written_ = found;
  set.written_at_ = sim::now();
}

}  // namespace models
