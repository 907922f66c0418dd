#pragma once

#include <variant>

#include "parameters/section.hpp"

namespace models {

struct Scenario;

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
  int replicas = 0;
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
struct ChangeLoad {};  // the load itself holds the Surge

}  // namespace action

struct EventConfig {
  using Action = std::variant<action::ChangeLoad, action::LoseNodes, action::Reclaim, action::LoseZone,
                              action::LoseControlPlane, action::Restart, action::RegistryOutage, action::CapacityOutage,
                              action::Upgrade, action::Resize, action::Suspend, action::Resume, action::Backup>;

  std::string name;
  std::string summary;  // such as `zone b is lost`
  Moment at;
  sim::Duration length = sim::Duration::infinite();
  Action action;
};
// After all else, since events refer to the rest and tell pools and loads what is coming.
void declare_events(Section& root, Scenario& scenario);

}  // namespace models
