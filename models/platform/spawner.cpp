#include "models/platform/spawner.hpp"

#include "models/platform/back_off.hpp"

namespace models {
namespace {

using State = Server::State;

void charge_to(const Server& server, Wait wait) {
  if (server.stopwatch != nullptr) server.stopwatch->enter(wait);
}

}  // namespace

Spawner::Spawner(const SpawnerConfig& config, size_t hub, std::vector<size_t> hosts, Servers& servers,
                 Services& services, Cluster& cluster, sim::Seed seed)
    : config_(config),
      hub_(hub),
      hosts_(std::move(hosts)),
      servers_(servers),
      services_(services),
      cluster_(cluster),
      side_effects_(cluster.control_plane, Level::workload_high, {}),
      restarts_(seed.stream()) {}

sim::Task<Failure> Spawner::start(Server& server, Stopwatch& stopwatch) {
  if (server.state == State::orphaned) co_return Failure::spawner_down;
  if (server.state == State::stopped) {
    Failure refused = refusal();
    if (server.space != nullptr) refused = co_await admit(server, stopwatch);
    if (refused != Failure::none) co_return refused;
    servers_.set_state(server, State::starting);
    server.outcome = Failure::still_waiting;
    server.start.start(run_start(server));
  }
  co_return co_await watch(server, stopwatch);
}

Failure Spawner::refusal() const {
  const int starting = servers_.count(State::starting, hub_);
  if (outages_ + refusals_ > 0) return Failure::spawner_down;
  if (starting >= config_.concurrent_limit) return Failure::throttled;
  const int active = starting + servers_.count(State::running, hub_) + servers_.count(State::orphaned, hub_);
  return active >= config_.server_limit ? Failure::server_limit : Failure::none;
}

// A pod beyond the quota is never stored, so no scheduler or autoscaler hears of it.
sim::Task<Failure> Spawner::admit(Server& server, Stopwatch& stopwatch) {
  constexpr sim::Duration retry = sim::seconds(5);  // assumed
  const QuotaPolicy& policy = config_.quota;
  for (bool first = true;; first = false) {
    const Seats room = server.space->seats(*server.quota, *server.spec);
    const auto excess = room.limit == Resource::pods ? policy.over_pods : policy.over_amounts;
    const bool waits = excess == QuotaPolicy::Excess::wait;
    if (room.count > 0 || (!waits && refusal() != Failure::none)) break;
    stopwatch.visit.over_quota += first ? 1 : 0;
    stopwatch.enter(Wait::quota);
    if (!waits) {
      co_await services_.send(config_.start, server.caller());
      count_failure();  // KubeSpawner raises the 403 like any other error
      co_return Failure::over_quota;
    }
    co_await sim::sleep(retry);
  }
  stopwatch.enter(Wait::request);
  co_return refusal();
}

sim::Task<Failure> Spawner::watch(Server& server, Stopwatch& stopwatch) {
  {
    server.stopwatch = &stopwatch;
    const sim::AtExit detach([&server] { server.stopwatch = nullptr; });
    sim::Process page;
    if (!config_.progress.empty()) page.start(services_.repeat(config_.progress, server.caller()));
    while (server.outcome == Failure::still_waiting) co_await server.changed.wait();
  }
  const Failure outcome = server.outcome;
  if (server.state == State::orphaned) {
    // The proxy keeps a dead hub's streams open. The last keep-alive came up to 8 s before.
    stopwatch.enter(Wait::retry);
    const sim::Duration heard = sim::seconds(8) * restarts_.uniform();
    co_await sim::sleep(std::max(config_.silence - heard, sim::Duration{}));
  }
  co_return outcome;
}

sim::Task<> Spawner::run_start(Server& server) {
  server.outcome = co_await bring_up(server);
  if (server.outcome == Failure::none) {
    failures_in_a_row_ = 0;
    mark_running(server);
    services_.post(config_.on_ready, server.caller());
  } else {
    remove(server);
    count_failure();
  }
  server.changed.notify_all();
}

sim::Task<Failure> Spawner::bring_up(Server& server) {
  const bool crowded = servers_.count(State::starting, hub_) >= config_.failure_concurrency;
  sim::Stream jitter = (server.seed / "jitter" / server.starts).stream();
  bool accepted = true;
  if (server.first_time) accepted = co_await services_.send(config_.first_start, server.caller());
  if (accepted) accepted = co_await services_.send(config_.start, server.caller());
  if (!accepted) co_return Failure::request_failed;

  charge_to(server, Wait::controller);
  servers_.launch(server);
  if (!config_.side_effects.empty()) sim::spawn(side_effects_.insist(config_.side_effects));
  // JupyterHub moves the deadline by up to 10% either way, under a hard limit.
  const double shortened = config_.back_off ? std::min(jitter.uniform(0.9, 1.1), 1.0) : 1;
  Failure failure = co_await sim::with_timeout(config_.start_timeout * shortened, wait_until_seen(server, jitter),
                                               Failure::start_timeout);
  // At its own deadline it looks once more.
  if (failure == Failure::start_timeout && shortened < 1 && server.pod_is_ready()) failure = Failure::none;
  if (failure != Failure::none) co_return failure;
  if (crowded && config_.failure_rate > 0 &&
      (server.seed / "fails" / server.starts).stream().chance(config_.failure_rate)) {
    ++failed_starts_;
    co_return Failure::start_failed;
  }
  charge_to(server, Wait::start);
  failure =
      co_await sim::with_timeout(config_.http_timeout, wait_until_answering(server, jitter), Failure::http_timeout);
  if (failure != Failure::none || config_.finish.empty()) co_return failure;

  charge_to(server, Wait::request);
  const bool finished = co_await services_.send(config_.finish, server.caller());
  if (!server.pod_is_ready()) co_return Failure::evicted;
  co_return finished ? Failure::none : Failure::request_failed;
}

sim::Task<bool> Spawner::ask_status(Server& server) {
  ++status_polls_;
  const bool answered = co_await services_.send(config_.status, server.caller());
  co_return answered&& servers_.shows_ready(server);
}

// The poll timer starts at the user's own click, so waits cluster one interval apart.
sim::Task<Failure> Spawner::wait_until_seen(Server& server, sim::Stream& jitter) {
  BackOff back_off;
  sim::Time beat = sim::now();
  bool seen = false;
  if (config_.poll_interval && config_.poll_at_once) seen = co_await ask_status(server);
  while (!seen) {
    if (config_.poll_interval) {
      beat = std::max((config_.poll_waits_for_reply ? sim::now() : beat) + *config_.poll_interval, sim::now());
      co_await sim::sleep_until(beat);
      seen = co_await ask_status(server);
    } else {
      if (config_.back_off) {
        co_await back_off.pause(jitter);
      } else {
        co_await server.changed.wait();
      }
      seen = servers_.shows_ready(server);
    }
    if (server.state == State::stopped) co_return Failure::evicted;
  }
  co_return Failure::none;
}

sim::Task<Failure> Spawner::wait_until_answering(Server& server, sim::Stream& jitter) {
  const sim::Time answering = server.pod->answering;
  const sim::Bytes read = server.home_read + server.workspace;
  if (read.value > 0) co_await cluster_.volumes.use_shared_home(server.pod->node->link, read);
  BackOff back_off;
  while (config_.back_off && sim::now() < answering) co_await back_off.pause(jitter);
  co_await sim::sleep_until(answering);
  co_return server.pod_is_ready() ? Failure::none : Failure::evicted;
}

void Spawner::mark_running(Server& server) {
  server.idled = Server::Idled::no;
  server.workspace = {};
  server.running_since = sim::now();
  server.last_active = server.stopwatch != nullptr ? sim::Time::infinite() : sim::now();
  server.pod_start = server.pod->ready - server.pod->created;
  servers_.set_state(server, State::running);
}

void Spawner::remove(Server& server) {
  if (server.launched) services_.post(config_.stop, server.caller());
  servers_.stop(server);
}

void Spawner::stop(Server& server) {
  server.start.cancel();
  if (server.outcome == Failure::still_waiting) server.outcome = Failure::evicted;
  remove(server);
  server.changed.notify_all();
}

void Spawner::count_failure() {
  if (++failures_in_a_row_ >= config_.failure_limit && outages_ == 0 && !restarting_.running())
    restarting_.start(restart());
}

sim::Task<> Spawner::restart() {
  cluster_.observer.on(SpawnerRestarted{});
  co_await sim::sleep(sim::seconds(2));  // JupyterHub, handlers/base.py
  count_refusal(1);
  count_outage(1);
  co_await sim::sleep(config_.restart_time.sample(restarts_));
  count_refusal(-1);
  count_outage(-1);
}

void Spawner::count_refusal(int change) {
  refusals_ += change;
  for (const size_t host : hosts_) services_.count_refusal(host, change);
}

void Spawner::count_outage(int change) {
  outages_ += change;
  if (outages_ == 0) {
    failures_in_a_row_ = 0;
    if (config_.recovery_timeout) sim::spawn(recover());
  }
  for (size_t i = 0; change > 0 && i < servers_.size(); ++i) {
    Server& server = servers_[i];
    if (server.hub != hub_ || !server.start.running()) continue;
    server.start.cancel();
    server.outcome = Failure::spawner_down;
    if (!config_.recovery_timeout || !server.launched) {
      stop(server);
    } else {
      servers_.set_state(server, State::orphaned);
    }
  }
}

// JupyterHub's init_spawners. It has no address for a pod that is not running yet, and dials a stale one.
sim::Task<> Spawner::recover() {
  bool checking = false;
  for (size_t i = 0; outages_ == 0 && i < servers_.size(); ++i) {
    Server& server = servers_[i];
    if (server.hub != hub_ || server.state != State::orphaned) continue;
    if (server.pod_is_ready()) {
      mark_running(server);
    } else {
      server.start.start(check_orphan(server));
      checking = true;
    }
  }
  if (!checking) co_return;
  count_refusal(1);
  co_await sim::sleep(std::min(*config_.recovery_timeout, config_.http_timeout));
  count_refusal(-1);
}

sim::Task<> Spawner::check_orphan(Server& server) {
  const sim::Duration limit = config_.http_timeout.is_finite() ? config_.http_timeout : *config_.recovery_timeout;
  co_await sim::sleep(limit * restarts_.uniform(0.9, 1.1));
  remove(server);
}

}  // namespace models
