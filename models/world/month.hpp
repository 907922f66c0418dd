#pragma once

#include "models/world/scenario.hpp"

namespace models {

// How a scenario's load fills a month: it comes again every `cycle`, and the rest of the month is idle.
struct MonthPlan {
  explicit MonthPlan(const Scenario& scenario);

  sim::Duration idle() const { return std::max(one_month - cycle * runs, sim::Duration{}); }
  // `22 days like this one, and the rest idle`
  std::string text() const;

  sim::Duration cycle;
  double runs = 0;
  bool weekly = false;  // the load goes by the clock
};

// Meters a world hour by hour, and after the run goes on until its cost has settled.
class Meter {
 public:
  struct Parts {
    const Scenario& scenario;
    Cluster& cluster;
    Autoscaling& autoscaling;
    std::function<void(const Repeat&)> load_again;
    std::function<int()> running_servers;
    std::function<void()> take_census;
  };

  explicit Meter(Parts parts);

  Usage so_far();
  sim::Task<Usage> month();

 private:
  // A stretch of an hour or less, and the state that it began in.
  struct Slot {
    std::vector<int> nodes;
    int servers = 0;
    Usage usage;

    bool begins_like(const Slot& other) const;
  };

  void begin_slot();
  sim::Task<> count_slots();
  sim::Task<> until_slot(size_t index);
  sim::Task<> finish_cycle(size_t first);
  sim::Task<Usage> idle_days();
  Usage sum(size_t from, size_t until) const;
  sim::Duration lead() const;

  Parts parts_;
  MonthPlan plan_;
  size_t per_cycle_;
  sim::Duration slot_length_;
  std::vector<Slot> slots_;
  sim::Condition slot_began_;
};

}  // namespace models
