#pragma once

#include "models/replicas/service.hpp"
#include "models/workloads/deployments/deployment_config.hpp"

namespace models {

// Pods that answer requests behind a Service, which sends each to a Ready pod at random.
class Deployment {
 public:
  Deployment(const DeploymentConfig& config, size_t index, const Calendar& calendar, ReplicaControllers& controllers,
             sim::Seed seed);

  int most_connections() const;
  // With the calendar counted from now.
  void send_again(const Calendar& calendar) { sim::spawn(send_load(calendar)); }

 private:
  using Backend = Service::Backend;

  void expose(Backend& backend);
  sim::Task<> send_load(Calendar calendar);
  void route(sim::Seed seed);
  sim::Task<> serve(Backend& backend, sim::Duration work, sim::Duration wait);

  const DeploymentConfig& config_;
  size_t index_;
  ReplicaControllers& controllers_;
  sim::Seed seed_;
  Service service_;
};

}  // namespace models
