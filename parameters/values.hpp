#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "io/document.hpp"
#include "sim/distribution.hpp"

namespace models {

// What is wrong with one value and how to mend it. The loader adds the place.
class ValueError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Unit { count, number, share, seconds, bytes, cores, bandwidth, dollars };

// Reads `1h30m`, `4Gi`, `500m`, `125MB/s` or `20%` into seconds, bytes, cores, bytes per second or a fraction.
double parse_value(std::string_view text, Unit unit);
// Text that parse_value() reads back to within five digits.
std::string write_value(double value, Unit unit);
// Rounded for reading: `98.9 s`, `12.5 min`, `$4.20`.
std::string show_value(double value, Unit unit);
inline std::string show_time(double seconds) { return show_value(seconds, Unit::seconds); }
// `8 vCPUs, 32 GiB`, and any GPUs.
std::string show_machine(double cores, double bytes, int gpus = 0);

std::string_view unit_name(Unit unit);

// A plain value, or one of {uniform: [LOW, HIGH]}, {exponential: MEAN}, {lognormal: {median: M, sigma: S}} and
// {quantiles: {0: LOW, 0.5: M, 1: HIGH}}.
sim::Shape parse_shape(const io::Node& node, Unit unit);
io::Node write_shape(const sim::Shape& shape, Unit unit);

// `09:00` is every day, `Mon 09:00` every week, `Mon-Fri 09:00` five times a week, and `20m` once, that long into
// the run.
class Moment {
 public:
  static Moment parse(std::string_view text);
  // The time of the week, from Monday 00:00, of `Mon 09:00` or `09:00`.
  static sim::Duration time_of_week(std::string_view text);

  // The reverse: `Mon 09:00`, for any time since a Monday 00:00 or before it.
  static std::string clock_text(sim::Duration time);

  // Its times of the week, or else its one time into the run.
  std::vector<sim::Duration> times() const { return repeats() ? in_week_ : std::vector{once_}; }
  bool repeats() const { return !in_week_.empty(); }
  // Its dates in [from, until), in order, for a run that starts at the time of the week `start`.
  std::vector<sim::Time> dates(sim::Duration start, sim::Time from, sim::Time until) const;

 private:
  sim::Time once_;
  std::vector<sim::Duration> in_week_;
};

}  // namespace models
