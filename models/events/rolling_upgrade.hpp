#pragma once

#include "models/cluster/cluster.hpp"
#include "models/events/event_config.hpp"

namespace models {

// How often an event looks whether its work is done.
inline constexpr sim::Duration tick = sim::seconds(1);

// The control plane's nodes one after another, then the workers that exist by then, a pool at a time.
sim::Task<> roll(const action::Upgrade& upgrade, Cluster& cluster);

}  // namespace models
