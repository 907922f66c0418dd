#include "models/events/events.hpp"

#include <numeric>

namespace models {
namespace {

// Something is in force while the work lasts: `change` is called with 1 before it and with -1 after. A destructor
// would also make that second call when the run is torn down, and so launch nodes after its end.
sim::Task<> during(sim::Task<> work, std::function<void(int)> change) {
  change(1);
  co_await work;
  change(-1);
}

sim::Task<> during(sim::Duration length, std::function<void(int)> change) {
  const auto wait = [](sim::Duration time) -> sim::Task<> { co_await sim::sleep(time); };
  return during(wait(length), std::move(change));
}

}  // namespace

Events::Events(const std::vector<EventConfig>& events, const Calendar& calendar, Cluster& cluster, Platform& platform,
               sim::Seed seed)
    : events_(events),
      cluster_(cluster),
      platform_(platform),
      seed_(seed),
      until_(calendar.until),
      client_(cluster.control_plane, Level::workload_low, {}),
      to_happen_(static_cast<int>(events.size())) {
  for (size_t index = 0; index < events.size(); ++index) sim::spawn(follow(index, calendar, {}));
}

sim::Task<> Events::all_happened() {
  while (to_happen_ > 0) co_await happened_.wait();
}

void Events::go_on(const Calendar& calendar) {
  for (size_t index = 0; index < events_.size(); ++index) sim::spawn(follow(index, calendar, until_ + tick));
}

sim::Task<> Events::follow(size_t index, Calendar calendar, sim::Time from) {
  const sim::Seed seed = seed_ / events_[index].name;
  constexpr sim::Duration longest_work = sim::days(7);  // another event may block this one for good
  const EventConfig& event = events_[index];
  const bool endless = !event.length.is_finite() && event.traits.stays;
  bool ended = false;
  for (const sim::Time date : event.at.dates(calendar.week_time, from, calendar.until + tick)) {
    if (date < sim::now()) continue;  // the last occasion is still going on
    co_await sim::sleep_until(date);
    const sim::Duration length = event.length.is_finite() ? event.length : sim::Duration{};
    if (!ended) sim::spawn(await_first(ended, endless ? tick : length + longest_work));
    cluster_.observer.on(EventChanged{index, true});
    const Occasion occasion{event.length, seed / static_cast<uint64_t>(date.value)};
    sim::Task<> work = std::visit([&](const auto& action) { return perform(action, occasion); }, event.action);
    co_await work;
    cluster_.observer.on(EventChanged{index, false});
    ended = true;
    happened_.notify_all();
  }
  co_await sim::sleep(sim::Duration::infinite());  // await_first() refers to `ended`
}

sim::Task<> Events::await_first(const bool& ended, sim::Duration limit) {
  const sim::Time deadline = sim::now() + limit;
  while (!ended && sim::now() < deadline) co_await sim::notified(happened_, deadline - sim::now());
  --to_happen_;
  happened_.notify_all();
}

std::vector<size_t> Events::all_pools() const {
  std::vector<size_t> pools(cluster_.config.pools.size());
  std::iota(pools.begin(), pools.end(), 0);
  return pools;
}

std::vector<Node*> Events::choose(const action::Victims& victims, sim::Seed seed) {
  std::vector<Node*> nodes = cluster_.nodes.ready();
  std::erase_if(nodes,
                [&](const Node* node) { return node->dead || std::ranges::count(victims.pools, node->pool) == 0; });
  std::ranges::sort(nodes, std::greater(), [&](const Node* node) {
    return std::pair(victims.busiest ? node->pods.size() : 0, (seed / node->pool / node->serial).stream().uniform());
  });
  const double count =
      victims.share ? std::ceil(*victims.share * static_cast<double>(nodes.size()) - 1e-9) : victims.count.value_or(1);
  nodes.resize(std::min(nodes.size(), static_cast<size_t>(count)));
  return nodes;
}

// Until no node of these pools is dead or leaving, and each has its minimum or can get no more.
sim::Task<> Events::settle(std::vector<size_t> pools) {
  const auto unsettled = [&](size_t index) {
    const Nodes::Pool& pool = cluster_.nodes.pool(index);
    if (cluster_.config.pools[index].owned) {  // nobody waits for a repair
      const auto is_stuck = [](const Node* node) { return node->dead && !node->pods.empty(); };
      return std::ranges::any_of(cluster_.nodes.in_pool(index), is_stuck) || pool.draining > 0 || pool.booting > 0;
    }
    return pool.dead > 0 || pool.draining > 0 || (pool.booting > 0 && pool.size - pool.booting < pool.min);
  };
  do {
    co_await sim::sleep(tick);
  } while (std::ranges::any_of(pools, unsettled));
}

sim::Task<> Events::perform(const action::ChangeLoad& /*change*/, Occasion occasion) {
  co_await sim::sleep(occasion.length);
}

sim::Task<> Events::perform(const action::LoseNodes& lose, Occasion occasion) {
  for (Node* node : choose(lose, occasion.seed)) cluster_.nodes.fail(*node, occasion.length);
  if (occasion.length.is_finite()) {
    co_await sim::sleep(occasion.length);
  } else {
    co_await settle(lose.pools);
  }
}

sim::Task<> Events::perform(const action::Reclaim& reclaim, Occasion occasion) {
  for (Node* node : choose(reclaim, occasion.seed)) cluster_.nodes.drain(*node);
  co_await settle(reclaim.pools);
}

// Control-plane nodes are dealt to the zones in turn.
sim::Task<> Events::perform(const action::LoseZone& lose, Occasion occasion) {
  Nodes& nodes = cluster_.nodes;
  const size_t zones = cluster_.config.zones.size();
  const auto members = static_cast<int>((cluster_.config.control_plane.count + zones - 1 - lose.zone) / zones);
  return during(occasion.length, [=, this, &nodes](int change) {
    cluster_.control_plane.lose(change * members);
    nodes.count_zone_outage(lose.zone, change);
    for (const size_t pool : all_pools()) {
      for (Node* node : nodes.in_pool(pool)) {
        if (change > 0 && node->zone == lose.zone) nodes.fail(*node, occasion.length);
      }
    }
  });
}

sim::Task<> Events::perform(const action::LoseControlPlane& lose, Occasion occasion) {
  return during(occasion.length, [&](int change) { cluster_.control_plane.lose(change * lose.count); });
}

sim::Task<> Events::perform(const action::Restart& restart, Occasion occasion) {
  const sim::RandomDuration& startup = platform_.config.services.services[restart.service].startup;
  const sim::Duration length = occasion.length.is_finite() ? occasion.length : startup.sample(occasion.seed);
  return platform_.services[restart.service].restart(restart.replicas.value_or(INT32_MAX), length);
}

sim::Task<> Events::perform(const action::RegistryOutage& /*outage*/, Occasion occasion) {
  return during(occasion.length, [&](int change) { cluster_.registry.outages += change; });
}

sim::Task<> Events::perform(const action::CapacityOutage& outage, Occasion occasion) {
  return during(occasion.length, [&](int change) {
    for (const size_t pool : outage.pools) cluster_.nodes.count_outage(pool, change);
  });
}

sim::Task<> Events::perform(const action::Upgrade& upgrade, Occasion /*occasion*/) {
  return during(then_services_up(roll(upgrade, cluster_)), [&](int change) {
    platform_.count_maintenance(change);
    if (upgrade.offline) platform_.count_closure(change);
  });
}

sim::Task<> Events::then_services_up(sim::Task<> work) {
  co_await work;
  while (!platform_.services.all_up()) co_await sim::sleep(tick);
}

sim::Task<> Events::perform(const action::Resize& resize, Occasion occasion) {
  Nodes& nodes = cluster_.nodes;
  const int min = nodes.pool(resize.pool).min;
  const int max = nodes.pool(resize.pool).max;
  const sim::Time until = sim::now() + occasion.length;
  const std::vector<size_t> pools{resize.pool};
  platform_.count_maintenance(1);
  nodes.set_range(resize.pool, resize.min.value_or(min), resize.max.value_or(std::max(max, resize.min.value_or(0))));
  co_await settle(pools);
  platform_.count_maintenance(-1);
  if (!until.is_finite()) co_return;
  co_await sim::sleep_until(until);
  nodes.set_range(resize.pool, min, max);
}

sim::Task<> Events::perform(const action::Suspend& /*suspend*/, Occasion occasion) {
  static constexpr action::Resume resume;
  const sim::Time until = sim::now() + occasion.length;
  if (!std::exchange(suspended_, true)) {
    platform_.count_maintenance(1);
    platform_.count_closure(1);
    for (const size_t pool : all_pools()) cluster_.nodes.count_suspension(pool, 1);
  }
  co_await settle(all_pools());
  if (!until.is_finite()) co_return;
  co_await sim::sleep_until(until);
  co_await perform(resume, occasion);
}

sim::Task<> Events::perform(const action::Resume& /*resume*/, Occasion /*occasion*/) {
  if (!std::exchange(suspended_, false)) co_return;
  for (const size_t pool : all_pools()) cluster_.nodes.count_suspension(pool, -1);
  sim::Task<> back = then_services_up(settle(all_pools()));
  co_await back;
  platform_.count_closure(-1);
  platform_.count_maintenance(-1);
}

sim::Task<> Events::perform(const action::Backup& backup, Occasion /*occasion*/) {
  if (backup.offline) platform_.count_closure(1);
  for (int collection = 0; collection < cluster_.control_plane.collections(); ++collection)
    co_await client_.insist(Call{Verb::list, collection});
  co_await cluster_.volumes.back_up(backup.data);
  if (backup.offline) platform_.count_closure(-1);
}

}  // namespace models
