#pragma once

#include <deque>

#include "models/cluster/node.hpp"
#include "models/cluster/pool.hpp"

namespace models {

class Cluster;

// The cloud account's limits on worker machines, over all pools.
struct CloudQuota {
  std::optional<sim::Cores> cpu;
  std::optional<int> gpus;
  std::optional<int> nodes;
  std::optional<int> addresses;

  // How many more of the machine it allows, when each pool has as many nodes as `size_of` its index.
  int room_for(const Machine& machine, const std::vector<PoolConfig>& pools,
               const std::function<int(size_t)>& size_of) const;
};
void declare(Section& section, CloudQuota& quota);

// The kubelet's defaults, as shares of a node's disk.
inline constexpr double images_collected_from = 0.85;
inline constexpr double images_collected_down_to = 0.8;
inline constexpr double pods_evicted_from = 0.9;

// The worker nodes, as the cloud provider adds and removes them.
class Nodes {
 public:
  struct Pool {
    std::deque<Node> places;    // as many as it can ever have, because SimGrid takes no new host later
    std::vector<Node*> vacant;  // the next to be filled is last
    int min = 0;                // below which no node is removed
    int wanted = 0;             // and below which new ones are started
    int max = 0;
    int size = 0;  // all that are paid for
    int spot = 0;
    sim::Time counted;    // when its hours were last added up
    sim::Time spot_from;  // no spot machine can be had sooner
    int booting = 0;
    int draining = 0;
    int dead = 0;
    int outages = 0;  // while there is one, the provider has no machine to give
    int suspensions = 0;
    std::vector<int> in_zone;
    uint64_t launched = 0;
  };

  Nodes(Cluster& cluster, sim::Seed seed);

  // How many more nodes the pool's maximum, the quota and the provider allow; an upgrade may `surge` past the first.
  int headroom(size_t pool, bool surge = false) const;
  int room_below_max(size_t pool) const { return std::max(pools_[pool].max - pools_[pool].size, 0); }
  bool above_min(size_t pool) const { return in_service(pool) > pools_[pool].min; }
  // Whether a failure or a suspension keeps it from its size.
  bool is_impaired(size_t pool) const { return pools_[pool].dead > 0 || !can_launch(pool); }

  // Both need headroom. Without a zone, the node goes where the pool has fewest.
  Node& launch(size_t pool, std::optional<size_t> zone = {});
  Node& add_running(size_t pool, std::optional<size_t> zone = {});
  // The node gets no more pods, and is removed once it has none.
  void cordon(Node& node);
  // The same, evicting its pods.
  void drain(Node& node);
  void remove_if_drained(Node& node);
  // Launches or drains nodes at once to come within it.
  void set_range(size_t pool, int min, int max);
  void set_min(size_t pool, int min) { set_range(pool, min, pools_[pool].max); }
  // Only keeps the autoscaler from going below it.
  void hold_min(size_t pool, int min);

  // The machine stops answering. It is back after `length`; if that is infinite it is removed with its pods.
  void fail(Node& node, sim::Duration length);
  // Each of these begins with a change of 1, and ends with -1.
  void count_outage(size_t pool, int change);
  void count_zone_outage(size_t zone, int change);
  void count_suspension(size_t pool, int change);
  bool zone_is_down(size_t zone) const { return zone_outages_[zone] > 0; }
  sim::Condition& zone_returned() { return zone_returned_; }

  // Tables about the ready nodes are kept up to date from a log of the positions whose node, pods or images changed.
  void touch(const Node& node) {
    if (node.state == Node::State::ready) log_change(node.position);
  }
  // Visits those positions, some of which may be past the end, and moves `seen` on. False if it is too far behind.
  template <class Visit>
  bool catch_up(uint64_t& seen, Visit visit) const {
    const uint64_t from = std::exchange(seen, changes_);
    if (changes_ - from > std::min(log_.size(), ready_.size())) return false;
    for (uint64_t change = from; change < changes_; ++change) visit(size_t{log_[change % log_.size()]});
    return true;
  }

  // It grows whenever a node, a pod on one or a pool's range changes.
  uint64_t version() const { return changes_ + range_changes_; }
  // Since it was last reset.
  Usage& usage();

  const std::vector<Node*>& ready() const { return ready_; }
  const std::vector<Node*>& booting() const { return booting_; }
  // Every machine of the pool, in any state.
  std::vector<Node*> in_pool(size_t pool);
  const Pool& pool(size_t index) const { return pools_[index]; }

 private:
  int in_service(size_t pool) const { return pools_[pool].size - pools_[pool].draining - pools_[pool].dead; }
  void log_change(size_t position) { log_[changes_++ % log_.size()] = static_cast<uint32_t>(position); }
  bool can_launch(size_t pool) const;
  Node& allocate(size_t index, std::optional<size_t> zone);
  void count_hours(size_t pool);
  sim::Task<> await_reclaim(Node& node);
  sim::Task<> end_spot_shortage(size_t pool);
  sim::Task<> relieve_disk(Node& node);
  sim::Bytes room_for_images(const Node& node, double share_of_disk) const;
  void enter(Node& node, Node::State state);
  void restore(size_t pool);
  sim::Task<> boot(Node& node, sim::Duration time);
  sim::Task<> stay_down(Node& node);

  Cluster& cluster_;
  sim::Seed seed_;
  std::deque<Pool> pools_;
  std::vector<Node*> ready_;
  std::vector<Node*> booting_;
  std::array<uint32_t, 4096> log_{};
  uint64_t changes_ = 0;
  uint64_t range_changes_ = 0;
  Usage usage_;
  std::vector<int> zone_outages_;
  sim::Condition zone_returned_;
};

}  // namespace models
