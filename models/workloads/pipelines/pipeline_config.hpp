#pragma once

#include "models/cluster/control_plane.hpp"
#include "models/cluster/pod_config.hpp"
#include "models/load/arrivals.hpp"

namespace models {

// What runs every pipeline of a cluster.
struct PipelineEngineConfig {
  struct Controller {
    int workers = 0;
    RateLimit client;
    sim::Duration requeue_delay;
    int parallelism = 0;  // runs
    double pods_per_second = 0;
  };
  struct ApiServer {
    sim::Cores cores;
    RateLimit client;
    sim::RandomDuration create_cpu;
    sim::RandomDuration call_cpu;
    sim::RandomDuration database;
  };

  Controller controller;
  ApiServer api_server;
  int agent_workers = 0;
  RateLimit agent_client;
  sim::RandomDuration init_time;
  sim::RandomDuration finish_time;
  sim::RandomDuration driver_time;
  ContainerResources driver;
};
void declare(Section& section, PipelineEngineConfig& config);

// What a step really does, as against what it requests.
struct StepWork {
  sim::RandomDuration duration;
  sim::Cores cpu;
  sim::Distribution<sim::Bytes> memory;
  double failure_rate = 0;
  int retries = 0;
};

struct PipelineStep {
  std::string name;
  std::vector<size_t> after;  // earlier steps
  PodSpec pod;
  StepWork work;
};

struct PipelineConfig {
  std::string name;
  Submissions submissions;
  std::vector<PipelineStep> steps;  // drivers included
  int parallelism = 0;              // pods of one run
  sim::Duration timeout;
  sim::Duration poll_interval;
  bool deletes = false;
};
void declare(Section& section, PipelineConfig& config, const PipelineEngineConfig& engine, const PodChoices& choices);

}  // namespace models
