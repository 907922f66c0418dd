#include "models/platform/spawner.hpp"

#include "models/cluster/doubts.hpp"

namespace models {
namespace {

// The pause before each new look, as JupyterHub's utils.exponential_backoff makes it.
class BackOff {
 public:
  sim::Sleep pause(sim::Stream& jitter) {
    return sim::sleep(std::exchange(longest_, std::min(longest_ * 2, sim::seconds(5))) * jitter.uniform());
  }

 private:
  sim::Duration longest_ = sim::seconds(0.2);
};

}  // namespace

void declare(Section& platform, SpawnerConfig& config, const ServicesConfig& services) {
  platform.field("poll_interval", config.poll_interval,
                 {"How often the front end asks whether the server is ready. Without it, readiness is pushed.",
                  {.least = 0.1, .bears_on = "wait.poll"}});
  platform.section("spawner", "What happens when a user presses start.", [&](Section& section) {
    const Names requests = names_of(services.requests);
    section.choice("owner", config.owner, {"spawner", "stateful_set"}, {"Who creates the pod.", "spawner"});
    config.start = section.references("start", requests, {"The requests that start a server."});
    config.first_start = section.references("first_start", requests, {"And before those, for a new user."});
    config.status = section.references("status", requests, {"The requests of one poll."});
    config.on_ready = section.references("on_ready", requests, {"The requests once it is seen ready."});
    config.stop = section.references("stop", requests, {"The requests that stop it."});
    services.declare_calls(section, "side_effects", config.side_effects,
                           "Calls that a start causes but does not wait for.");
    section.field("poll_at_once", config.poll_at_once, {"Also poll as soon as the start is accepted.", "false"});
    section.field("poll_waits_for_reply", config.poll_waits_for_reply,
                  {"Count poll_interval from each reply, not on a fixed beat.", "false"});
    section.field("back_off", config.back_off,
                  {"Without poll_interval, look at growing intervals of up to 5s, as JupyterHub does.", "false"});
    section.field("redirect_delay", config.redirect_delay, {"A fixed pause after the server is seen ready.", "0s"});
    const auto limit = [&](const char* key, int& target, const char* help, const char* bears_on = nullptr) {
      section.field(key, target, {help, "unlimited", assumed, {.unlimited = true, .bears_on = bears_on}});
      if (target == 0) target = INT32_MAX;
    };
    limit("concurrent_limit", config.concurrent_limit, "Starts in progress beyond which users get 429; 0 is unlimited.",
          "wait.slot");
    section.field("retry_after", config.retry_after,
                  {"When a user who got 429 tries again.",
                   "{uniform: [30s, 60s]}",
                   "JupyterHub spawn_throttle_retry_range",
                   {.least = 0.1, .bears_on = "wait.slot"}});
    limit("server_limit", config.server_limit,
          "Running and starting servers beyond which users are refused; 0 is unlimited.");
    section.field("start_timeout", config.start_timeout,
                  {"A start fails if its pod is not ready by then.",
                   "never",
                   assumed,
                   {.positive = true, .unlimited = true, .bears_on = "wait.retry"}});
    section.field(
        "http_timeout", config.http_timeout,
        {"Or if the server then takes this long to answer.", "never", assumed, {.positive = true, .unlimited = true}});
    limit("failure_limit", config.failure_limit,
          "The spawner restarts after this many failed starts in a row; 0 is unlimited.");
    section.field("restart_time", config.restart_time,
                  {"How long it is then away.", "30s", assumed, {.doubt = doubt::program_start}});
    section.field(
        "failure_rate", config.failure_rate,
        {"The share of pods that fail to come up when many start at once.", "0", assumed, {.unit = Unit::share}});
    section.field("failure_concurrency", config.failure_concurrency,
                  {"Starts in progress from which that rate applies.", "10", assumed, {.positive = true}});
  });
  platform.section("quota", "What the pods of a namespace may add up to.",
                   [&](Section& section) { declare(section, config.quota); });
}

sim::Task<Failure> Spawner::start(Server& server, Stopwatch& stopwatch) {
  if (server.space != nullptr && server.space->seats(*server.quota, *server.spec).count == 0) {
    ++stopwatch.visit.over_quota;
    stopwatch.enter(Wait::quota);
    const bool admitted = co_await wait_for_quota(server);
    if (!admitted) co_return Failure::over_quota;
    stopwatch.enter(Wait::request);
  }
  if (is_down()) co_return Failure::spawner_down;
  if (servers_.starting() >= config_.concurrent_limit) co_return Failure::throttled;
  if (servers_.starting() + servers_.running() >= config_.server_limit) co_return Failure::server_limit;
  servers_.set_state(server, Server::State::starting);
  const bool crowded = servers_.starting() >= config_.failure_concurrency;
  const sim::AtExit detach([&server] { server.stopwatch = nullptr; });
  sim::Stream jitter = (server.seed / "jitter" / server.starts).stream();

  bool accepted = true;
  if (server.first_time) accepted = co_await services_.send(config_.first_start, server.index);
  if (accepted) accepted = co_await services_.send(config_.start, server.index);
  Failure failure = Failure::request_failed;
  if (accepted) {
    stopwatch.enter(Wait::controller);
    server.stopwatch = &stopwatch;
    servers_.launch(server);
    if (!config_.side_effects.empty()) sim::spawn(services_.direct().insist(config_.side_effects));
    // JupyterHub moves the deadline by up to 10% either way, under a hard limit.
    const double shortened = config_.back_off ? std::min(jitter.uniform(0.9, 1.1), 1.0) : 1;
    failure = co_await sim::with_timeout(config_.start_timeout * shortened, wait_until_seen(server, jitter),
                                         Failure::start_timeout);
  }
  if (failure == Failure::none && crowded && config_.failure_rate > 0 &&
      (server.seed / "fails" / server.starts).stream().chance(config_.failure_rate)) {
    ++failed_starts_;
    failure = Failure::start_failed;
  }
  if (failure == Failure::none) {
    stopwatch.visit.pod_start = server.pod->ready - server.pod->created;
    stopwatch.enter(Wait::start);
    failure =
        co_await sim::with_timeout(config_.http_timeout, wait_until_answering(server, jitter), Failure::http_timeout);
  }
  if (failure != Failure::none) {
    stop(server);
    if (failure != Failure::spawner_down) count_failure();
    co_return failure;
  }
  failures_in_a_row_ = 0;
  server.idled = Server::Idled::no;
  server.workspace = {};
  server.running_since = sim::now();
  server.last_active = sim::Time::infinite();
  servers_.set_state(server, Server::State::running);
  services_.post(config_.on_ready, server.index);
  co_return Failure::none;
}

// A refused pod is never stored, so no scheduler or autoscaler hears of it.
sim::Task<bool> Spawner::wait_for_quota(const Server& server) {
  constexpr sim::Duration retry = sim::seconds(5);  // assumed
  while (true) {
    const Seats room = server.space->seats(*server.quota, *server.spec);
    if (room.count > 0) co_return true;
    const QuotaPolicy& policy = config_.quota;
    const auto excess = room.limit == Resource::pods ? policy.over_pods : policy.over_amounts;
    if (excess == QuotaPolicy::Excess::refuse) break;
    co_await sim::sleep(retry);
  }
  co_await services_.send(config_.start, server.index);
  co_return false;
}

Failure Spawner::interruption(const Server& server) const {
  if (server.state == Server::State::stopped) return Failure::evicted;
  return is_down() ? Failure::spawner_down : Failure::none;
}

sim::Task<bool> Spawner::ask_status(Server& server) {
  ++status_polls_;
  const bool answered = co_await services_.send(config_.status, server.index);
  co_return answered&& server.pod_is_ready();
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
      seen = server.pod_is_ready();
    }
    if (interruption(server) != Failure::none) co_return interruption(server);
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
  if (!server.pod_is_ready()) co_return Failure::evicted;
  co_return interruption(server);
}

void Spawner::count_failure() {
  if (++failures_in_a_row_ < config_.failure_limit || sim::now() < down_until_) return;
  failures_in_a_row_ = 0;
  down_until_ = sim::now() + config_.restart_time.sample(restarts_);
  cluster_.observer.on(SpawnerRestarted{});
}

void Spawner::stop(Server& server) {
  if (server.launched) services_.post(config_.stop, server.index);
  servers_.stop(server);
}

}  // namespace models
