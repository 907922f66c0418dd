#pragma once

#include "models/replicas/replica_set.hpp"

namespace models {

// The HPA controller's loop for one set, which must have an autoscaler.
sim::Task<> autoscale(ReplicaSet& set, ReplicaControllers& controllers, sim::Seed seed);

}  // namespace models
