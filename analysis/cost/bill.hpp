#pragma once

#include <set>

#include "models/world/scenario.hpp"

namespace analysis {

// What a stretch of time costs, in US dollars. It is the only place where usage meets prices.
struct Bill {
  enum class Item {
    machines,
    gpu_machines,
    control_plane,
    boot_disks,
    homes,
    load_balancers,
    cluster_fee,
    subscriptions
  };
  static constexpr std::array item_names{"machines", "gpu_machines",   "control_plane", "boot_disks",
                                         "homes",    "load_balancers", "cluster_fee",   "subscriptions"};
  enum class Cause { working, idle, warm_up, fixed };
  static constexpr std::array cause_names{"working", "idle", "warm_up", "fixed"};

  // The part of something that has a price, and the keys that would give the rest one.
  struct Amount {
    double priced = 0;
    std::set<std::string> missing;

    Amount& operator+=(const Amount& other);
    Amount operator*(double factor) const { return {priced * factor, factor > 0 ? missing : std::set<std::string>()}; }
    std::optional<double> value() const { return missing.empty() ? std::optional(priced) : std::nullopt; }
    std::string unknown_because() const;
  };

  struct Pool {
    Amount amount;
    double node_hours = 0;
    std::optional<int> worth_committing;  // nodes; nothing without a committed price
    double commitment_saves = 0;          // against none
  };

  Bill(const models::Scenario& scenario, models::Usage usage);

  const Amount& operator[](Item item) const { return items[static_cast<size_t>(item)]; }
  // The part of a group's amount that falls on these meetings of its timetable; all of it for none.
  Amount of(size_t group, const std::vector<int>& meetings) const;

  // The items add up to the total. So do the causes, the pools with `outside_pools`, and the groups with `shared`.
  Amount total;
  std::array<Amount, item_names.size()> items;
  std::array<Amount, cause_names.size()> causes;
  std::vector<Pool> pools;
  Amount outside_pools;
  std::vector<std::vector<Amount>> groups;  // by group, and then by meeting from -1 on
  Amount shared;
  std::vector<int> subscriptions;  // of each, at the peak

 private:
  void add_pool(const models::Scenario& scenario, size_t index, const models::Usage& usage, Amount licences);
  std::vector<Amount> add_subscriptions(const models::Scenario& scenario, const models::Usage& usage);
  void add_homes(const models::Scenario& scenario, double hours);
  void add_fixed(Item item, const Amount& amount);
};

}  // namespace analysis
