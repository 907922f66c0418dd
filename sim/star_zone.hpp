#pragma once

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <simgrid/version.h>

namespace sim {

// The one zone of an engine's platform. SimGrid 4 wants it under a root of its own, and 3.32 makes it the root.
inline simgrid::s4u::NetZone* add_star_zone([[maybe_unused]] const simgrid::s4u::Engine& engine) {
#if SIMGRID_VERSION_MAJOR >= 4
  return engine.get_netzone_root()->add_netzone_star("star");
#else
  return simgrid::s4u::create_star_zone("star");
#endif
}

}  // namespace sim
