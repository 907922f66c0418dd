#include "analysis/metrics/recorder.hpp"

#include <fmt/core.h>

namespace analysis {

models::Names controller_names(const models::Scenario& scenario) {
  models::Names names = models::names_of(scenario.platform.controllers);
  names.emplace_back("statefulset");
  return names;
}

Recorder::Recorder(const models::Scenario& of)
    : scenario(of),
      others(of),
      control_plane(of.cluster.control_plane.count),
      services(of.platform.services.services.size()),
      pools(of.cluster.pools.size()),
      controllers(of.platform.controllers.size() + 1) {
  visits.reserve(of.registered_users());
  events.occasions.resize(of.events.size());
  tallies.resize(of.groups.size());
}

Recorder::Tally& Recorder::tally_of(models::Party party) {
  std::vector<Tally>& own = tallies[party.group];
  if (std::ssize(own) < party.meeting + 2) own.resize(party.meeting + 2);
  return own[party.meeting + 1];
}

void Recorder::on(models::Mishap mishap, models::Party party) {
  ++mishaps[static_cast<size_t>(mishap)];
  ++tally_of(party).mishaps[static_cast<size_t>(mishap)];
}

void Recorder::on(const models::NodeHeld& held) {
  double share = held.share;
  if (!scenario.cluster.placer.reserves) {
    const models::UsageConfig& usage = scenario.groups[held.party.group].usage;
    share = models::Resources::of(usage.mean_cpu(), usage.memory.mean())
                .largest_share_of(scenario.cluster.pools[held.pool].room());
  }
  tally_of(held.party).node_hours += share * (held.time / sim::hours(1));
}

void Recorder::on(models::PoolResized change) {
  Pool& pool = pools[change.pool];
  pool.nodes.add(sim::now() - std::exchange(pool.resized, sim::now()), pool.nodes.last);
  nodes.add({}, nodes.last + change.size - pool.nodes.last);
  pool.nodes.add({}, change.size);
}

double Recorder::node_hours(size_t pool) const {
  const Gauge& size = pools[pool].nodes;
  return (size.area + size.last * (last.time - pools[pool].resized).value) / 3600;
}

void Recorder::on(const models::Sample& sample) {
  const sim::Duration span = sample.time - last.time;
  const double cores = scenario.cluster.control_plane.machine.cpu.value;
  double all_cpu = 0;
  for (size_t i = 0; i < sample.control_plane_cpu.size(); ++i) {
    ControlPlaneNode& node = control_plane[i];
    node.cpu.add(sample.time, sample.control_plane_cpu[i].value);
    if (!node.ran_out && node.cpu.recent() > 0.97 * cores) node.ran_out = sample.time - sim::seconds(30);
    all_cpu += sample.control_plane_cpu[i].value;
  }
  busy.add(sample.time, all_cpu);
  requests.add(sample.time, sample.api.requests());
  for (size_t i = 0; i < sample.service_cpu.size(); ++i) {
    const double spent = last.service_cpu.empty() ? 0 : (sample.service_cpu[i] - last.service_cpu[i]).value;
    const int replicas =
        std::max({last.service_replicas.empty() ? 0 : last.service_replicas[i], sample.service_replicas[i], 1});
    services[i].correction += spent * (1.0 * scenario.platform.services.services[i].set.replicas / replicas - 1);
    services[i].cpu.add(sample.time, sample.service_cpu[i].value + services[i].correction);
  }
  for (size_t i = 0; i < sample.controllers.size(); ++i) {
    controllers[i].backlog.add(span, static_cast<double>(sample.controllers[i].backlog));
    controllers[i].throttled = sample.controllers[i].throttled;
  }
  pending_spawns.add(span, sample.pending_spawns);
  unschedulable.add(span, sample.unschedulable);
  for (size_t i = 0; i < short_of.size(); ++i) short_of[i].add(span, sample.short_of[i]);
  events.on(sample, *this);
  if (keeps_timeline) write_row(sample);
  last = sample;
}

void Recorder::write_row(const models::Sample& sample) {
  using enum TimelineWriter::Kind;
  const auto put = [&](TimelineWriter::Kind kind, double value, const char* name) {
    writer_.put(kind, value, [&] { return name; });
  };
  writer_.begin_row(sample.time);
  put(count, running.last, "users.running");
  put(count, sample.waiting_users, "users.waiting");
  if (!scenario.events.empty()) put(count, sample.recovering, "users.recovering");
  put(count, sample.pods, "pods.total");
  put(count, sample.unschedulable, "pods.unschedulable");
  put(count, sample.ready_nodes, "nodes.ready");
  for (size_t i = 0; i < pools.size(); ++i) {
    writer_.put(count, pools[i].nodes.last,
                [&] { return fmt::format("pools.{}.nodes", scenario.cluster.pools[i].name); });
  }
  put(total, busy.total(), "control_plane.busy_cores");
  const double capacity = scenario.cluster.control_plane.machine.cpu.value * sample.time.value;
  for (size_t i = 0; i < sample.control_plane_cpu.size(); ++i) {
    writer_.put(total, capacity - sample.control_plane_cpu[i].value,
                [&] { return fmt::format("control_plane.nodes.{}.idle_cores", i + 1); });
  }
  put(total, sample.api.requests(), "api.requests_per_second");
  put(total, sample.api.gets + sample.api.lists, "api.reads_per_second");
  put(total, sample.api.writes, "api.writes_per_second");
  put(total, sample.api.listed_objects, "api.listed_objects_per_second");
  if (scenario.cluster.controller_manager.scan_cost.value > 0)
    put(total, sample.api.scan_cpu.value, "control_plane.scan_cores");
  for (size_t i = 0; i < sample.service_cpu.size(); ++i) {
    const models::ServiceConfig& service = scenario.platform.services.services[i];
    writer_.put(total, services[i].cpu.total() / service.set.replicas,
                [&] { return fmt::format("services.{}.cores", service.name); });
  }
  for (size_t i = 0; i < sample.controllers.size(); ++i) {
    writer_.put(count, static_cast<double>(sample.controllers[i].backlog),
                [&] { return fmt::format("controllers.{}.backlog", controller_names(scenario)[i]); });
  }
  others.write_row(writer_);
}

void Recorder::on(const models::Census& census) {
  for (size_t i = 0; i < node_use_hours.size(); ++i)
    node_use_hours[i] += census.nodes[i] * (census.span / sim::hours(1));
  working_time += census.working * census.span.value;
  slowed_time += census.slowdown_sum * census.span.value;
  worst_slowdown = std::max(worst_slowdown, census.worst_slowdown);
}

}  // namespace analysis
