#include "models/cluster/scheduler.hpp"

#include <tuple>

#include "models/cluster/cluster.hpp"
#include "models/cluster/scoring.hpp"

namespace models {

void declare(Section& section, SchedulerConfig& config) {
  declare(section, config.client, "50", "100", "kube-scheduler apis/config/v1/defaults.go");
  section.field("attempt_time", config.attempt_time,
                {"Filtering and scoring for one pod.", "1ms", assumed, {.most = 10}});
  section.field(
      "skips_back_off", config.skips_back_off,
      {"When idle, it tries pods that are still backing off.", "true", "SchedulerPopFromBackoffQ, from 1.33"});
}

Scheduler::Scheduler(const SchedulerConfig& config, Cluster& cluster, sim::Seed seed)
    : config_(config),
      cluster_(cluster),
      client_(cluster.control_plane, Level::workload_high, config.client),
      event_client_(cluster.control_plane, Level::workload_high, config.client),
      ties_(seed.stream()) {
  sim::spawn(run());
}

void Scheduler::add(const PodRef& pod) {
  enqueue(pod, {});
  arrived_.notify_one();
}

void Scheduler::enqueue(PodRef pod, sim::Duration back_off) {
  const int priority = pod->spec->priority;
  const auto found = std::ranges::find_if(
      queues_, [&](const Queue& queue) { return queue.priority == priority && queue.back_off == back_off; });
  Queue& queue = found != queues_.end() ? *found : queues_.emplace_back(Queue{priority, back_off});
  queue.pods.push_back({std::move(pod), queued_++, {std::floor((sim::now() + back_off).value)}});
}

void Scheduler::room_appeared() {
  unplaceable_.clear();
  parked_from_ = queued_;
  if (cluster_.may_have_unschedulable()) arrived_.notify_one();
}

// The queue with the next pod: by priority and then by age among those whose back-off is over, or else the one whose
// back-off ends first.
Scheduler::Queue* Scheduler::next_queue() {
  const auto rank = [](const Queue& queue) {
    return std::tuple(std::max(queue.pods.front().backed_off_until, sim::now()).value, -queue.priority,
                      queue.pods.front().order);
  };
  Queue* next = nullptr;
  for (Queue& queue : queues_) {
    while (!queue.pods.empty() && !queue.pods.front().pod->needs_node()) queue.pods.pop_front();
    if (queue.pods.empty() || (queue.back_off.value > 0 && queue.pods.front().order >= parked_from_)) continue;
    if (next == nullptr || rank(queue) < rank(*next)) next = &queue;
  }
  return next;
}

sim::Task<> Scheduler::run() {
  sim::Duration owed;
  while (true) {
    Queue* queue = next_queue();
    if (queue == nullptr) {
      owed = {};
      co_await arrived_.wait();
      continue;
    }
    if (const sim::Time due = queue->pods.front().backed_off_until; due > sim::now() && !config_.skips_back_off) {
      owed = {};
      co_await sim::notified(arrived_, due - sim::now());
      continue;
    }
    PodRef pod = std::move(queue->pods.front().pod);
    queue->pods.pop_front();
    // Attempts that are sure to fail are charged in batches, or a long queue would fill the calendar.
    owed += config_.attempt_time;
    if (owed >= sim::seconds(0.05) || std::ranges::count(unplaceable_, pod->spec) == 0)
      co_await sim::sleep(std::exchange(owed, {}));
    if (pod->needs_node()) attempt(std::move(pod));
  }
}

void Scheduler::attempt(PodRef pod) {
  const PodSpec& spec = *pod->spec;
  if (std::ranges::count(unplaceable_, &spec) == 0) {
    Node* node = choose(spec);
    // A preemptor holds its place from now, and is bound once its victims have gone and its back-off has run.
    const sim::Duration delay =
        node != nullptr ? sim::Duration{} : std::max(cluster_.config.kubelet.stop_time, sim::seconds(1));
    if (node == nullptr) node = preempt_for(spec);
    if (node != nullptr) {
      cluster_.place(pod, *node);
      pod->startup.start(bind(*pod, delay));
      return;
    }
    unplaceable_.push_back(&spec);
  }
  if (cluster_.report_unschedulable(pod)) {
    sim::spawn(client_.insist(Call{Verb::update}));
    event_client_.record_events(1);
  }
  const sim::Duration back_off = sim::seconds(pod->failed_attempts > 4 ? 10 : 1 << (pod->failed_attempts - 1));
  enqueue(std::move(pod), back_off);
}

sim::Task<> Scheduler::bind(Pod& pod, sim::Duration delay) {
  co_await sim::sleep(delay);
  co_await client_.insist(Call{Verb::create});
  event_client_.record_events(1);
  pod.scheduled = sim::now();
  co_await cluster_.kubelet.start(pod);
}

Scheduler::Kind& Scheduler::kind_of(const PodSpec& spec) {
  lowest_priority_ = std::min(lowest_priority_, spec.priority);
  return kinds_.try_emplace(&spec, spec, cluster_).first->second;
}

Scheduler::Kind::Kind(const PodSpec& spec, const Cluster& cluster)
    : scores(spec, cluster), preemption(spec, cluster.nodes) {}

Node* Scheduler::choose(const PodSpec& spec) {
  return kind_of(spec).scores.choose(next_node_, feasible_nodes_to_find(cluster_.nodes.ready().size()), ties_);
}

Node* Scheduler::preempt_for(const PodSpec& spec) {
  if (spec.priority <= lowest_priority_) return nullptr;
  Node* chosen = kind_of(spec).preemption.least_harmed();
  if (chosen == nullptr) return nullptr;
  for (const PodRef& victim : victims_on(*chosen, spec)) {
    cluster_.delete_pod(victim);
    cluster_.release(*victim);
    sim::spawn(client_.insist(Call{Verb::remove}));
  }
  return chosen;
}

}  // namespace models
