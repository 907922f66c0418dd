#pragma once

#include <variant>

#include "models/load/surge.hpp"
#include "models/platform/services.hpp"

namespace models {

namespace action {

// Some of the nodes of some pools.
struct Victims {
  std::vector<size_t> pools;
  std::optional<int> count;
  std::optional<double> share;
  bool busiest = false;
};

struct LoseNodes : Victims {};
struct Reclaim : Victims {};
struct LoseZone {
  size_t zone = 0;
};
struct LoseControlPlane {
  int count = 0;
};
struct Restart {
  size_t service = 0;
  std::optional<int> replicas;  // all if absent
};
struct RegistryOutage {};
struct CapacityOutage {
  std::vector<size_t> pools;
};
struct Upgrade {
  std::vector<size_t> pools;
  int surge = 0;
  int unavailable = 0;
  sim::Duration grace;
  sim::Duration control_plane_time;
  bool offline = false;
};
struct Resize {
  size_t pool = 0;
  std::optional<int> min;
  std::optional<int> max;
};
struct Suspend {};
struct Resume {};
struct Backup {
  sim::Bytes data;
  bool offline = false;
};
struct ChangeLoad {
  std::optional<size_t> load;  // in EventTargets::loads; none changes nothing
  double times = 1;
};

}  // namespace action

// What the rest of the program must know of an event, whatever its action.
struct EventTraits {
  bool stays = false;          // without `for` it never ends, so the run does not wait for that
  bool blocks_starts = false;  // they fail or stall while it lasts, however large the cluster
  bool takes_control_plane_nodes = false;
};

struct EventConfig {
  using Action = std::variant<action::ChangeLoad, action::LoseNodes, action::Reclaim, action::LoseZone,
                              action::LoseControlPlane, action::Restart, action::RegistryOutage, action::CapacityOutage,
                              action::Upgrade, action::Resize, action::Suspend, action::Resume, action::Backup>;

  std::string name;
  std::string summary;  // such as `zone b is lost`
  Moment at;
  sim::Duration length = sim::Duration::infinite();
  std::string key;  // of its action
  Action action;
  EventTraits traits;
};
// What events may refer to.
struct EventTargets {
  const ClusterConfig& cluster;
  const std::vector<ServiceConfig>& services;
  Names loads;
  sim::Duration week_time;
  std::optional<sim::Duration> duration;
};
void declare(Section& root, std::vector<EventConfig>& events, const EventTargets& targets);

}  // namespace models
