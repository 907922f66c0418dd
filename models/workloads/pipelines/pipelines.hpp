#pragma once

#include "models/workloads/pipelines/workflow_controller.hpp"

namespace models {

// Clients that submit runs to the pipelines API server and poll it, and the agent that keeps its database current.
class Pipelines {
 public:
  Pipelines(const PipelineEngineConfig& engine, const std::vector<PipelineConfig>& pipelines, const Calendar& calendar,
            Cluster& cluster, WorkloadObserver& observer, sim::Seed seed);

  // When every client has seen its runs end.
  sim::Task<> all_ended();
  // Reports the runs that have not ended, and those that were never created.
  void cut_off();

  int active_runs(size_t pipeline) const { return sources_[pipeline].active; }
  void describe(WorkloadSample& sample) const;
  void submit_again(const Repeat& repeat);

 private:
  struct Source {
    const PipelineConfig& config;
    size_t index;
    sim::Seed seed;
    std::vector<Arrival> arrivals;
    size_t created = 0;
    int active = 0;
  };
  // A run's row in the database.
  struct Row {
    Source& source;
    sim::WorkQueue::Key key;
    bool shows_end = false;
  };

  sim::Task<> admit(Source& source, size_t from);
  sim::Task<> client(Source& source, size_t first, size_t count);
  sim::Task<> answer(const sim::RandomDuration& cpu);
  sim::Task<> persist(size_t run);

  const PipelineEngineConfig::ApiServer& config_;
  WorkloadObserver& observer_;
  sim::Cpu server_cpu_;
  sim::Stream server_times_;
  ApiClient server_client_;
  ApiClient agent_client_;
  std::deque<Source> sources_;
  std::deque<Row> rows_;  // by the controller's run number
  size_t unseen_ = 0;     // runs whose client is not done
  sim::Condition client_done_;
  sim::WorkQueue agent_;
  WorkflowController controller_;
};

}  // namespace models
