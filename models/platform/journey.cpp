#include "models/platform/journey.hpp"

#include "models/cluster/doubts.hpp"

namespace models {

void declare(Section& platform, JourneyConfig& config, const ServicesConfig& services) {
  const Names requests = names_of(services.requests);
  platform.collection("journey", "The steps from the first click to a usable notebook, in order.", config.steps,
                      [&](Section& section, StepConfig& step) {
                        section.field("think", step.think,
                                      {"Time in the browser or the user's head: before the requests, or after a start.",
                                       "0s",
                                       assumed,
                                       {.fit = true, .bears_on = "wait.browser", .doubt = doubt::browser}});
                        step.send = section.references("send", requests, {"Its requests, one after another."});
                        section.field("starts_server", step.starts_server,
                                      {"This step presses start and waits; it is spawn_wait.", "false"});
                        section.field("recorded_as", step.recorded_as,
                                      {"The recorded steps that make it up; its own name if absent."});
                        if (step.recorded_as.empty()) step.recorded_as = {step.name};
                      });
  if (config.steps.empty()) config.steps.push_back({.name = "spawn", .starts_server = true, .recorded_as = {"spawn"}});
  if (platform.sound() && std::ranges::count(config.steps, true, &StepConfig::starts_server) != 1) {
    platform.reject("journey", "exactly one step needs starts_server: true");
  }
  Names stages = names_of(config.steps);
  stages.emplace_back("session");
  platform.collection(
      "polls", "What an open tab keeps asking for, by name.", config.polls, [&](Section& section, PollConfig& poll) {
        section.field("every", poll.every, {"Its period.", {.least = 0.1}});
        poll.send = section.references("send", requests, {"Its requests, one after another."});
        section.field("waits_for_reply", poll.waits_for_reply,
                      {"Count the period from each reply, so that a slow server slows it.", "false"});
        poll.from =
            section.reference("from", stages, {"The step at whose start it begins, or session."}, true).value_or(0);
        poll.until =
            section
                .reference("until", stages, {"The step at whose end it stops, or session; the same as from if absent."})
                .value_or(poll.from);
        if (poll.until < poll.from) section.reject("until", "comes before from in the journey");
      });
}

sim::Task<bool> Journey::walk(Stopwatch& stopwatch, const Persistence& persistence, sim::Duration step_limit) {
  Visit& visit = stopwatch.visit;
  sim::Stream pauses = (server_.seed / "retry").stream();
  visit.steps.reserve(config_.steps.size());
  bool to_open = false;
  for (const StepConfig& step : config_.steps) {
    if (!in_browser_ && !step.starts_server) {
      visit.steps.emplace_back();
      continue;
    }
    turn_to(visit.steps.size());
    const sim::Time began = sim::now();
    const sim::Duration think = in_browser_ ? step.think.sample(server_.seed / step.name) : sim::Duration{};
    bool passed = true;
    if (std::exchange(to_open, false))
      passed =
          co_await sim::with_timeout(step_limit, persist(spawner_config_.open, false, stopwatch, persistence, pauses));
    if (!passed) co_return false;
    stopwatch.enter(Wait::browser);
    if (!step.starts_server) co_await sim::sleep(think);
    passed =
        co_await sim::with_timeout(step_limit, persist(step.send, step.starts_server, stopwatch, persistence, pauses));
    if (!passed) co_return false;
    stopwatch.enter(Wait::browser);
    if (step.starts_server) {
      if (!visit.found_running) co_await sim::sleep(spawner_config_.redirect_delay + think);
      visit.spawn_wait = sim::now() - began;
      to_open = in_browser_ && !spawner_config_.open.empty();
    }
    visit.steps.push_back({sim::now() - began, think});
  }
  if (to_open) services_.post(spawner_config_.open, server_.caller());
  visit.outcome = Failure::none;
  co_return true;
}

sim::Task<bool> Journey::start_again(Stopwatch& stopwatch, const Persistence& persistence) {
  sim::Stream pauses = (server_.seed / "retry" / server_.starts).stream();
  turn_to(config_.spawn_step());
  const bool passed = co_await persist(config_.steps[config_.spawn_step()].send, true, stopwatch, persistence, pauses);
  begin_session();
  co_return passed;
}

sim::Task<bool> Journey::persist(const Requests& send, bool starts_server, Stopwatch& stopwatch,
                                 const Persistence& persistence, sim::Stream& pauses) {
  Visit& visit = stopwatch.visit;
  for (bool pressed = false;;) {
    stopwatch.enter(Wait::request);
    bool served = true;
    if (!send.empty()) served = co_await services_.send(send, server_.caller());
    Failure failure = served ? Failure::none : Failure::request_failed;
    if (served && starts_server) {
      const bool running = server_.state == Server::State::running;
      visit.found_running = running && !pressed;
      pressed = true;
      if (!running) failure = co_await spawner_.start(server_, stopwatch);
      if (!visit.found_running && failure == Failure::none) visit.pod_start = server_.pod_start;
    }
    if (failure == Failure::none) co_return true;
    const bool refused = failure == Failure::throttled || failure == Failure::server_limit;
    visit.outcome = failure;
    visit.throttled += refused ? 1 : 0;
    visit.timeouts += failure == Failure::start_timeout || failure == Failure::http_timeout ? 1 : 0;
    if (visit.retries >= persistence.retries) co_return false;
    ++visit.retries;
    stopwatch.enter(refused ? Wait::slot : failure == Failure::over_quota ? Wait::quota : Wait::retry);
    const sim::RandomDuration& pause = refused ? spawner_config_.retry_after : persistence.retry_delay;
    co_await sim::sleep(pause.sample(pauses));
  }
}

void Journey::turn_to(size_t step) {
  step_ = step;
  for (size_t i = 0; i < tabs_.size(); ++i) {
    const PollConfig& config = config_.polls[i];
    if (step < config.from || step > config.until) {
      tabs_[i].cancel();
    } else if (!tabs_[i].running()) {
      tabs_[i].start(poll(config));
    }
  }
}

sim::Task<> Journey::poll(const PollConfig& config) {
  while (step_ < config_.steps.size() || services_.sessions_poll) {
    co_await sim::sleep(config.every);
    if (config.waits_for_reply) {
      co_await services_.send(config.send, server_.caller());
    } else {
      services_.post(config.send, server_.caller());
    }
  }
}

}  // namespace models
