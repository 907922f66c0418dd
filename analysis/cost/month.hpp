#pragma once

#include "analysis/run/result.hpp"

// From what machines cost an hour to what they cost a month, in US dollars. Reports and `size` both count this way.
namespace analysis {

inline constexpr double hours_in_month = 730;  // a twelfth of a year, as cloud price lists count it
inline constexpr double working_days = 22;

// Of the whole cluster, an hour.
struct Rates {
  double least;  // with every pool at its minimum
  double peak;   // with the most nodes that the worse runs had
  double most;

  // Idle, but for `runs` stretches of `hours` that each cost `dollars`.
  double month(double runs, double hours, double dollars) const {
    return least * (hours_in_month - runs * hours) + runs * dollars;
  }
};
// Nothing if a machine has no price.
std::optional<Rates> rates_of(const Result& result);
std::optional<Rates> rates_of(const Study& study, const Estimates& metrics);

// Whether a run of this length shows the nights too, and so can stand for a month.
inline bool covers_a_day(double hours) { return hours >= 24; }
// As many as are `given`, or else one each working day, or back to back if it covers a day.
double runs_in_month(double hours, std::optional<double> given = {});

}  // namespace analysis
