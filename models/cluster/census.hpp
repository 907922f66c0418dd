#pragma once

#include "models/cluster/cluster.hpp"

namespace models {

// What every node that is paid for is doing now, and how much its notebooks slow each other.
Census census_of(const Cluster& cluster, sim::Duration span);

}  // namespace models
