#pragma once

#include "models/load/arrivals.hpp"

namespace models {

// How many jobs or pipeline runs are submitted, and when.
struct Submissions {
  Path path;  // of its section in the scenario
  int count = 0;
  ArrivalConfig arrival;
  sim::Time start;
  size_t pods_each = 1;

  std::vector<Arrival> draw(const Calendar& calendar, sim::Seed seed) const {
    return draw_arrivals(arrival, count, start, calendar, seed);
  }
};
void declare(Section& section, Submissions& submissions, Path path);

}  // namespace models
