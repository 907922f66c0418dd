#include "models/platform/services.hpp"

#include "models/platform/back_off.hpp"

namespace models {
namespace {

sim::Task<bool> make_calls(ApiClient& client, const RequestConfig& request) {
  if (!request.optional) co_return co_await client.send(request.calls);
  for (const Call& call : request.calls) co_await client.send(std::span(&call, 1));
  co_return true;
}

// The loop needs two turns to send a call and one to read its answer.
sim::Task<std::optional<bool>> call_in_turns(Service::Backend& backend, const Call& call) {
  co_await backend.loop.turn({}, {});
  co_await backend.loop.turn({}, {});
  const bool served = co_await backend.client->send(std::span(&call, 1));
  co_await backend.loop.turn({}, {});
  co_return served;
}

}  // namespace

Services::Services(const ServicesConfig& config, ReplicaControllers& controllers, sim::Seed seed)
    : config_(config),
      control_plane_(controllers.cluster.control_plane),
      direct_(control_plane_, control_plane_.new_flow(config.direct.level), config.direct.limit,
              config.direct.connections),
      jitter_((seed / "call retries").stream()),
      hubs_(config.by_hub.size()) {
  for (const ServiceConfig& service : config.services) all_.emplace_back(service, controllers, seed / service.name);
}

void Services::start(const OnOutage& on_outage) {
  for (size_t index = 0; index < all_.size(); ++index) {
    Running& running = all_[index];
    const auto on_ready = [this, &running](Service::Backend& backend) {
      backend.client.emplace(control_plane_, running.flow, running.config.client.limit,
                             running.config.client.connections);
    };
    const auto on_change = [&running, index, on_outage] {
      const bool down = running.service.endpoints().empty();
      if (std::exchange(running.down, down) != down) on_outage(index, down ? 1 : -1);
      apply_load(running);
    };
    running.service.start({on_ready, on_change});
  }
}

sim::Task<bool> Services::send(const Requests& requests, Caller caller) {
  for (const size_t index : requests) {
    const RequestConfig& request = config_.requests[index];
    bool served = false;
    if (!request.service) {
      served = co_await make_calls(direct_, request);
    } else if (Running& running = all_[config_.by_hub[caller.hub][*request.service]]; running.listens()) {
      Service::Backend& backend = *running.service.endpoints()[caller.user % running.service.endpoints().size()];
      ++backend.requests;
      if (backend.answers()) served = co_await answer(running, backend, request, caller.times);
      backend.errors += served ? 0 : 1;
    }
    if (!served && !request.optional) co_return false;
  }
  co_return true;
}

void Services::post(const Requests& requests, Caller caller) {
  if (!requests.empty()) sim::spawn(sim::ignore_result(send(requests, caller)));
}

// Thousands of users may wait for minutes. While answers are quick, several rounds are therefore sent as one: the load
// is the same, and nobody waits over 10 ms longer for it.
sim::Task<> Services::repeat(const Requests& requests, Caller caller) {
  const bool only_cpu =
      std::ranges::all_of(requests, [&](size_t index) { return config_.requests[index].calls.empty(); });
  for (const sim::Time first = sim::now();;) {
    const sim::Time sent = sim::now();
    co_await send(requests, caller);
    const double quick = 0.01 * caller.times / std::max((sim::now() - sent).value, 1e-9);
    const double long_wait = (sim::now() - first).value / 5;
    caller.times = only_cpu ? static_cast<int>(std::clamp(std::min(quick, long_wait), 1.0, 30.0)) : 1;
    co_await sim::sleep(sim::seconds(caller.times));
  }
}

sim::Task<bool> Services::answer(Running& running, Service::Backend& backend, const RequestConfig& request, int times) {
  if (running.config.event_loop) return take_turns(running, backend, request, times);
  return backend.in_progress.run(compute(running, backend, request, times), running.config.timeout);
}

// Of going through all servers or all events. Each hub has a namespace, with its share of the events.
double Services::search_weight(const Running& running, const RequestConfig& request) {
  const double of_servers = request.weight_per_server * (running.load.running + running.load.starting);
  if (request.weight_per_event == 0 || total_.starts == 0) return of_servers;
  const double events = control_plane_.size_of(event_collection) * running.load.starts / total_.starts;
  return of_servers + request.weight_per_event * events;
}

sim::Task<bool> Services::compute(Running& running, Service::Backend& backend, const RequestConfig& request,
                                  int times) {
  const ServiceConfig& config = running.config;
  ++backend.connections;
  const sim::AtExit close([&backend] { --backend.connections; });
  check_memory(running, backend);
  if (!config.on_control_plane || control_plane_.has_quorum()) {
    const sim::Duration work =
        config.request_cpu * times * (request.weight + search_weight(running, request)) * backend.slowdown;
    if (config.on_control_plane) running.used_on_control_plane += work;
    sim::Cpu& cpu = config.on_control_plane ? control_plane_.next_cpu() : backend.cpu;
    co_await cpu.run(work);
  }
  co_return co_await make_calls(*backend.client, request);
}

sim::Task<bool> Services::take_turns(Running& running, Service::Backend& backend, const RequestConfig& request,
                                     int times) {
  const ServiceConfig& config = running.config;
  const EventLoopConfig& loop = *config.event_loop;
  const sim::Time began = sim::now();
  ++backend.connections;
  const sim::AtExit close([&backend] { --backend.connections; });
  check_memory(running, backend);
  const sim::Duration unit = config.request_cpu * times * backend.slowdown;
  sim::Duration own = unit * request.weight;
  if (own.value > 0) own = own * (1 + loop.cold * backend.loop.idle_share());
  const sim::Duration work = own + unit * search_weight(running, request);
  // With nothing to wait for, its turns follow each other at once.
  const int turns = backend.loop.is_idle() ? 1 : request.turns;
  for (int turn = 0; turn < turns; ++turn) co_await backend.loop.turn(work / turns, own * loop.blocked / turns);
  if (!running.listens() || sim::now() - began > config.timeout) co_return false;
  for (const Call& call : request.calls) {
    const bool served = co_await call_from_loop(loop, backend, call);
    if (!served && !request.optional) co_return false;
  }
  co_return true;
}

// As KubeSpawner does, it repeats a call that times out, and not one that is refused.
sim::Task<bool> Services::call_from_loop(const EventLoopConfig& config, Service::Backend& backend, const Call& call) {
  const sim::Time deadline = sim::now() + config.call_retries_for;
  BackOff back_off;
  while (true) {
    const std::optional<bool> served = co_await sim::with_timeout(config.call_timeout, call_in_turns(backend, call));
    if (served || sim::now() >= deadline) co_return served.value_or(false);
    co_await back_off.pause(jitter_);
  }
}

void Services::set_load(size_t hub, HubLoad load) {
  const HubLoad before = std::exchange(hubs_[hub], load);
  total_ = {total_.running + load.running - before.running, total_.starting + load.starting - before.starting,
            total_.starts + load.starts - before.starts};
  for (Running& running : all_) {
    running.load = running.config.single_process ? hubs_[running.config.hub] : total_;
    apply_load(running);
  }
}

void Services::apply_load(Running& running) {
  const ServiceConfig& config = running.config;
  const std::vector<Service::Backend*>& backends = running.service.endpoints();
  const sim::Cores load = config.per_server * running.load.running + config.per_spawn * running.load.starting;
  const bool steady = (config.idle_cpu + config.per_server + config.per_spawn).value > 0;
  for (Service::Backend* backend : backends) {
    const sim::Cores own = config.idle_cpu + load / static_cast<double>(backends.size());
    if (config.event_loop) {
      backend->loop.set_background(own);
    } else if (steady) {
      backend->cpu.set_background(own);
    }
    check_memory(running, *backend);
  }
}

void Services::check_memory(Running& running, Service::Backend& backend) {
  const ServiceConfig& config = running.config;
  const sim::Bytes used = config.memory.base + config.memory.per_server * running.load.running +
                          config.memory.per_request * backend.connections;
  running.memory.peak = std::max(running.memory.peak, used);
  if (used <= config.resources.memory_limit.value_or(used) || sim::now() < backend.killed_until) return;
  ++running.memory.kills;
  const sim::Duration away = std::max(config.startup.sample(running.restarts), sim::seconds(1));
  backend.killed_until = sim::now() + away;
  sim::spawn(running.service.kill(backend, away));
}

sim::Duration Services::cpu_used(size_t service) {
  sim::Duration used = all_[service].used_on_control_plane;
  for (const auto& [index, backend] : all_[service].service.backends()) used += backend.cpu_used();
  return used;
}

}  // namespace models
