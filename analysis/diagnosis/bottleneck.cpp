#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/metrics/recorder.hpp"
#include "io/text.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using models::Unit;

// A possible root, and the seconds of an average user's wait that it explains beyond an uncontended start.
struct Suspect {
  double excess;
  Bottleneck bottleneck;
};

class Diagnosis {
 public:
  Diagnosis(const models::Scenario& scenario, const Estimates& metrics) : scenario_(scenario), metrics_(metrics) {}

  Bottleneck find() const {
    std::vector<Suspect> suspects{nodes(), pulls(), controllers(), volumes(), services(), starts()};
    // A starved control plane slows every stage that calls it, so it is charged with all of them.
    // Missing seats come first, though: no control plane supplies them, and those who wait for one keep polling.
    if (shortage_wait() - value("wait.node.node_boot") >= std::max(noticeable(), 0.1 * value("wait.controller"))) {
      suspects.resize(control_plane() ? 1 : suspects.size());
    } else if (const auto starved = control_plane()) {
      const double slowed = suspects[2].excess + suspects[3].excess + value("wait.request") + value("wait.retry");
      const double unscheduled = value("wait.node") - shortage_wait();
      suspects = {suspects[0], suspects[1], {std::max(slowed + unscheduled, noticeable()), *starved}};
    }
    Suspect root = std::ranges::max(suspects, {}, &Suspect::excess);
    if (root.excess < noticeable()) return without_a_queue();
    // A few users who never find a seat add little to the mean wait, but matter more than a slow start for all.
    if ((root.bottleneck.kind == Cause::image_pull || root.bottleneck.kind == Cause::node_boot) &&
        failed_for_want_of_seats())
      root.bottleneck = seats();
    root.bottleneck.sentence += consequences(root.bottleneck.kind) + '.';
    return root.bottleneck;
  }

 private:
  double value(const std::string& name) const { return metrics_.value(name); }
  std::string counted(const char* metric, const char* noun = "user") const {
    return io::counted(std::max<size_t>(std::llround(value(metric)), 1), noun);
  }
  double noticeable() const { return std::max(2.0, 0.05 * value("spawn_wait.p50")); }
  double shortage_wait() const {
    double sum = 0;
    for (const char* cause : models::shortage_names) sum += value(std::string("wait.node.") + cause);
    return sum;
  }
  double share_of_users(const std::function<double(const models::GroupConfig&)>& share) const {
    double sum = 0;
    for (const models::GroupConfig& group : scenario_.groups) sum += share(group) * group.count;
    return sum / scenario_.registered_users();
  }

  // Whether full pools took at least half of the patience of those who gave up.
  bool failed_for_want_of_seats() const {
    const double failed = value("users.failed");
    const double patience = share_of_users([](const auto& group) { return group.patience.mean().value; });
    return failed > 0 && value("wait.node.pool_full") * (failed + value("users.succeeded")) >= 0.5 * patience * failed;
  }

  Suspect nodes() const {
    const double boot = value("wait.node.node_boot");
    const double full = value("wait.node.pool_full");
    const double quota = value("wait.node.quota");
    const double never = value("wait.node.no_suitable_pool");
    const double worst = std::max({boot, full, quota, never, value("wait.node.outage")});
    if (value("wait.node") - shortage_wait() > worst && value("scheduler.throttled") > 0) {
      return {value("wait.node"),
              {Cause::scheduler, "",
               fmt::format("The scheduler's rate limit of {} calls a second kept pods unbound",
                           scenario_.cluster.scheduler.client.qps)}};
    }
    if (worst == boot) {
      return {shortage_wait(),
              {Cause::node_boot, "",
               fmt::format("New nodes took {} to boot{}", models::show_time(value("nodes.boot_time")), and_pulls())}};
    }
    if (worst == never)
      return {shortage_wait(),
              {Cause::no_suitable_pool, "", "No pool has a node that these notebooks fit on and may use"}};
    if (worst == quota)
      return {
          shortage_wait(),
          {Cause::quota, "", fmt::format("The cloud quota stopped the pools at {:.0f} nodes", value("nodes.peak"))}};
    if (worst > full)
      return {shortage_wait(), {Cause::outage, "", "Nodes were down, or could not be had, and the rest were full"}};
    return {shortage_wait(), seats()};
  }

  std::string and_pulls() const {
    return value("wait.pull") > 0.25 * value("wait.node") ? " and then had to pull the image" : "";
  }

  Bottleneck seats() const {
    std::vector<std::string> parts;
    std::string first;
    for (size_t i = 0; i < scenario_.cluster.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario_.cluster.pools[i];
      const auto seats = models::Capacity(scenario_).seats(i);
      if (!seats || seats->count == 0 || value(fmt::format("pools.{}.nodes.peak", pool.name)) < pool.max - 0.5)
        continue;
      if (parts.empty()) first = pool.name;
      parts.push_back(fmt::format("pool {} has {} ({} nodes of {}, limited by {})", pool.name, pool.max * seats->count,
                                  pool.max, seats->count, name_of(seats->limit)));
    }
    const int others = scenario_.platform.pods_per_user * scenario_.registered_users();
    return {Cause::seats, first,
            fmt::format(
                "Seats ran out: {}{}{}", fmt::join(parts, " and "),
                scenario_.workloads.empty() ? "" : ", less what other workloads' pods take",
                others > 0 ? fmt::format(", less the room of {} pods that registered users always have", others) : "")};
  }

  Suspect pulls() const {
    const auto& containers = scenario_.groups.front().largest_pod().containers;
    const auto checks = static_cast<double>(std::ranges::count(containers, true, &models::Container::always_pull));
    const double excess = value("wait.pull") - checks * scenario_.cluster.pulls.round_trip.mean().value;
    if (value("pulls.refused") >= 1) {
      return {excess,
              {Cause::registry_limit, "",
               fmt::format("The registry's limit of {} pulls refused {:.0f}", *scenario_.cluster.pulls.limit,
                           value("pulls.refused"))}};
    }
    return {excess,
            {Cause::image_pull, "",
             fmt::format("Pods waited on nodes that were still pulling the image, {} for the average user",
                         models::show_time(excess))}};
  }

  Suspect controllers() const {
    const auto& own = scenario_.platform.controllers;
    double excess = value("wait.controller");
    for (const models::ControllerConfig& controller : own) excess -= controller.lag.mean().value;
    const models::Names names = controller_names(scenario_);
    const auto of = [&](const std::string& name, const char* metric) {
      return value(fmt::format("controllers.{}.{}", name, metric));
    };
    const auto worst = std::ranges::max_element(names, {}, [&](const std::string& name) { return of(name, "queued"); });
    const auto index = static_cast<size_t>(worst - names.begin());
    const bool built_in = index == own.size();
    const std::string title = built_in ? "StatefulSet" : *worst;
    const int workers = built_in ? scenario_.cluster.controller_manager.workers : own[index].workers;
    const std::string queue =
        fmt::format("let {:.0f} notebooks queue before they had a pod", of(*worst, "backlog.peak"));
    if (of(*worst, "queued") == 0) return {};
    if (of(*worst, "throttled") > 0.3 * workers * of(*worst, "backlog.time")) {
      const double qps = built_in ? scenario_.cluster.controller_manager.client.qps : own[index].client.qps;
      const std::string key =
          built_in ? "cluster.controller_manager.qps" : fmt::format("platform.controllers.{}.qps", *worst);
      return {
          excess,
          {Cause::rate_limit, *worst,
           fmt::format("The {} controller's client rate limit of {} calls a second ({}) {}", title, qps, key, queue)}};
    }
    return {excess,
            {Cause::controller, *worst,
             fmt::format("The {} controller, with {}, {}", title, io::counted(workers, "worker"), queue)}};
  }

  Suspect volumes() const {
    const models::VolumeConfig& config = scenario_.cluster.volumes;
    const double first_time = share_of_users([](const auto& group) { return group.first_time; });
    const sim::Duration usual =
        config.attach_time.mean() + config.mount_time.mean() + config.provision_time.mean() * first_time;
    return {std::max(value("wait.volume") - usual.value, 0.0),
            {Cause::volumes, "",
             fmt::format("Volumes queued for the CSI driver's {} attachers and {} calls a second", config.attachers,
                         config.client.qps)}};
  }

  Suspect services() const {
    const double excess = value("wait.request") + value("wait.retry");
    for (const models::ServiceConfig& service : scenario_.platform.services.services) {
      if (service.on_control_plane ||
          value(fmt::format("services.{}.cores.peak", service.name)) < 0.95 * service.capacity().value)
        continue;
      return {excess,
              {Cause::service, service.name,
               fmt::format("The {} ran out of CPU ({} x {})", service.name, service.set.most(),
                           show_value(service.capacity().value, Unit::cores))}};
    }
    if (value("api.rejected") < 1) return {};
    return {excess,
            {Cause::api_seats, "",
             fmt::format("The API server's seats and queues were full, and it refused {:.0f} requests",
                         value("api.rejected"))}};
  }

  Suspect starts() const {
    const double read = share_of_users([](const auto& group) { return group.usage.home_read.value; });
    const sim::Bandwidth throughput = scenario_.cluster.volumes.shared_throughput;
    if (read * value("users.peak_arrivals_per_minute") / 60 < throughput.value) return {};
    return {
        value("wait.start"),
        {Cause::shared_home, "",
         fmt::format("Starting servers shared the home storage's {}", show_value(throughput.value, Unit::bandwidth))}};
  }

  std::optional<Bottleneck> control_plane() const {
    if (scenario_.cluster.control_plane.count == 0) return std::nullopt;
    const Estimate& ran_out = metrics_["control_plane.nodes.1.ran_out_at"];
    if (!ran_out.interval || 2 * ran_out.runs < metrics_["run.length"].runs) return std::nullopt;
    return Bottleneck{
        Cause::control_plane, "",
        fmt::format("The control plane's idle CPU ran out {} into the run on its hottest node ({})", ran_out.text(),
                    show_value(scenario_.cluster.control_plane.machine.cpu.value, Unit::cores))};
  }

  std::string consequences(Cause root) const {
    const models::SpawnerConfig& spawner = scenario_.platform.spawner;
    std::vector<std::string> links;
    if (value("users.throttled") >= 0.5 && value("platform.pending_spawns.peak") >= 0.9 * spawner.concurrent_limit &&
        root != Cause::spawn_limit) {
      links.push_back(
          fmt::format("filled the {} spawn slots ({} got 429)", spawner.concurrent_limit, counted("users.throttled")));
    }
    if (value("users.timed_out") >= 0.5 && root != Cause::timeout)
      links.push_back(fmt::format("made starts time out for {}", counted("users.timed_out")));
    if (value("platform.restarts") >= 0.5) links.emplace_back("made the spawner restart");
    if (root != Cause::control_plane && control_plane())
      links.emplace_back("kept so many users polling that the control plane's idle CPU ran out");
    std::string text = links.empty() ? "" : fmt::format(", which {}", fmt::join(links, " and "));
    if (value("users.failed") >= 0.5) text += fmt::format("; {} never got in", counted("users.failed"));
    return text;
  }

  // Nothing made starts slow. A limit may still have refused users, or sessions may have suffered.
  Bottleneck without_a_queue() const {
    const models::SpawnerConfig& spawner = scenario_.platform.spawner;
    const auto because = [&](Cause kind, const std::string& text) {
      return Bottleneck{kind, "", text + consequences(kind) + '.'};
    };
    if (value("users.throttled") > 0 &&
        value("users.peak_concurrent") + value("platform.pending_spawns.peak") >= spawner.server_limit) {
      return because(Cause::server_limit, fmt::format("The limit of {} servers refused {}", spawner.server_limit,
                                                      counted("users.throttled")));
    }
    if (value("users.throttled") >= 0.5) {
      return because(Cause::spawn_limit,
                     fmt::format("Users came faster than {} spawn slots could start them, and {:.0f} got 429",
                                 spawner.concurrent_limit, value("users.throttled")));
    }
    if (value("users.timed_out") >= 0.5)
      return because(Cause::timeout, fmt::format("Ordinary starts took longer than the spawner allows for {}",
                                                 counted("users.timed_out")));
    if (value("users.failed") > 0) {
      const Suspect node = nodes();
      if (node.excess > 0 && node.bottleneck.kind != Cause::scheduler)
        return {node.bottleneck.kind, node.bottleneck.subject,
                node.bottleneck.sentence + consequences(Cause::none) + '.'};
      return because(Cause::cutoff,
                     "Nothing queued, but users' patience or the run's cut-off ended before a start did");
    }
    if (value("usage.out_of_memory") >= 0.5)
      return because(Cause::memory, "Starts were smooth, but " + killed_for_memory(scenario_, metrics_));
    // On plain servers this is the only sign of overload, so a little counts.
    if (value("usage.slowdown.mean") > (scenario_.cluster.placer.reserves ? 1.2 : 1.05))
      return because(Cause::cpu, "Starts were smooth, but " + slowed_by_neighbours(metrics_));
    if (value("usage.home_write.max") > 60)
      return because(Cause::shared_home, fmt::format("Starts were smooth, but writes to the shared home took up to {}",
                                                     models::show_time(value("usage.home_write.max"))));
    if (value("users.interrupted") >= 0.5)
      return because(Cause::evictions, fmt::format("Starts were smooth, but scale-down or preemption interrupted {}",
                                                   counted("users.interrupted", "session")));
    if (const Suspect node = nodes(); value("pods.unschedulable.peak") >= 1 && node.excess > 0) {
      return {node.bottleneck.kind, node.bottleneck.subject,
              node.bottleneck.sentence + ", though few users had to wait."};
    }
    if (!spawner.poll_interval || value("wait.poll") < noticeable()) return {Cause::none, "", "Nothing ran out."};
    return {Cause::none, "",
            fmt::format("Nothing ran out. Polling every {} adds {} to the average wait.",
                        models::show_time(spawner.poll_interval->value), models::show_time(value("wait.poll")))};
  }

  const models::Scenario& scenario_;
  const Estimates& metrics_;
};

}  // namespace

Bottleneck find_bottleneck(const models::Scenario& scenario, const Estimates& metrics) {
  Bottleneck of_workloads = find_workload_bottleneck(scenario, metrics);
  if (scenario.registered_users() == 0) return of_workloads;
  const std::optional<Bottleneck> quota = find_quota_bottleneck(scenario, metrics);
  Bottleneck of_users = blame_events(scenario, metrics, quota ? *quota : Diagnosis(scenario, metrics).find());
  if (of_workloads.kind == Cause::none) return of_users;
  if (of_users.kind == Cause::none) return of_workloads;
  of_users.sentence += ' ' + of_workloads.sentence;
  return of_users;
}

}  // namespace analysis
