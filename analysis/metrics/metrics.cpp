#include "analysis/metrics/metrics.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "analysis/metrics/recorder.hpp"
#include "analysis/metrics/statistics.hpp"
#include "analysis/metrics/waits.hpp"
#include "analysis/metrics/workload_recorder.hpp"
#include "models/world/capacity.hpp"

namespace analysis {
namespace {

using models::Failure;
using models::Visit;
using enum models::Unit;

class Measurer : MetricList {
 public:
  explicit Measurer(const Recorder& run) : run_(run), scenario_(run.scenario) {}

  std::vector<Metric> all() && {
    times();
    users();
    groups();
    waits();
    control_plane();
    platform();
    nodes();
    usage();
    measure_cost(run_, *this);
    measure_events(run_, *this);
    measure_workloads(run_.others, *this);
    return std::move(metrics);
  }

 private:
  void harms(const char* name, const char* words, const char* in_cohort = "") {
    (*this)[name].harm = words;
    (*this)[name].in_cohort = in_cohort;
  }
  double visits() const { return static_cast<double>(run_.visits.size()); }
  double visits_where(const std::function<bool(const Visit&)>& test) const {
    return static_cast<double>(std::ranges::count_if(run_.visits, test));
  }

  void times() {
    std::vector<const Visit*> all(run_.visits.size());
    std::ranges::transform(run_.visits, all.begin(), [](const Visit& visit) { return &visit; });
    add_waits(*this, all, "users.failed");
    (*this)["time_to_ready.p90"].symptom = true;
    add("run.length", seconds, "Simulated time.", run_.last.time.value);
  }

  void users() {
    const auto people = [&](std::string name, const char* help, double value) {
      add(std::move(name), count, help, value);
    };
    people("users.succeeded", "Users who got in. Each visit, and each of several sessions, counts.",
           visits_where([](const Visit& v) { return v.outcome == Failure::none; }));
    people("users.failed", "Users who gave up, or were still waiting at the end.",
           visits_where([](const Visit& v) { return v.outcome != Failure::none; }));
    people("users.first_try", "Users who got in with no retry.",
           visits_where([](const Visit& v) { return v.outcome == Failure::none && v.retries == 0; }));
    people("users.throttled", "Users who got at least one 429 from the spawner.",
           visits_where([](const Visit& v) { return v.throttled > 0; }));
    people("users.timed_out", "Users with at least one start that timed out.",
           visits_where([](const Visit& v) { return v.timeouts > 0; }));
    people("users.over_quota", "Users with a start that a namespace's quota refused or held back.",
           visits_where([](const Visit& v) { return v.over_quota > 0; }));
    people("users.peak_concurrent", "Most notebooks running at once.", run_.running.peak);
    people("users.culled", "Servers stopped by the culler.", run_.mishaps[static_cast<size_t>(models::Mishap::culled)]);
    people("users.interrupted",
           "Sessions whose pod was evicted, lost, stopped for maintenance or cut off at an age limit.",
           run_.mishaps[static_cast<size_t>(models::Mishap::interrupted)]);
    std::vector<double> arrivals;
    for (const Visit& visit : run_.visits) {
      if (visit.ended > visit.arrived) arrivals.push_back(visit.arrived.value);
    }
    std::ranges::sort(arrivals);
    ptrdiff_t most = 0;
    for (auto first = arrivals.begin(); first != arrivals.end(); ++first) {
      most = std::max(most, std::lower_bound(first, arrivals.end(), *first + 60) - first);
    }
    people("users.peak_arrivals_per_minute", "Most arrivals in any 60 s.", static_cast<double>(most));
    harms("users.failed", "user{} never got in", "failed");
    harms("users.interrupted", "session{} cut off while running", "interrupted");
  }

  void groups() {
    std::vector<Cohort> cohorts = cohorts_of(scenario_);
    cohorts.resize(scenario_.groups.size());
    for (size_t group = 0; MetricList & own : measure(run_, cohorts)) {
      const std::string prefix = fmt::format("groups.{}.", cohorts[group].name);
      for (Metric& metric : own.metrics) {
        metric.name.insert(0, prefix);
        if (!metric.failures.empty()) metric.failures.insert(0, prefix);
        metric.group = group;
        metrics.push_back(std::move(metric));
      }
      if (!scenario_.groups[group].quota.empty()) {
        add(prefix + "over_quota", count, "users.over_quota for one group, if it has a quota.",
            visits_where([&](const Visit& v) { return v.group == group && v.over_quota > 0; }));
      }
      ++group;
    }
  }

  void waits() {
    for (size_t i = 0; i < models::wait_names.size(); ++i) {
      double sum = 0;
      for (const Visit& visit : run_.visits) sum += visit.waits[i].value;
      add(fmt::format("wait.{}", models::wait_names[i]), seconds,
          fmt::format("Mean time {}, over all users.", wait_kinds[i].meaning), when(visits() > 0, sum / visits()),
          "no user came");
    }
    for (size_t i = 0; i < models::shortage_names.size(); ++i) {
      add(fmt::format("wait.node.{}", models::shortage_names[i]), seconds, "The part of wait.node with this cause.",
          when(visits() > 0, run_.short_of[i].area / visits()), "no user came");
    }
  }

  void control_plane() {
    const models::ControlPlaneConfig& config = scenario_.cluster.control_plane;
    const double node_cores = config.machine.cpu.value;
    const double length = run_.last.time.value;
    const auto cpu = [&](std::string name, const char* help, double value, double ceiling) {
      add(std::move(name), cores, help, std::clamp(value, 0.0, ceiling));
    };
    cpu("control_plane.busy_cores.mean", "Summed over nodes.", length > 0 ? run_.busy.total() / length : 0,
        node_cores * config.count);
    cpu("control_plane.busy_cores.peak", "Summed over nodes; the busiest 30 s.", run_.busy.peak(),
        node_cores * config.count);
    double hottest = 0;
    for (const auto& node : run_.control_plane) hottest = std::max(hottest, node.cpu.peak());
    cpu("control_plane.idle_cores.min", "The worst node's worst 30 s.", node_cores - hottest, node_cores);
    for (size_t i = 0; i < run_.control_plane.size(); ++i) {
      const auto& node = run_.control_plane[i];
      const std::string prefix = fmt::format("control_plane.nodes.{}", i + 1);
      cpu(prefix + ".idle_cores.mean", "One node, hottest first.",
          length > 0 ? node_cores - node.cpu.total() / length : 0, node_cores);
      cpu(prefix + ".idle_cores.min", "Its worst 30 s.", node_cores - node.cpu.peak(), node_cores);
      add(prefix + ".ran_out_at", seconds,
          "When under 3% of its CPU was first idle for 30 s, in the runs where that happened.",
          when(node.ran_out.has_value(), node.ran_out.value_or(sim::Time{}).value), "it never ran out");
    }
    add("control_plane.cpu_seconds", seconds, "Total over the run.", run_.busy.total());
    const models::MemoryUse& memory = run_.last.control_plane_memory;
    add("control_plane.memory.peak", bytes,
        "Resident memory of the API server, etcd, controllers and scheduler on the fullest node.",
        when(config.count > 0, memory.peak.value), "there is no control plane");
    add("control_plane.out_of_memory", count, "Times that an API server was killed for memory.", memory.kills).harm =
        "kill{} of an API server for memory";
    add("api.requests", count, "Total over the run, without watches.", std::round(run_.requests.total()));
    add("api.requests_per_second.peak", number, "The busiest 30 s.", run_.requests.peak());
    add("api.rejected", count, "Requests refused with 429.", run_.last.api.rejected);
    add("api.timed_out", count, "Requests that timed out.", run_.last.api.timed_out);
    add("scheduler.throttled", seconds, "Total delay from the scheduler's rate limit.",
        run_.last.scheduler_throttled.value);
  }

  void platform() {
    add("platform.status_polls", count, "Times that a page asked whether its server was ready.",
        run_.last.status_polls);
    add("platform.pending_spawns.peak", count, "Most starts in progress at once.", run_.pending_spawns.peak);
    add("platform.failed_starts", count, "Pods that failed to come up when many started at once.",
        run_.last.failed_starts);
    add("platform.pods_in_namespace.peak", count, "Most users' pods in one namespace.",
        when(run_.last.most_pods_in_namespace > 0, run_.last.most_pods_in_namespace),
        "no pod was counted against a quota");
    add("platform.restarts", count, "Times that the spawner gave up and restarted.", run_.spawner_restarts).harm =
        "restart{} of the spawner, after too many failed starts";
    for (size_t i = 0; i < run_.services.size(); ++i) {
      const models::ServiceConfig& service = scenario_.platform.services.services[i];
      add(fmt::format("services.{}.cores.peak", service.name), cores, "Mean over replicas; the busiest 30 s.",
          run_.services[i].cpu.peak() / service.set.replicas);
      const models::MemoryUse memory =
          run_.last.service_memory.empty() ? models::MemoryUse{} : run_.last.service_memory[i];
      add(fmt::format("services.{}.memory.peak", service.name), bytes, "Resident memory of the fullest replica.",
          when(service.memory.is_known(), memory.peak.value), "the service has no memory_use; give it, or calibrate");
      add(fmt::format("services.{}.out_of_memory", service.name), count,
          "Times that a replica was killed at its memory limit.", memory.kills)
          .harm = "kill{} of a platform's service for memory";
    }
    const models::Names names = controller_names(scenario_);
    for (size_t i = 0; i < names.size(); ++i) {
      const Recorder::Controller& controller = run_.controllers[i];
      const std::string prefix = "controllers." + names[i];
      add(prefix + ".backlog.peak", count, "Its longest work queue.", controller.backlog.peak);
      add(prefix + ".backlog.time", seconds, "How long it had a queue.", controller.backlog.above_zero.value);
      add(prefix + ".queued", seconds, "Total time that objects spent in its queue.", controller.backlog.area);
      add(prefix + ".throttled", seconds, "Total delay from its client's rate limit.", controller.throttled.value);
    }
  }

  void nodes() {
    const models::Capacity capacity(scenario_);
    for (size_t i = 0; i < run_.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario_.cluster.pools[i];
      const auto seats = capacity.seats(i);
      add(fmt::format("pools.{}.seats", pool.name), count,
          "Users that fit on one node, for the largest size that fits at all.",
          when(seats || !capacity.holds_users(i), seats ? static_cast<double>(seats->count) : 0),
          "plain servers set no room aside");
      add(fmt::format("pools.{}.nodes.peak", pool.name), count, "Most nodes at once, booting ones included.",
          run_.pools[i].nodes.peak);
      metrics.back().spending = true;
      add(fmt::format("pools.{}.node_hours", pool.name), number, "Hours paid for.", run_.node_hours(i));
      metrics.back().spending = true;
    }
    add("nodes.peak", count, "Most worker nodes at once.", run_.nodes.peak);
    metrics.back().spending = true;
    add("nodes.boot_time", seconds, "Mean over the nodes that were added.",
        run_.boots.empty() ? Value() : mean_of(run_.boots), "no node was added");
    add("nodes.spot_reclaims", count, "Spot nodes that the provider took back.",
        run_.node_mishaps[static_cast<size_t>(models::NodeMishap::spot_reclaim)]);
    add("pods.disk_evictions", count, "Pods evicted because their node's disk was full.",
        run_.node_mishaps[static_cast<size_t>(models::NodeMishap::disk_eviction)])
        .harm = "pod{} evicted from a full disk";
    add("pods.unschedulable.peak", count, "Most notebooks without a node at once.", run_.unschedulable.peak);
    add("pulls.refused", count, "Pulls that the registry's limit refused.", run_.last.pulls_refused);
    for (size_t i = 0; i < models::node_use_names.size(); ++i) {
      add(fmt::format("node_hours.{}", models::node_use_names[i]), number, "Node-hours by what they were spent on.",
          run_.node_use_hours[i]);
      metrics.back().spending = true;
    }
  }

  void usage() {
    const char* no_cpu = "no group gives usage.cpu, or nobody worked";
    const bool worked = run_.working_time > 0;
    add("usage.slowdown.mean", number, "How many times longer work takes because of neighbours.",
        when(worked, run_.slowed_time / run_.working_time), no_cpu);
    metrics.back().crowding = true;
    add("usage.slowdown.max", number, "The worst that any notebook saw.", when(worked, run_.worst_slowdown), no_cpu);
    metrics.back().crowding = true;
    const bool memory =
        std::ranges::any_of(scenario_.groups, [](const auto& group) { return group.usage.uses_memory(); });
    add("usage.out_of_memory", count, "Sessions with a kernel killed for memory.",
        when(memory, run_.mishaps[static_cast<size_t>(models::Mishap::out_of_memory)]), "no group gives usage.memory");
    metrics.back().crowding = true;
    add("usage.home_write.max", seconds, "The longest that a user's home_write took.",
        run_.home_writes.empty() ? Value() : std::ranges::max(run_.home_writes), "no write to a shared home finished")
        .symptom = true;
    (*this)["usage.slowdown.mean"].symptom = true;
    harms("usage.out_of_memory", "session{} killed for memory", "out_of_memory");
  }

  const Recorder& run_;
  const models::Scenario& scenario_;
};

}  // namespace

std::vector<Metric> measure(const Recorder& run) { return Measurer(run).all(); }
std::vector<Metric> metric_catalogue(const models::Scenario& scenario) { return measure(Recorder(scenario)); }

}  // namespace analysis
