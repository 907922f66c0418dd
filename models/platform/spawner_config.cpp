#include "models/cluster/doubts.hpp"
#include "models/platform/spawner.hpp"

namespace models {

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
    config.progress =
        section.references("progress", requests, {"What a page that watches a start costs, once a second."});
    config.finish =
        section.references("finish", requests, {"The requests that end a start, which still holds its slot."});
    config.open = section.references(
        "open", requests,
        {"The requests that then let a browser into the server. The next step waits for them, if there is one."});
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
    section.field("recovery_timeout", config.recovery_timeout,
                  {"If given, pods outlive the spawner. Back up, it adopts those that run and deletes the rest after "
                   "http_timeout, and takes no request until that is done or this has passed.",
                   {.most = 3600}});
    section.field("silence", config.silence,
                  {"How long a user then waits at a progress page that has gone silent.",
                   "60s",
                   assumed,
                   {.most = 86400, .bears_on = "wait.retry", .doubt = doubt::retry}});
    section.field(
        "failure_rate", config.failure_rate,
        {"The share of pods that fail to come up when many start at once.", "0", assumed, {.unit = Unit::share}});
    section.field("failure_concurrency", config.failure_concurrency,
                  {"Starts in progress from which that rate applies.", "10", assumed, {.positive = true}});
  });
  platform.section("quota", "What the pods of a namespace may add up to.",
                   [&](Section& section) { declare(section, config.quota); });
}

void declare(Section& section, HubConfig& hub, const SpawnerConfig& usual) {
  hub.spawner = usual;
  const auto limit = [&](const char* key, int& target) {
    std::optional<int> own;
    section.field(key, own, {"As in platform.spawner, whose value applies if this is absent.", {.unlimited = true}});
    if (own) target = *own == 0 ? INT32_MAX : *own;
  };
  limit("concurrent_limit", hub.spawner.concurrent_limit);
  limit("server_limit", hub.spawner.server_limit);
  limit("failure_limit", hub.spawner.failure_limit);
  const auto timeout = [&](const char* key, sim::Duration& target) {
    std::optional<sim::Duration> own;
    section.field(
        key, own,
        {"As in platform.spawner, whose value applies if this is absent.", {.positive = true, .unlimited = true}});
    target = own.value_or(target);
  };
  timeout("start_timeout", hub.spawner.start_timeout);
  timeout("http_timeout", hub.spawner.http_timeout);
}

}  // namespace models
