#pragma once

#include "models/platform/spawner.hpp"

namespace models {

struct StepConfig {
  std::string name;
  sim::RandomDuration think;
  Requests send;
  bool starts_server = false;
  Names recorded_as;
};

// What an open tab keeps asking for.
struct PollConfig {
  std::string name;
  sim::Duration every;
  Requests send;
  bool waits_for_reply = false;
  size_t from = 0;   // the step at whose start it begins; one past the last is the session
  size_t until = 0;  // the step at whose end it stops
};

struct JourneyConfig {
  std::vector<StepConfig> steps;
  std::vector<PollConfig> polls;

  size_t spawn_step() const { return std::ranges::find(steps, true, &StepConfig::starts_server) - steps.begin(); }
};
void declare(Section& platform, JourneyConfig& config, const ServicesConfig& services);

// What a user does when something fails.
struct Persistence {
  int retries = 0;
  sim::RandomDuration retry_delay;
  bool patience_each_step = false;
};

// One user's way from the first click to a usable notebook. Their tabs poll until it is destroyed.
class Journey {
 public:
  Journey(const JourneyConfig& config, Spawner& spawner, Services& services, Server& server, bool in_browser)
      : config_(config),
        spawner_config_(spawner.config()),
        spawner_(spawner),
        services_(services),
        server_(server),
        in_browser_(in_browser),
        tabs_(in_browser ? config.polls.size() : 0) {}

  // False if the user ran out of retries, or one step took `step_limit`.
  sim::Task<bool> walk(Stopwatch& stopwatch, const Persistence& persistence, sim::Duration step_limit);
  // The same for a user who is signed in already, and only presses start.
  sim::Task<bool> start_again(Stopwatch& stopwatch, const Persistence& persistence);
  // Leaves open the tabs that poll during a session.
  void begin_session() { turn_to(config_.steps.size()); }

 private:
  sim::Task<bool> persist(const Requests& send, bool starts_server, Stopwatch& stopwatch,
                          const Persistence& persistence, sim::Stream& pauses);
  void turn_to(size_t step);
  sim::Task<> poll(const PollConfig& config);

  const JourneyConfig& config_;
  const SpawnerConfig& spawner_config_;
  Spawner& spawner_;
  Services& services_;
  Server& server_;
  bool in_browser_;  // or else only the start is made, through an API
  size_t step_ = 0;
  std::vector<sim::Process> tabs_;
};

}  // namespace models
