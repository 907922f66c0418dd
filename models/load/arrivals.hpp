#pragma once

#include <memory>

#include "models/load/surge.hpp"
#include "parameters/section.hpp"

namespace models {

struct Arrival {
  sim::Time at;
  uint32_t user = 0;  // within the group
  std::optional<sim::Duration> session;
};

void sort_by_time(std::vector<Arrival>& arrivals);

struct ArrivalConfig {
  struct Class {
    Moment moment;
    sim::Duration within;
    double share = 1;  // of the whole group
    // Those who may come are this part of the group, counted from `first`.
    double first = 0;
    double part = 1;
    std::optional<sim::Duration> session;
  };
  struct Daily {
    double visits = 0;
    std::vector<double> hours;
    std::vector<double> days;
  };

  // One of these is set.
  std::optional<sim::Duration> every;
  std::optional<sim::Duration> poisson;
  std::optional<sim::Duration> within;
  std::vector<Class> timetable;
  std::optional<Daily> daily;
  std::shared_ptr<const std::vector<Arrival>> trace;

  sim::RandomDuration gaps;     // of which `every` is the mean
  std::optional<int> enrolled;  // the sum of a timetable's courses, if it gives their sizes
  Names caveats;
  std::vector<Surge> surges;

  // Whether the same users come again and again, until the run's duration is over.
  bool repeats() const;
};
void declare(Section& section, ArrivalConfig& config);

// In order of time. A trace is thinned or repeated to `count` rows, keeping its span. Those whom a surge adds
// are numbered from `count` on.
std::vector<Arrival> draw_arrivals(const ArrivalConfig& config, int count, sim::Time start, const Calendar& calendar,
                                   sim::Seed seed);

}  // namespace models
