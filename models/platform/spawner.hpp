#pragma once

#include "models/platform/servers.hpp"

namespace models {

struct SpawnerConfig {
  std::optional<sim::Duration> poll_interval;
  Owner owner{};
  Requests start;
  Requests first_start;
  Requests status;
  Requests progress;
  Requests finish;
  Requests open;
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
  std::optional<sim::Duration> recovery_timeout;
  sim::Duration silence;
  double failure_rate = 0;
  int failure_concurrency = 0;
  QuotaPolicy quota;
};
void declare(Section& platform, SpawnerConfig& config, const ServicesConfig& services);

// A further hub on the same cluster.
struct HubConfig {
  std::string name;
  SpawnerConfig spawner;
};
void declare(Section& section, HubConfig& hub, const SpawnerConfig& usual);

// What happens between pressing start and seeing the server ready, on one hub.
class Spawner {
 public:
  // `hosts` are the services that it is part of.
  Spawner(const SpawnerConfig& config, size_t hub, std::vector<size_t> hosts, Servers& servers, Services& services,
          Cluster& cluster, sim::Seed seed);

  // The user's part: pressing start, and watching until it ends.
  sim::Task<Failure> start(Server& server, Stopwatch& stopwatch);
  void stop(Server& server);

  // While there is an outage it refuses starts. Those in progress fail.
  void count_outage(int change);
  bool is_part_of(size_t service) const { return std::ranges::count(hosts_, service) > 0; }

  const SpawnerConfig& config() const { return config_; }
  double failed_starts() const { return failed_starts_; }
  double status_polls() const { return status_polls_; }

 private:
  sim::Task<Failure> admit(Server& server, Stopwatch& stopwatch);
  Failure refusal() const;
  sim::Task<Failure> watch(Server& server, Stopwatch& stopwatch);

  sim::Task<> run_start(Server& server);
  sim::Task<Failure> bring_up(Server& server);
  sim::Task<Failure> wait_until_seen(Server& server, sim::Stream& jitter);
  sim::Task<Failure> wait_until_answering(Server& server, sim::Stream& jitter);
  sim::Task<bool> ask_status(Server& server);
  void mark_running(Server& server);
  void remove(Server& server);

  void count_failure();
  sim::Task<> restart();
  sim::Task<> recover();
  sim::Task<> check_orphan(Server& server);
  void count_refusal(int change);

  const SpawnerConfig& config_;
  size_t hub_;
  std::vector<size_t> hosts_;
  Servers& servers_;
  Services& services_;
  Cluster& cluster_;
  ApiClient side_effects_;
  sim::Stream restarts_;
  sim::Process restarting_;
  int failures_in_a_row_ = 0;
  int outages_ = 0;
  int refusals_ = 0;
  double status_polls_ = 0;
  double failed_starts_ = 0;
};

}  // namespace models
