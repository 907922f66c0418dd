#pragma once

// API Priority and Fairness: kubernetes/apiserver, util/flowcontrol.

#include <span>
#include <vector>

#include "sim/waiting.hpp"

namespace models {

// The stock priority levels that a notebook platform loads.
enum class Level { system, workload_high, workload_low, global_default };

struct SeatClaim {
  double least;
  double target;

  bool operator==(const SeatClaim&) const = default;
};
// Shares `seats` in proportion to the targets, with no claim below its least.
std::vector<int> allocate_seats(std::span<const SeatClaim> claims, int seats);

// One level of one API server: seats, and fair queues in front of them.
class PriorityLevel {
  struct Queue;

 public:
  struct Rules {
    int shares;
    int lendable_percent;
    int queues;
  };

  // Arrives when made, is seated once awaited, and leaves when destroyed.
  class [[nodiscard]] Request : sim::Waiter {
   public:
    Request(PriorityLevel& level, uint64_t flow, int seats);
    ~Request();

    bool refused() const { return state_ == State::refused; }
    bool await_ready() const { return state_ == State::seated; }
    void await_suspend(std::coroutine_handle<> frame) { suspend(frame); }
    void await_resume() const {}

   private:
    friend class PriorityLevel;
    enum class State { refused, queued, seated };

    PriorityLevel& level_;
    int seats_;
    State state_ = State::refused;
    Queue* queue_ = nullptr;  // none if it never waited
    double virtual_arrival_ = 0;
    sim::Time seated_at_;
  };

  PriorityLevel(Rules rules, int nominal);

  // The most seats that one request can take.
  int widest_request() const;
  int limit() const { return limit_; }
  void set_limit(int seats);
  // What it needs, going by the demand since the last call.
  SeatClaim claim();

 private:
  struct Queue {
    sim::Ring line;
    int length = 0;
    int queued_seats = 0;
    int requests = 0;         // queued or seated
    double virtual_time = 0;  // at which its next request is due, in seat-seconds
  };

  Queue& choose_queue(uint64_t flow);
  void take_from_line(Request& request);
  bool has_room(int seats) const { return in_use_ == 0 || in_use_ + seats <= limit_; }
  void dispatch();
  void change_demand(int seats);

  int nominal_;
  int least_;
  int limit_;
  int in_use_ = 0;
  std::vector<Queue> queues_;
  std::vector<Queue*> waiting_;
  int active_queues_ = 0;
  uint64_t arrivals_ = 0;
  double virtual_time_ = 0;

  // Seats asked for, queued or seated.
  int demand_ = 0;
  int highest_demand_ = 0;
  double demand_area_ = 0;
  double squared_demand_area_ = 0;
  double smoothed_demand_ = 0;
  sim::Time demand_changed_;
  sim::Time period_began_;
};

// The stock levels of one API server, which lend each other the seats that they do not need.
class PriorityLevels {
 public:
  explicit PriorityLevels(int max_in_flight);

  PriorityLevel& operator[](Level level) { return levels_[static_cast<size_t>(level)]; }
  // The server does this every 10 s.
  void rebalance();

 private:
  std::vector<PriorityLevel> levels_;
  std::vector<SeatClaim> claims_;  // that the limits rest on
  int seats_ = 0;
};

}  // namespace models
