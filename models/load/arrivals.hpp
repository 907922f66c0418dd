#pragma once

#include <memory>
#include <variant>

#include "models/load/surge.hpp"
#include "parameters/section.hpp"

namespace models {

struct Arrival {
  sim::Time at;
  uint32_t user = 0;  // within the group
  std::optional<sim::Duration> session;
  int meeting = -1;  // of a timetable
};

void sort_by_time(std::vector<Arrival>& arrivals);

// The patterns in which users, jobs or pipeline runs come.
namespace arrival {

struct Together {};
struct Every {
  sim::RandomDuration gap;
};
struct Poisson {
  sim::Duration gap;
};
struct Within {
  sim::Duration window;
};
struct Timetable {
  struct Class {
    Moment moment;
    sim::Duration within;
    double share = 1;  // of the whole group
    // Those who may come are this part of the group, counted from `first`.
    double first = 0;
    double part = 1;
    std::optional<sim::Duration> session;
    int first_meeting = 0;
  };
  // One of a class's times in the week.
  struct Meeting {
    std::string name;  // `Mon 09:00`
    std::string course;
  };
  std::vector<Class> classes;
  std::vector<Meeting> meetings;
  int enrolled = 0;  // the sum of its courses, if it gives their sizes
  io::Node written;
};
struct Daily {
  double visits = 0;
  std::vector<double> hours;
  std::vector<double> days;
};
struct Trace {
  std::shared_ptr<const std::vector<Arrival>> rows;
};

}  // namespace arrival

// A stretch of time in which many come.
struct Rush {
  sim::Time from;
  sim::Duration window;
  double arrivals = 0;
};

struct ArrivalConfig {
  std::variant<arrival::Together, arrival::Every, arrival::Poisson, arrival::Within, arrival::Timetable, arrival::Daily,
               arrival::Trace>
      pattern;
  Names caveats;
  std::vector<Surge> surges;

  // Null if it is another pattern.
  template <class Pattern>
  const Pattern* as() const {
    return std::get_if<Pattern>(&pattern);
  }
  // Whether the same users come again and again, until the run's duration is over.
  bool repeats() const;
  // How often each comes in a run of this length, at most.
  double visits_each(sim::Duration length) const;
  // From the start until the last of `count` has come. Nothing for a timetable or a daily curve.
  std::optional<sim::Duration> window(int count) const;
  // Those of a run, counted from `start` unless a timetable dates them. A daily curve has none.
  std::vector<Rush> rushes(int count, sim::Time start, const Calendar& calendar) const;
  // The largest of them, or a daily curve's busiest hour, without its date.
  Rush busiest(int count) const;
  // Whether it sets the gap between arrivals, so that more users take longer to come.
  bool is_a_rate() const { return as<arrival::Every>() != nullptr || as<arrival::Poisson>() != nullptr; }
  // The section with every gap and window times `factor`; null if all come together. Nothing for a trace or a curve.
  std::optional<io::Node> scaled(double factor) const;
};
void declare(Section& section, ArrivalConfig& config);

// In order of time. A trace is thinned or repeated to `count` rows, keeping its span. Those whom a surge adds
// are numbered from `count` on.
std::vector<Arrival> draw_arrivals(const ArrivalConfig& config, int count, sim::Time start, const Calendar& calendar,
                                   sim::Seed seed);

// Those of a repeat, at their times in the whole simulation.
std::vector<Arrival> draw_arrivals(const ArrivalConfig& config, int count, sim::Time start, const Repeat& repeat,
                                   sim::Seed seed);

// From the map that a scenario gives. Throws ValueError.
arrival::Timetable parse_timetable(const io::Node& classes);

// That map, from a CSV file with a row for each class. Adds what it assumed or passed over to `caveats`.
io::Node read_timetable(std::string_view text, const std::string& name, Names& caveats);

// How many jobs or pipeline runs are submitted, and when.
struct Submissions {
  Path path;  // of its section in the scenario
  int count = 0;
  ArrivalConfig arrival;
  sim::Time start;
  size_t pods_each = 1;

  // `when` is a Calendar or a Repeat.
  std::vector<Arrival> draw(const auto& when, sim::Seed seed) const {
    return draw_arrivals(arrival, count, start, when, seed);
  }
};
void declare(Section& section, Submissions& submissions, Path path);

}  // namespace models
