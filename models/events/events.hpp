#pragma once

#include "models/cluster/cluster.hpp"
#include "models/events/event_config.hpp"
#include "models/load/surge.hpp"
#include "models/platform/platform.hpp"

namespace models {

// Carries out a scenario's events at their dates.
class Events {
 public:
  Events(const std::vector<EventConfig>& events, const Calendar& calendar, Cluster& cluster, Platform& platform,
         sim::Seed seed);

  // Each has begun once, and has ended unless it never will.
  sim::Task<> all_happened();
  // Those that go by the clock go on after the run's duration.
  void go_on(const Calendar& calendar);

 private:
  struct Occasion {
    sim::Duration length;
    sim::Seed seed;
  };

  sim::Task<> follow(size_t index, Calendar calendar, sim::Time from);
  sim::Task<> await_first(const bool& ended, sim::Duration limit);

  sim::Task<> perform(const action::ChangeLoad& change, Occasion occasion);
  sim::Task<> perform(const action::LoseNodes& lose, Occasion occasion);
  sim::Task<> perform(const action::Reclaim& reclaim, Occasion occasion);
  sim::Task<> perform(const action::LoseZone& lose, Occasion occasion);
  sim::Task<> perform(const action::LoseControlPlane& lose, Occasion occasion);
  sim::Task<> perform(const action::Restart& restart, Occasion occasion);
  sim::Task<> perform(const action::RegistryOutage& outage, Occasion occasion);
  sim::Task<> perform(const action::CapacityOutage& outage, Occasion occasion);
  sim::Task<> perform(const action::Upgrade& upgrade, Occasion occasion);
  sim::Task<> perform(const action::Resize& resize, Occasion occasion);
  sim::Task<> perform(const action::Suspend& suspend, Occasion occasion);
  sim::Task<> perform(const action::Resume& resume, Occasion occasion);
  sim::Task<> perform(const action::Backup& backup, Occasion occasion);

  std::vector<Node*> choose(const action::Victims& victims, sim::Seed seed);
  sim::Task<> settle(std::vector<size_t> pools);
  sim::Task<> then_services_up(sim::Task<> work);
  std::vector<size_t> all_pools() const;

  const std::vector<EventConfig>& events_;
  Cluster& cluster_;
  Platform& platform_;
  sim::Seed seed_;
  sim::Time until_;
  ApiClient client_;
  bool suspended_ = false;
  int to_happen_ = 0;
  sim::Condition happened_;
};

// How often an event looks whether its work is done.
inline constexpr sim::Duration tick = sim::seconds(1);

// The control plane's nodes one after another, then the workers that exist by then, a pool at a time.
sim::Task<> roll(const action::Upgrade& upgrade, Cluster& cluster);

}  // namespace models
