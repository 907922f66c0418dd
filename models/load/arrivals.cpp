#include "models/load/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "io/csv.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/match.hpp"

namespace models {
namespace {

using namespace arrival;
using Arrivals = std::vector<Arrival>;

Arrivals read_trace(const std::string& path) {
  const auto table = io::CsvTable::read(io::read_file(path), path, {"start_s"});
  const auto seconds_in = [&](const io::CsvTable::Row& row, size_t column) {
    const double value = table.number(row, column);
    if (value < 0 || value > sim::days(366).value)
      table.fail(row, column, "must be seconds from 0 up to a year, counted from the start of the run");
    return sim::seconds(value);
  };
  const size_t start = *table.column("start_s");
  const auto duration = table.column("duration_s");
  Arrivals rows;
  for (const auto& row : table.rows()) {
    rows.push_back({seconds_in(row, start)});
    if (duration && !row.cells[*duration].empty()) rows.back().session = seconds_in(row, *duration);
  }
  if (rows.empty()) throw io::InputError(path + ": has a header but no rows");
  for (const std::string& name : table.header()) {
    if (duration || name.find("uration") == std::string::npos) continue;
    throw io::InputError(fmt::format("{}: rename the column {} to duration_s, in seconds", path, name));
  }
  sort_by_time(rows);
  return rows;
}

void declare_weights(Section& section, const char* key, size_t count, std::vector<double>& weights, const Spec& spec) {
  section.custom(key, Parameter::Kind::list, spec, [&](const io::Node& node) {
    for (const std::string& text : parse_names(node)) weights.push_back(parse_value(text, Unit::number));
    if (weights.size() != count) throw ValueError(fmt::format("has {} numbers; it needs {}", weights.size(), count));
    const auto [least, most] = std::ranges::minmax(weights);
    if (least < 0 || most == 0 || most > 1e9) throw ValueError("needs weights of zero or more, and one above zero");
  });
}

void add_timetable(const Timetable& timetable, uint32_t count, const Calendar& calendar, sim::Seed seed,
                   Arrivals& arrivals) {
  for (const Timetable::Class& entry : timetable.classes) {
    for (const sim::Time date : entry.moment.dates(calendar.week_time, {}, calendar.until)) {
      const std::vector<sim::Duration> times = entry.moment.times();
      const auto off = [&](sim::Duration time) {
        return std::abs(std::remainder((calendar.week_time + date - time).value, sim::days(7).value));
      };
      const int meeting =
          entry.first_meeting + static_cast<int>(std::ranges::min_element(times, {}, off) - times.begin());
      const auto end = std::llround((entry.first + entry.part) * count);
      for (auto user = static_cast<uint32_t>(std::llround(entry.first * count)); user < end; ++user) {
        sim::Stream stream = (seed / user / static_cast<uint64_t>(date.value)).stream();
        if (stream.chance(entry.share / entry.part))
          arrivals.push_back({date + entry.within * stream.uniform(), user, entry.session, meeting});
      }
    }
  }
}

// Each user is a Poisson process whose rate changes on the hour.
void add_daily(const Daily& daily, uint32_t count, const Calendar& calendar, sim::Seed seed, Arrivals& arrivals) {
  const double per_weight =
      daily.visits / std::accumulate(daily.hours.begin(), daily.hours.end(), 0.0) / std::ranges::max(daily.days);
  const double first_hour = std::floor(calendar.week_time / sim::hours(1));
  std::vector<double> expected{0};  // visits by the start of each hour
  for (auto hour = static_cast<size_t>(first_hour);
       sim::hours(static_cast<double>(hour)) < calendar.week_time + calendar.until; ++hour) {
    expected.push_back(expected.back() + per_weight * daily.hours[hour % 24] * daily.days[hour / 24 % 7]);
  }
  for (uint32_t user = 0; user < count; ++user) {
    sim::Stream stream = (seed / user).stream();
    double passed = -std::log(stream.uniform());
    while (passed < expected.back()) {
      const auto next = std::ranges::upper_bound(expected, passed);
      const double hour = static_cast<double>(next - expected.begin() - 1) + (passed - next[-1]) / (*next - next[-1]);
      const sim::Time at = sim::hours(first_hour + hour) - calendar.week_time;
      if (at.value >= 0 && at < calendar.until) arrivals.push_back({at, user});
      passed -= std::log(stream.uniform());
    }
  }
}

// Each arrival is dropped or copied. A copy comes at a random time around its original, so that the pattern stays.
void apply_surges(const LoadFactor& factor, uint32_t next_user, sim::Seed seed, Arrivals& arrivals) {
  const Arrivals planned = std::exchange(arrivals, {});
  for (size_t i = 0; i < planned.size(); ++i) {
    const Arrival& arrival = planned[i];
    sim::Stream stream = (seed / i).stream();
    const auto copies = static_cast<int>(factor.at(arrival.at) + stream.uniform());
    const sim::Duration before = arrival.at - planned[i > 0 ? i - 1 : i].at;
    const sim::Duration after = planned[std::min(i + 1, planned.size() - 1)].at - arrival.at;
    if (copies > 0) arrivals.push_back(arrival);
    for (int copy = 1; copy < copies; ++copy)
      arrivals.push_back(
          {arrival.at + std::min(before, after) * stream.uniform(), next_user++, arrival.session, arrival.meeting});
  }
  sort_by_time(arrivals);
}

}  // namespace

void sort_by_time(Arrivals& arrivals) {
  const auto time = [](const Arrival& arrival) { return arrival.at.value; };
  if (!std::ranges::is_sorted(arrivals, {}, time)) std::ranges::stable_sort(arrivals, {}, time);
}

void declare(Section& section, ArrivalConfig& config) {
  section.custom("every", Parameter::Kind::distribution,
                 {"The gap from each user to the next.", {.unit = Unit::seconds, .bears_on = "users.peak_concurrent"}},
                 [&](const io::Node& node) { config.pattern = Every{{parse_shape(node, Unit::seconds)}}; });
  std::optional<sim::Duration> time;
  if (section.field("poisson", time,
                    {"Independent arrivals, this far apart on average.", {.bears_on = "users.peak_concurrent"}}))
    config.pattern = Poisson{*time};
  if (section.field("within", time, {"Each at a random time in this window.", {.bears_on = "users.peak_concurrent"}}))
    config.pattern = Within{*time};
  section.table(
      "timetable",
      {"Classes and their arrival windows, as in {Mon 09:00: 5m, Thu 14:00: {within: 10m, share: 80%}}, or a CSV "
       "file with the columns day and start and, if known, end, within, students, share and course.",
       {.bears_on = "users.peak_concurrent"}},
      [&](std::string_view text, const std::string& path) { return read_timetable(text, path, config.caveats); },
      [&](const io::Node& classes) { config.pattern = parse_timetable(classes); });
  section.section(
      "daily", "Users come independently, following a curve over the day and the week.", [&](Section& curve) {
        if (!section.has("daily") && !section.describing()) return;
        Daily& daily = config.pattern.emplace<Daily>();
        curve.field("visits", daily.visits,
                    {"Visits by each user on the busiest day.",
                     {.most = 100, .positive = true, .bears_on = "users.peak_concurrent"}});
        declare_weights(curve, "hours", 24, daily.hours,
                        {"Weights of the hours from 00:00.",
                         "[3, 2, 1, 1, 1, 1, 1, 2, 4, 7, 9, 9, 8, 9, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5]"});
        declare_weights(curve, "days", 7, daily.days, {"Weights of the days from Monday.", "[1, 1, 1, 1, 1, 1, 1]"});
      });
  if (const auto rows = section.file("trace",
                                     {"A CSV file with a row for each user: start_s and, if known, duration_s.",
                                      {.bears_on = "users.peak_concurrent"}},
                                     read_trace))
    config.pattern = Trace{rows};
}

Arrivals draw_arrivals(const ArrivalConfig& config, int count, sim::Time start, const Calendar& calendar,
                       sim::Seed seed) {
  Arrivals arrivals;
  const auto users = static_cast<uint32_t>(count);
  const auto each_user = [&](const auto& arrival_of) {
    for (uint32_t user = 0; user < users; ++user) {
      const Arrival arrival = arrival_of(user);
      arrivals.push_back({start + arrival.at, user, arrival.session});
    }
  };
  const auto uniform = [&](uint32_t user) { return (seed / user).stream().uniform(); };
  sim::Time latest;
  io::match(
      config.pattern, [&](Together) { each_user([](uint32_t /*user*/) { return Arrival{}; }); },
      [&](const Every& every) {
        const bool steady = every.gap.shape.kind == sim::Shape::Kind::constant;
        each_user([&](uint32_t user) {
          return Arrival{steady ? every.gap.mean() * user
                                : std::exchange(latest, latest + every.gap.sample(seed / user))};
        });
      },
      [&](Poisson poisson) {
        each_user([&](uint32_t user) { return Arrival{latest -= poisson.gap * std::log(uniform(user))}; });
      },
      [&](Within within) { each_user([&](uint32_t user) { return Arrival{within.window * uniform(user)}; }); },
      [&](const Timetable& timetable) { add_timetable(timetable, users, calendar, seed, arrivals); },
      [&](const Daily& daily) { add_daily(daily, users, calendar, seed, arrivals); },
      [&](const Trace& trace) {
        each_user([&](uint32_t user) {
          return (*trace.rows)[(2 * size_t{user} + 1) * trace.rows->size() / (2 * size_t{users})];
        });
      });
  std::erase_if(arrivals, [&](const Arrival& arrival) { return arrival.at < start; });
  sort_by_time(arrivals);
  if (!config.surges.empty()) apply_surges(LoadFactor(config.surges, calendar), users, seed / "surges", arrivals);
  return arrivals;
}

Arrivals draw_arrivals(const ArrivalConfig& config, int count, sim::Time start, const Repeat& repeat, sim::Seed seed) {
  if (repeat.from.value > 0 && !config.repeats()) return {};
  Arrivals arrivals = draw_arrivals(config, count, start, repeat.calendar, seed / repeat.number);
  std::erase_if(arrivals, [&](const Arrival& arrival) { return arrival.at < repeat.from; });
  for (Arrival& arrival : arrivals) arrival.at += repeat.origin;
  return arrivals;
}

}  // namespace models
