#pragma once

#include "models/platform/servers.hpp"

namespace models {

struct SpawnerConfig {
  std::optional<sim::Duration> poll_interval;
  Owner owner{};
  Requests start;
  Requests first_start;
  Requests status;
  Requests on_ready;
  Requests stop;
  std::vector<Call> side_effects;
  bool poll_at_once = false;
  bool poll_waits_for_reply = false;
  bool back_off = false;
  sim::Duration redirect_delay;
  int concurrent_limit = 0;
  sim::RandomDuration retry_after;
  int server_limit = 0;
  sim::Duration start_timeout;
  sim::Duration http_timeout;
  int failure_limit = 0;
  sim::RandomDuration restart_time;
  double failure_rate = 0;
  int failure_concurrency = 0;
  QuotaPolicy quota;
};
void declare(Section& platform, SpawnerConfig& config, const ServicesConfig& services);

// What happens between pressing start and seeing the server ready.
class Spawner {
 public:
  Spawner(const SpawnerConfig& config, Servers& servers, Services& services, Cluster& cluster, sim::Seed seed)
      : config_(config), servers_(servers), services_(services), cluster_(cluster), restarts_(seed.stream()) {}

  sim::Task<Failure> start(Server& server, Stopwatch& stopwatch);
  void stop(Server& server);

  // While there is an outage it refuses starts, and those in progress fail.
  void count_outage(int change) { outages_ += change; }

  double failed_starts() const { return failed_starts_; }
  double status_polls() const { return status_polls_; }

 private:
  sim::Task<Failure> wait_until_seen(Server& server, sim::Stream& jitter);
  sim::Task<Failure> wait_until_answering(Server& server, sim::Stream& jitter);
  sim::Task<bool> ask_status(Server& server);
  sim::Task<bool> wait_for_quota(const Server& server);
  bool is_down() const { return outages_ > 0 || sim::now() < down_until_; }
  Failure interruption(const Server& server) const;
  void count_failure();

  const SpawnerConfig& config_;
  Servers& servers_;
  Services& services_;
  Cluster& cluster_;
  sim::Stream restarts_;
  int failures_in_a_row_ = 0;
  sim::Time down_until_;
  int outages_ = 0;
  double status_polls_ = 0;
  double failed_starts_ = 0;
};

}  // namespace models
