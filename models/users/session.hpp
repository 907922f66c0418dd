#pragma once

#include "models/users/group.hpp"

namespace models {

// Counts the sessions that can and cannot be used, and adds up their time.
class Uptime {
 public:
  void change(int usable, int unusable);
  sim::Duration usable_time() const { return usable_time_ + (sim::now() - changed_) * usable_; }
  sim::Duration unusable_time() const { return unusable_time_ + (sim::now() - changed_) * unusable_; }
  // Of a session that never began, or ended early.
  void forfeit(sim::Duration length);
  // The same, for a caller that waits it out.
  sim::Task<> count_for(sim::Duration length);

 private:
  int usable_ = 0;
  int unusable_ = 0;
  sim::Time changed_;
  sim::Duration usable_time_;
  sim::Duration unusable_time_;
};

// What all sessions share.
struct SessionContext {
  Platform& platform;
  Cluster& cluster;
  Uptime uptime;
  int recovering = 0;
  uint64_t sessions = 0;   // so far
  sim::Condition changed;  // one has recovered, or a user has got in, given up or left
};

// One user's time with a running server: bursts of work, and getting it back when it is lost or suspended.
class Session {
 public:
  Session(const GroupConfig& group, const LoadFactor& cpu_factor, SessionContext& context, Server& server,
          Journey& journey)
      : group_(group), cpu_factor_(cpu_factor), context_(context), server_(server), journey_(journey) {}

  // `length` does not count interruptions. False if the server was lost for good.
  sim::Task<bool> run(sim::Duration length);
  // The user walks away and leaves it running.
  void abandon() { set_activity(Activity::abandoned, group_.usage.idle_cpu); }
  // Reports an absence that the end of the run cuts short.
  void cut_off();

 private:
  bool is_up() const { return server_.state == Server::State::running && server_.pod_is_ready(); }
  bool is_wanted() const { return server_.idled != Server::Idled::suspended || activity_ == Activity::working; }
  sim::Task<bool> until_missed();
  sim::Task<bool> get_back(sim::Duration left);
  sim::Task<bool> restart();
  sim::Task<> work(sim::Stream stream);
  void set_activity(Activity activity, sim::Cores cpu);

  const GroupConfig& group_;
  const LoadFactor& cpu_factor_;
  SessionContext& context_;
  Server& server_;
  Journey& journey_;
  Activity activity_ = Activity::working;
  sim::Cores cpu_;
  std::optional<sim::Bytes> memory_;  // until the pod has been told
  std::optional<Absence> absence_;
  uint64_t number_ = ++context_.sessions;
};

}  // namespace models
