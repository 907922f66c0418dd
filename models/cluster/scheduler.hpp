#pragma once

#include <deque>
#include <map>

#include "models/cluster/node_scores.hpp"
#include "models/cluster/placer.hpp"
#include "models/cluster/preemption.hpp"

namespace models {

class Cluster;

struct SchedulerConfig {
  RateLimit client;
  sim::Duration attempt_time;
  bool skips_back_off = false;
};
void declare(Section& section, SchedulerConfig& config);

// kube-scheduler: one pod at a time, by priority and then by time in the queue.
class Scheduler final : public Placer {
 public:
  Scheduler(const SchedulerConfig& config, Cluster& cluster, sim::Seed seed);

  void add(const PodRef& pod) override;
  void room_appeared() override;
  // The best node that fits, if any.
  Node* choose(const PodSpec& spec);

  sim::Duration throttled() const { return client_.throttled(); }

 private:
  struct Queued {
    PodRef pod;
    uint64_t order;
    sim::Time backed_off_until;
  };
  // Pods of one priority and one back-off, which are therefore in order both of arrival and of the back-off's end.
  struct Queue {
    int priority;
    sim::Duration back_off;
    std::deque<Queued> pods;
  };

  struct Kind {
    Kind(const PodSpec& spec, const Cluster& cluster);

    NodeScores scores;
    PreemptionCandidates preemption;
  };

  sim::Task<> run();
  void enqueue(PodRef pod, sim::Duration back_off);
  Queue* next_queue();
  sim::Task<> bind(Pod& pod, sim::Duration delay);
  void attempt(PodRef pod);
  Kind& kind_of(const PodSpec& spec);
  Node* preempt_for(const PodSpec& spec);

  const SchedulerConfig& config_;
  Cluster& cluster_;
  ApiClient client_;
  ApiClient event_client_;
  sim::Stream ties_;
  std::deque<Queue> queues_;
  uint64_t parked_from_ = 0;                 // pods that failed from this place in the order on wait for room to appear
  std::vector<const PodSpec*> unplaceable_;  // kinds of pod that failed since room last appeared
  std::map<const PodSpec*, Kind> kinds_;
  uint64_t queued_ = 0;
  size_t next_node_ = 0;
  int lowest_priority_ = INT32_MAX;
  sim::Condition arrived_;
};

}  // namespace models
