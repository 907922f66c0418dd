#pragma once

#include "analysis/metrics/metrics.hpp"
#include "analysis/metrics/track.hpp"
#include "models/observations/workload_observations.hpp"
#include "models/world/scenario.hpp"

namespace analysis {

// All that is kept of a run's Deployments, batch pools and pipelines. A time is infinite for what failed.
class WorkloadRecorder final : public models::WorkloadObserver {
 public:
  struct Set {
    const models::ReplicaConfig* config;
    Gauge wanted;
    Gauge placed;
    Gauge ready;
    Gauge unschedulable;
    sim::Duration at_max;
    int raised = 0;
    int lowered = 0;
    std::optional<sim::Time> first_raised;
    int most_ready = 0;
    std::optional<sim::Time> most_ready_at;  // if that is more than at the start
    std::vector<double> starts;
  };
  struct Deployment {
    std::vector<double> latencies;
    std::array<int, models::request_outcome_names.size()> outcomes{};
    Gauge connections;
  };
  struct Pool {
    std::vector<double> waits;
    sim::Time last_completed;
    int killed = 0;
    int killed_beside_idle = 0;
    sim::Duration lost;
    Gauge idle;
    Gauge running;
  };
  struct Pipeline {
    std::vector<models::RunEnded> runs;
    std::array<std::vector<double>, models::run_call_names.size()> calls;
    Gauge active;
  };

  explicit WorkloadRecorder(const models::Scenario& of);

  void on(models::Rescaled change) override;
  void on(models::ReplicaReady replica) override;
  void on(models::RequestEnded request) override;
  void on(models::JobEnded job) override;
  void on(models::JobKilled job) override;
  void on(const models::RunEnded& run) override { pipelines[run.pipeline].runs.push_back(run); }
  void on(models::RunCallEnded call) override;
  void on(const models::WorkloadSample& sample) override;

  void write_row(TimelineWriter& writer) const;

  const models::WorkloadsConfig& config;
  std::vector<Set> sets;
  std::vector<Deployment> deployments;
  std::vector<Pool> pools;
  std::vector<Pipeline> pipelines;
  Gauge workflow_backlog;
  Gauge persistence_backlog;
  sim::Duration workflow_throttled;

 private:
  sim::Time sampled_;
};

void measure_workloads(const WorkloadRecorder& run, MetricList& list);

}  // namespace analysis
