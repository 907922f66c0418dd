#pragma once

#include "parameters/values.hpp"

namespace models {

// The calendar that arrivals and events are placed in.
struct Calendar {
  sim::Duration week_time;  // at the start of the run, from Monday 00:00
  sim::Time until;
};

// The load comes again, so that a month can be billed. Its calendar counts from `origin`.
struct Repeat {
  Calendar calendar;
  sim::Time origin;
  sim::Time from;  // if above zero, the first load is drawn on from there to the end of the calendar
  uint64_t number = 0;
};

// A load is multiplied for a while.
struct Surge {
  Moment at;
  sim::Duration length;
  double times = 1;
};

// The product of the surges in force, over a run.
class LoadFactor {
 public:
  LoadFactor(const std::vector<Surge>& surges, const Calendar& calendar);

  double at(sim::Time time) const;
  const std::vector<sim::Time>& changes() const { return changes_; }

 private:
  std::vector<sim::Time> changes_;
  std::vector<double> factors_;  // from each change on
};

// The most that they can multiply a load by.
double greatest_factor(const std::vector<Surge>& surges);

}  // namespace models
