// What each pattern of arrivals amounts to, without drawing any.
#include <numeric>

#include "io/match.hpp"
#include "models/load/arrivals.hpp"

namespace models {

using namespace arrival;

bool ArrivalConfig::repeats() const {
  const auto* timetable = as<Timetable>();
  if (timetable == nullptr) return as<Daily>() != nullptr;
  return std::ranges::any_of(timetable->classes, [](const Timetable::Class& entry) { return entry.moment.repeats(); });
}

double ArrivalConfig::visits_each(sim::Duration length) const {
  if (const auto* daily = as<Daily>()) return daily->visits * (length / sim::days(1));
  double visits = 0;
  for (const Rush& rush : rushes(1, {}, {{}, length + sim::days(1)})) visits += rush.arrivals;
  return visits;
}

std::optional<sim::Duration> ArrivalConfig::window(int count) const {
  if (as<Timetable>() != nullptr || as<Daily>() != nullptr) return std::nullopt;
  const Rush all = busiest(count);
  return all.from + all.window;
}

std::vector<Rush> ArrivalConfig::rushes(int count, sim::Time start, const Calendar& calendar) const {
  std::vector<Rush> all;
  if (const auto* timetable = as<Timetable>()) {
    for (const Timetable::Class& entry : timetable->classes) {
      for (const sim::Time date : entry.moment.dates(calendar.week_time, {}, calendar.until))
        all.push_back({date, entry.within, count * entry.share});
    }
  } else if (window(count)) {
    all.emplace_back(busiest(count)).from += start;
  }
  return all;
}

Rush ArrivalConfig::busiest(int count) const {
  const auto all_in = [&](sim::Duration window, sim::Time from = {}) { return Rush{from, window, 1.0 * count}; };
  return io::match(
      pattern, [&](Together) { return all_in({}); },
      [&](const Every& every) { return all_in(every.gap.mean() * count); },
      [&](Poisson poisson) { return all_in(poisson.gap * count); },
      [&](Within within) { return all_in(within.window); },
      [&](const Timetable& timetable) {
        const auto largest = std::ranges::max_element(timetable.classes, {}, &Timetable::Class::share);
        return Rush{{}, largest->within, count * largest->share};
      },
      [&](const Daily& daily) {
        const double share = std::ranges::max(daily.hours) / std::reduce(daily.hours.begin(), daily.hours.end());
        return Rush{{}, sim::hours(1), count * daily.visits * share};
      },
      [&](const Trace& trace) {
        return all_in(trace.rows->back().at - trace.rows->front().at, trace.rows->front().at);
      });
}

std::optional<io::Node> ArrivalConfig::scaled(double factor) const {
  using Scaled = std::optional<io::Node>;
  const auto section = [](const char* key, io::Node value) {
    io::Node map;
    map.set(key, std::move(value));
    return Scaled(map);
  };
  const auto times = [&](const sim::Shape& shape) { return write_shape(shape.times(factor), Unit::seconds); };
  return io::match(
      pattern, [](Together) { return Scaled(io::Node{}); },
      [&](const Every& every) { return section("every", times(every.gap.shape)); },
      [&](Poisson poisson) { return section("poisson", times(sim::Shape::constant(poisson.gap.value))); },
      [&](Within within) { return section("within", times(sim::Shape::constant(within.window.value))); },
      [&](const Timetable& timetable) {
        io::Node classes = timetable.written;
        for (io::Node& entry : classes.children) {
          std::string& within = entry.is_map() ? entry.entry("within").text : entry.text;
          within =
              write_value(std::min(parse_value(within, Unit::seconds) * factor, sim::days(1).value), Unit::seconds);
        }
        return section("timetable", classes);
      },
      [](const Daily&) { return Scaled(); }, [](const Trace&) { return Scaled(); });
}

}  // namespace models
