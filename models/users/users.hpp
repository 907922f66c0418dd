#pragma once

#include <map>

#include "models/users/session.hpp"

namespace models {

// The people: they arrive, try to get in, have a session, and leave or walk away.
class Users {
 public:
  Users(const std::vector<GroupConfig>& groups, const Calendar& calendar, Platform& platform, Cluster& cluster,
        sim::Seed seed);

  // Everyone has arrived, and has got in or given up; so has everyone who was interrupted.
  sim::Task<bool> all_settled();
  // And has left.
  sim::Task<> all_left();
  // Reports those who are still waiting, or yet to come, as failed.
  void cut_off();

  void describe(Sample& sample) const;
  void come_again(const Repeat& repeat);

 private:
  // One of a user's servers.
  struct Seat {
    Server* server = nullptr;
    Stopwatch* stopwatch = nullptr;  // while trying to get in
    Session* session = nullptr;
    uint32_t visits = 0;
    uint32_t to_come = 0;
    bool present = false;
  };
  struct Group {
    const GroupConfig& config;
    size_t index;
    sim::Seed seed;
    LoadFactor cpu_factor;
    std::vector<Arrival> arrivals;  // by seat, not by user
    size_t arrived = 0;
    std::deque<Seat> seats;
  };

  void expect(Group& group, const std::vector<Arrival>& arrivals);
  sim::Task<> admit(Group& group, const std::vector<Arrival>& arrivals);
  void enrol(Group& group, uint32_t seat);
  uint64_t person_of(const Group& group, uint32_t user) const;
  sim::Task<> visit(const Group& group, Seat& seat, sim::Duration length);
  sim::Task<bool> get_in(const Group& group, Seat& seat, Journey& journey);
  void report(Seat& seat);
  void note_progress() {
    if (to_come_ == 0) context_.changed.notify_all();
  }

  SessionContext context_;
  std::deque<Group> groups_;
  std::deque<std::vector<Arrival>> repeated_;
  std::map<uint64_t, Namespace> namespaces_;  // by person
  bool counts_namespaces_ = false;
  size_t to_come_ = 0;
  int waiting_ = 0;
  int present_ = 0;
};

}  // namespace models
