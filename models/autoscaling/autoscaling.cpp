#include "models/autoscaling/autoscaling.hpp"

#include <cmath>

namespace models {
namespace {

constexpr sim::Duration week = sim::days(7);

std::vector<std::pair<sim::Time, int>> changes_in(const Schedule& schedule, sim::Duration week_time, sim::Time from) {
  std::vector<std::pair<sim::Time, int>> changes;
  for (const auto& [moment, count] : schedule) {
    for (const sim::Time date : moment.dates(week_time, from, from + week)) changes.emplace_back(date, count);
  }
  std::ranges::stable_sort(changes, {}, [](const auto& change) { return change.first.value; });
  return changes;
}

// A repeating schedule has been in force before the run began.
int count_at_start(const Schedule& schedule, sim::Duration week_time, int otherwise) {
  const auto earlier = changes_in(schedule, week_time, week * -1);
  return earlier.empty() ? otherwise : earlier.back().second;
}

sim::Task<> follow_schedule(Schedule schedule, sim::Duration week_time, std::function<void(int)> apply) {
  const sim::Time origin = sim::now();
  for (sim::Time from;; from += week) {
    for (const auto& change : changes_in(schedule, week_time, from)) {
      co_await sim::sleep_until(origin + change.first);
      apply(change.second);
    }
    co_await sim::sleep_until(origin + from + week);
  }
}

void declare_placeholder(Section& section, PlaceholderConfig& config, const std::vector<PoolConfig>& pools,
                         const std::vector<std::pair<std::string, PodSpec>>& groups) {
  section.field("count", config.count, {"How many.", "0", assumed, {.most = 20000}});
  declare(section, config.schedule, "The count from each moment on, as in {Mon-Fri 08:30: 100, 18:00: 0}.");
  Names group_names;
  for (const auto& group : groups) group_names.push_back(group.first);
  const auto like =
      section.reference("like", group_names, {"Each is the size of this group's pod, and runs where it may."});
  const auto fills = section.reference("fills", names_of(pools), {"Each takes a whole node of this pool."});
  ContainerResources resources;
  Placement placement;
  declare(section, resources);
  declare(section, placement, names_of(pools), "-10");
  if (section.has("like") + section.has("fills") + section.has("requests") != 1) {
    section.reject("", "needs a size: give one of like, fills and requests");
  }
  Resources requests = like ? groups[*like].second.requests : fills ? pools[*fills].room() : resources.requests();
  requests[Resource::pods] = requests[Resource::volumes] = 0;
  if (fills) placement.pools = std::vector{*fills};
  config.spec.add({}, requests);
  config.spec.role = Role::placeholder;
  config.spec.priority = placement.priority.value_or(0);
  config.spec.allowed_pools = like && (!placement.pools || placement.pools->empty())
                                  ? groups[*like].second.allowed_pools
                                  : allowed_pools(placement, pools);
  if (!groups.empty()) config.spec.scoring = groups.front().second.scoring;
}

}  // namespace

void declare(Section& section, AutoscalingConfig& config, const ClusterConfig& cluster,
             const std::vector<std::pair<std::string, PodSpec>>& groups) {
  section.choice("kind", config.kind, {"cluster-autoscaler", "karpenter"},
                 {"What resizes the pools.", "cluster-autoscaler"});
  if (config.kind == AutoscalingConfig::Kind::karpenter && !cluster.placer.kubernetes)
    section.reject("kind", "Karpenter runs only on Kubernetes; remove this key, and pools grow as jobs queue");
  section.section("cluster_autoscaler", "The Cluster Autoscaler.",
                  [&](Section& inner) { declare(inner, config.cluster_autoscaler); });
  section.section("karpenter", "Karpenter, which chooses among the pools as machine types.",
                  [&](Section& inner) { declare(inner, config.karpenter); });
  section.collection("placeholders", "Low-priority pods that keep room for users, by name.", config.placeholders,
                     [&](Section& entry, PlaceholderConfig& placeholder) {
                       declare_placeholder(entry, placeholder, cluster.pools, groups);
                       placeholder.zones =
                           entry.references("zones", cluster.zones,
                                            {"They are dealt to these zones in turn; if absent, each goes anywhere."});
                     });
}

Autoscaling::Autoscaling(const AutoscalingConfig& config, Cluster& cluster, sim::Duration week_time, sim::Seed seed)
    : cluster_(cluster),
      cluster_autoscaler_(config.cluster_autoscaler, cluster, seed / "autoscaler"),
      karpenter_(config.karpenter, cluster) {
  Nodes& nodes = cluster.nodes;
  bool resizable = false;
  for (size_t index = 0; index < cluster.config.pools.size(); ++index) {
    const PoolConfig& pool = cluster.config.pools[index];
    resizable |= pool.max > pool.min || !pool.schedule.empty() || pool.resized;
    const bool starts = config.starts_nodes(pool, cluster.config);
    const int min = count_at_start(pool.schedule, week_time, pool.min);
    while (starts && nodes.pool(index).size < min && nodes.headroom(index) > 0) nodes.add_running(index);
    // Karpenter's own pools have no minimum to raise.
    const bool holds = config.kind != AutoscalingConfig::Kind::karpenter;
    scheduled_.push_back({pool.schedule, pool.min, [&nodes, index, starts, holds, &pool](int count) {
                            if (starts) return nodes.set_min(index, count);
                            nodes.hold_min(index, holds ? count : std::min(count, pool.min));
                          }});
  }
  for (const PlaceholderConfig& placeholder : config.placeholders) {
    StandingPods& pods =
        placeholders_.emplace_back(placeholder.spec, count_at_start(placeholder.schedule, week_time, placeholder.count),
                                   cluster, seed / placeholder.name, placeholder.zones);
    scheduled_.push_back({placeholder.schedule, placeholder.count, [&pods](int count) { pods.resize(count); }});
  }
  follow(week_time, true);
  if (!resizable) return;
  if (config.kind == AutoscalingConfig::Kind::karpenter) {
    sim::spawn(karpenter_.provision());
    sim::spawn(karpenter_.disrupt());
  } else {
    sim::spawn(cluster_autoscaler_.run());
  }
}

void Autoscaling::prepare(sim::Duration week_time) {
  for (Scheduled& count : scheduled_) {
    count.process.cancel();
    if (!count.schedule.empty()) count.apply(count_at_start(count.schedule, week_time, count.otherwise));
  }
  for (size_t index = 0; index < cluster_.config.pools.size(); ++index) {
    const PoolConfig& pool = cluster_.config.pools[index];
    if (pool.initial > pool.min)
      cluster_.nodes.set_min(index, std::max(pool.initial, cluster_.nodes.pool(index).wanted));
  }
}

void Autoscaling::follow(sim::Duration week_time, bool with_load) {
  for (size_t index = 0; index < cluster_.config.pools.size(); ++index) {
    const PoolConfig& pool = cluster_.config.pools[index];
    if (pool.initial > pool.min) cluster_.nodes.set_min(index, pool.min);
  }
  for (Scheduled& count : scheduled_) {
    if (count.schedule.empty()) continue;
    Schedule schedule = count.schedule;
    int otherwise = count.otherwise;
    if (!with_load) {
      const auto changes = changes_in(schedule, week_time, {});
      if (!changes.empty()) otherwise = changes.back().second;
      std::erase_if(schedule, [](const auto& change) { return !change.first.repeats(); });
    }
    count.apply(count_at_start(schedule, week_time, otherwise));
    count.process.start(follow_schedule(std::move(schedule), week_time, count.apply));
  }
}

sim::Duration lead_time(const ClusterConfig& cluster, size_t pool, int nodes,
                        const std::vector<ImageConfig>& all_images, const std::vector<size_t>& images) {
  const PullConfig& pulls = cluster.pulls;
  const PoolConfig& config = cluster.pools[pool];
  double download = 0;
  double unpacked = 0;
  for (const size_t index : images) {
    const ImageConfig& image = all_images[index];
    const bool shares = image.base && std::ranges::count(images, *image.base) > 0;
    download += image.download_size.value - (shares ? all_images[*image.base].download_size.value : 0);
    unpacked += image.size.value - (shares ? all_images[*image.base].size.value : 0);
  }
  const double shared = std::min(pulls.egress_bandwidth, pulls.registry_bandwidth).value / std::max(nodes, 1);
  const double pull = download / std::min({shared, pulls.connection_bandwidth.value, config.machine.network->value}) +
                      unpacked / std::min(pulls.unpack_rate, pulls.disk_bandwidth).value;
  return sim::minutes(
      std::ceil((config.boot_time.shape.quantile(0.99) + config.gpu_start_time.shape.quantile(0.99) + pull) / 60));
}

}  // namespace models
