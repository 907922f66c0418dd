#include "models/cluster/cluster.hpp"
#include "models/events/events.hpp"
#include "models/users/users.hpp"
#include "models/workloads/workloads.hpp"
#include "models/world/month.hpp"
#include "models/world/scenario.hpp"

namespace models {
namespace {

class World {
 public:
  World(const Scenario& scenario, sim::Seed seed, Observer& observer)
      : scenario_(scenario),
        observer_(observer),
        cluster_(scenario.cluster, scenario.images,
                 scenario.platform.services.initial_objects(scenario.registered_users()), observer, seed / "cluster",
                 [&](Cluster& cluster) { return make_placer(scenario.hosts, cluster, seed / "cluster" / "launcher"); }),
        replica_controllers_(scenario.pod_autoscaling, scenario.replica_sets(), cluster_,
                             seed / "workloads" / "scrapes"),
        platform_(scenario.platform, scenario.registered_users(), replica_controllers_, seed / "platform"),
        autoscaling_(scenario.autoscaling, cluster_, scenario.run.week_time, seed / "autoscaling"),
        calendar_{scenario.run.week_time, scenario.run.duration.value_or(sim::days(366))},
        users_(scenario.groups, calendar_, platform_, cluster_, seed / "users"),
        workloads_(scenario.workloads, calendar_, replica_controllers_, sample_, seed / "workloads"),
        events_(scenario.events, calendar_, cluster_, platform_, seed / "events"),
        meter_({scenario, cluster_, autoscaling_,
                [this](const Repeat& repeat) {
                  users_.come_again(repeat);
                  workloads_.come_again(repeat, scenario_.run.duration.value_or(sim::Duration{}));
                },
                [this] { return platform_.servers.running(); }, [this] { take_census(); }}) {}
  ~World() { kernel_.cancel_all(); }

  void run() {
    sim::spawn(watch());
    sim::spawn(end_run());
    kernel_.run();
    users_.cut_off();
    workloads_.cut_off();
    for (size_t pool = 0; pool < scenario_.cluster.pools.size(); ++pool) {
      for (const Node* node : cluster_.nodes.in_pool(pool)) {
        for (const PodRef& pod : node->pods) cluster_.report_hold(*pod);
      }
    }
    take_census();
    take_sample();
    observer_.on(meter_.so_far());
  }

  Usage run_month() {
    Usage usage;
    ended_ = true;
    cluster_.control_plane.upkeep_step = sim::minutes(2);
    platform_.services.sessions_poll =
        std::ranges::any_of(scenario_.platform.services.services,
                            [](const ServiceConfig& service) { return service.set.autoscaler.has_value(); });
    if (scenario_.run.duration) events_.go_on({calendar_.week_time, sim::now() + one_month * 3});
    sim::spawn(settle(usage));
    kernel_.run();
    return usage;
  }

 private:
  sim::Task<> settle(Usage& usage) {
    usage = co_await meter_.month();
    kernel_.stop();
  }
  sim::Task<bool> all_settled() {
    co_await events_.all_happened();
    co_await users_.all_settled();
    co_await workloads_.all_ended();
    co_return true;
  }

  sim::Task<> end_run() {
    const RunConfig& run = scenario_.run;
    const bool settled = co_await sim::with_timeout(run.cutoff.value_or(sim::Duration::infinite()), all_settled());
    if (run.hold) {
      co_await sim::sleep(*run.hold);
    } else if (settled && run.duration) {
      co_await sim::sleep_until(*run.duration);
    } else if (settled) {
      co_await users_.all_left();
    }
    kernel_.stop();
  }

  sim::Task<> watch() {
    for (int tick = 0; !ended_; ++tick) {
      co_await sim::sleep_until(sample_period * tick);
      take_sample();
      // Often enough for a short run, and no more than a long one needs.
      if (tick % (sim::now() < sim::hours(2) ? 6 : 60) == 0) take_census();
    }
    // After the run, only what autoscalers of pods may read is sampled.
    const bool read = !scenario_.replica_sets().empty();
    while (true) {
      co_await sim::sleep(read ? sim::minutes(1) : sim::minutes(5));
      if (read) take_sample();
      take_census();
    }
  }

  void take_sample();
  void take_census() {
    observer_.on(census_of(cluster_, sim::now() - std::exchange(last_census_, sim::now()), cluster_.nodes.usage()));
  }

  sim::Kernel kernel_;
  const Scenario& scenario_;
  Observer& observer_;
  Cluster cluster_;
  ReplicaControllers replica_controllers_;
  Platform platform_;
  Autoscaling autoscaling_;
  Calendar calendar_;
  Users users_;
  Sample sample_;  // kept, so that its vectors are allocated once
  Workloads workloads_;
  Events events_;
  sim::Time last_census_;
  Meter meter_;
  bool ended_ = false;
};

void World::take_sample() {
  Sample& sample = sample_;
  sample.time = sim::now();
  sample.api = cluster_.control_plane.counts();
  sample.control_plane_cpu.resize(scenario_.cluster.control_plane.count);
  for (size_t i = 0; i < sample.control_plane_cpu.size(); ++i)
    sample.control_plane_cpu[i] = cluster_.control_plane.cpu_used(i);
  sample.service_cpu.resize(scenario_.platform.services.services.size());
  sample.service_replicas.resize(sample.service_cpu.size());
  sample.service_memory.resize(sample.service_cpu.size());
  sample.control_plane_memory = cluster_.control_plane.memory_used();
  for (size_t i = 0; i < sample.service_cpu.size(); ++i) {
    sample.service_cpu[i] = platform_.services.cpu_used(i);
    sample.service_memory[i] = platform_.services.memory_used(i);
    sample.service_replicas[i] = static_cast<int>(platform_.services[i].endpoints().size());
  }
  sample.controllers.clear();
  for (const Controller& controller : platform_.servers.controllers()) sample.controllers.push_back(controller.load());
  sample.controllers.push_back({cluster_.stateful_sets.backlog(), cluster_.stateful_sets.throttled()});
  sample.scheduler_throttled = cluster_.scheduler.throttled();
  sample.status_polls = platform_.status_polls();
  sample.pulls_refused = cluster_.registry.refused;
  sample.running_users = platform_.servers.running();
  users_.describe(sample);
  sample.failed_starts = platform_.failed_starts();
  sample.most_pods_in_namespace = platform_.servers.most_pods_in_namespace();
  sample.pending_spawns = platform_.servers.starting();
  sample.pods = cluster_.control_plane.pods();
  sample.ready_nodes = static_cast<int>(cluster_.nodes.ready().size());
  sample.unschedulable = 0;
  sample.short_of = {};
  const PodSpec* previous = nullptr;
  Shortage shortage{};
  for (const PodRef& pod : cluster_.unschedulable()) {
    if (pod->spec->role != Role::notebook) continue;
    if (std::exchange(previous, pod->spec) != pod->spec) shortage = cluster_.shortage_for(*pod->spec);
    ++sample.unschedulable;
    ++sample.short_of[static_cast<size_t>(shortage)];
  }
  workloads_.take_sample();
  observer_.on(sample);
}

}  // namespace

void simulate(const Scenario& scenario, sim::Seed seed, Observer& observer) { World(scenario, seed, observer).run(); }

Usage simulate_month(const Scenario& scenario, sim::Seed seed, Observer& observer,
                     const std::function<void()>& at_end_of_run) {
  World world(scenario, seed, observer);
  world.run();
  at_end_of_run();
  return world.run_month();
}

}  // namespace models
