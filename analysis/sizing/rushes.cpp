#include "analysis/sizing/rushes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "models/world/capacity.hpp"
#include "models/world/month.hpp"

namespace analysis {
namespace {

int whole_minutes(sim::Duration time) { return static_cast<int>(std::floor(time / sim::minutes(1))); }

// Each stretch of neighbouring bins that are chosen.
void add_stretches(const std::vector<double>& counts, int minutes_each, const std::function<bool(size_t)>& chosen,
                   std::vector<Window>& windows) {
  bool open = false;
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    const int from = static_cast<int>(bin) * minutes_each;
    const bool was_open = std::exchange(open, counts[bin] > 0 && chosen(bin));
    if (!open) continue;
    if (!was_open) windows.push_back({from, from, 0});
    windows.back().until = from + minutes_each;
    windows.back().sessions += counts[bin];
  }
}

// The hours that are busier than their day's mean, with any lull of up to two hours between them.
void add_busy_hours(const std::vector<double>& hours, std::vector<Window>& windows) {
  const auto is_busy = [&](size_t hour) {
    const std::span day = std::span(hours).subspan(hour / 24 * 24, std::min<size_t>(24, hours.size() - hour / 24 * 24));
    return hours[hour] >= std::reduce(day.begin(), day.end()) / 24;
  };
  const auto is_near = [&](size_t hour, int way) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int steps) {
      const auto other = static_cast<ptrdiff_t>(hour) + ptrdiff_t{way} * steps;
      return other >= 0 && other < std::ssize(hours) && is_busy(other);
    });
  };
  add_stretches(hours, 60, [&](size_t hour) { return is_near(hour, -1) && is_near(hour, 1); }, windows);
}

// A burst is far more than chance makes of the arrivals in the hours around it.
void add_trace(const std::vector<models::Arrival>& rows, sim::Time start, double each, std::vector<Window>& windows) {
  constexpr int minutes = 5;
  constexpr size_t per_hour = 60 / minutes;
  std::vector<double> bins;
  for (const models::Arrival& row : rows) models::sum_at(bins, whole_minutes(start + row.at) / minutes) += each;
  std::vector<double> hours;
  const auto is_burst = [&](size_t bin) {
    std::vector<double> around(bins.begin() + static_cast<ptrdiff_t>(bin - std::min(bin, per_hour)),
                               bins.begin() + static_cast<ptrdiff_t>(std::min(bin + per_hour + 1, bins.size())));
    std::ranges::sort(around);
    const double usual = around[around.size() / 2];
    const bool burst = bins[bin] > usual + 4 * std::sqrt(usual + 1);
    models::sum_at(hours, bin / per_hour) += burst ? usual : bins[bin];
    return burst;
  };
  add_stretches(bins, minutes, is_burst, windows);
  add_busy_hours(hours, windows);
}

void add_source(const models::Submissions& source, double share, sim::Duration longer, const models::Calendar& calendar,
                std::vector<Window>& windows) {
  const auto* trace = source.arrival.as<models::arrival::Trace>();
  if (const auto* daily = source.arrival.as<models::arrival::Daily>()) {
    const double each = share * source.count * daily->visits / std::reduce(daily->hours.begin(), daily->hours.end()) /
                        std::ranges::max(daily->days);
    std::vector<double> hours;
    for (sim::Time time; time < calendar.until; time += sim::hours(1)) {
      const auto hour = static_cast<size_t>((calendar.week_time + time) / sim::hours(1));
      hours.push_back(each * daily->hours[hour % 24] * daily->days[hour / 24 % 7]);
    }
    add_busy_hours(hours, windows);
  } else if (trace != nullptr && source.arrival.busiest(source.count).window > sim::hours(2)) {
    add_trace(*trace->rows, source.start, share * source.count / static_cast<double>(trace->rows->size()), windows);
  } else {
    for (const models::Rush& rush : source.arrival.rushes(source.count, source.start, calendar))
      windows.push_back(
          {whole_minutes(rush.from), whole_minutes(rush.from + rush.window + longer), share * rush.arrivals});
  }
}

}  // namespace

std::vector<Window> windows_of(const models::Scenario& scenario, size_t pool) {
  const models::Capacity capacity(scenario);
  const models::MonthPlan plan(scenario);
  const sim::Duration length = scenario.run.duration.value_or(plan.cycle);
  const models::Calendar calendar{scenario.run.week_time, plan.weekly ? std::min(length, sim::days(7)) : length};
  const std::vector<models::Submissions> sources = scenario.sources();
  std::vector<Window> all;
  for (size_t index = 0; index < sources.size(); ++index) {
    double share = index >= scenario.groups.size() && capacity.workloads_in(pool) > 0 ? 1 : 0;
    sim::Duration longer;
    for (const models::Capacity::Notebook& notebook : capacity.notebooks_for(pool)) {
      if (index >= scenario.groups.size() || notebook.group != &scenario.groups[index]) continue;
      share += notebook.share * notebook.group->sessions;
      longer = notebook.group->session_gap.mean() * (notebook.group->sessions - 1);
    }
    if (share * sources[index].count > 0) add_source(sources[index], share, longer, calendar, all);
  }
  std::ranges::sort(all, {}, [](const Window& window) { return std::pair(window.from, window.until); });
  std::vector<Window> windows;
  for (const Window& window : all) {
    const bool same =
        !windows.empty() && windows.back().from == window.from && windows.back().until == window.until + 1;
    if (!same) windows.push_back({window.from, window.until + 1, 0});
    windows.back().sessions += window.sessions;
  }
  return windows;
}

}  // namespace analysis
