#include <span>

#include <fmt/format.h>

#include "models/world/scenario.hpp"

namespace models {
namespace {

// About how many arrivals there will be. Refuses those that would never end.
double check_arrivals(Section& root, const char* key, const std::string& name, const ArrivalConfig& arrival, int count,
                      const RunConfig& run) {
  const double each = arrival.visits_each(run.duration.value_or(sim::Duration{}));
  if (arrival.window(count) > sim::days(366))
    root.reject(key, fmt::format("{} would take more than a year to arrive; shorten the gap between them", name));
  return each * count * greatest_factor(arrival.surges);
}

void check_workloads(Section& root, const Scenario& scenario) {
  const RunConfig& run = scenario.run;
  double submitted = 0;
  for (const Submissions* source : scenario.workloads.submissions()) {
    const char* key = source->path.front().c_str();
    const double count = check_arrivals(root, key, source->path.back(), source->arrival, source->count, run);
    if (count * static_cast<double>(source->pods_each) > 1e6)
      root.reject(key, fmt::format("{} makes more than the limit of a million jobs or pods", source->path.back()));
    submitted += count;
  }
  double requests = 0;
  bool loaded = false;
  for (const DeploymentConfig& deployment : scenario.workloads.deployments) {
    loaded |= !deployment.load.empty();
    requests += deployment.load.area(run.duration.value_or(sim::Duration{})) * greatest_factor(deployment.surges);
  }
  if (requests > 2e7) {
    root.reject("deployments",
                fmt::format("about {:.0f} requests is above the limit of 20 million; shorten the run", requests));
  }
  const bool nobody = scenario.registered_users() == 0 && submitted == 0;
  if (nobody && scenario.workloads.empty()) {
    root.reject("users", "there are no users; give a group a count above zero");
  } else if ((loaded || nobody) && !run.duration) {
    root.reject("run", "needs a length, because a service never ends by itself: set run.duration, such as 1h");
  }
}

// Refuses what would take hours or exhaust memory, before any of it is simulated.
void check_scale(Section& root, const Scenario& scenario) {
  constexpr double most_visits = 5e6;
  constexpr int most_nodes = 100'000;
  double visits = 0;
  for (const GroupConfig& group : scenario.groups)
    visits += check_arrivals(root, "users", group.name, group.arrival, group.count, scenario.run) * group.sessions;
  if (visits > most_visits)
    root.reject("users", fmt::format("about {:.0f} visits is above the limit of 5 million; shorten the run", visits));
  int nodes = 0;
  for (const PoolConfig& pool : scenario.cluster.pools) nodes += pool.most + pool.surge;
  if (nodes > most_nodes)
    root.reject("cluster", fmt::format("{} nodes at most is above the limit of 100,000; lower the pools' max", nodes));
  check_workloads(root, scenario);
  if (1.0 * scenario.registered_users() * scenario.platform.pods_per_user > 1e6) {
    root.reject("users", "with platform.per_user.pods, they make more than the limit of a million pods");
  }
}

// Whether any may come within the run.
bool comes(const Submissions& source, const RunConfig& run) {
  const Calendar calendar{run.week_time, run.duration.value_or(sim::days(366))};
  if (const auto* daily = source.arrival.as<arrival::Daily>()) {
    for (auto hour = static_cast<size_t>((run.week_time + source.start) / sim::hours(1));
         sim::hours(static_cast<double>(hour)) < run.week_time + calendar.until; ++hour) {
      if (daily->hours[hour % 24] * daily->days[hour / 24 % 7] * source.count > 0) return true;
    }
  }
  return std::ranges::any_of(source.arrival.rushes(source.count, source.start, calendar), [&](const Rush& rush) {
    return rush.arrivals > 0 && rush.from + rush.window >= source.start;
  });
}

// About when the last session ends. Nothing if the load follows the clock, or goes on for as long as the run.
std::optional<sim::Time> end_of_unclocked_load(const Scenario& scenario) {
  if (!scenario.workloads.empty() ||
      std::ranges::any_of(scenario.groups, [](const auto& group) { return group.arrival.repeats(); }))
    return std::nullopt;
  sim::Time end;
  for (const GroupConfig& group : scenario.groups) {
    sim::Duration stay{group.session.shape.quantile(0.99)};
    if (const auto* trace = group.arrival.as<arrival::Trace>()) {
      for (const Arrival& row : *trace->rows) stay = std::max(stay, row.session.value_or(stay));
    }
    for (const Rush& rush : group.arrival.rushes(group.count, group.start, {{}, sim::days(366)}))
      end = std::max(end, rush.from + rush.window + group.patience.mean() + stay);
  }
  return end;
}

void check_clock_times(Section& root, const Scenario& scenario) {
  const RunConfig& run = scenario.run;
  const std::optional<sim::Time> end = end_of_unclocked_load(scenario);
  if (!end) return;
  const auto misses_load = [&](const Moment& moment) {
    return moment.repeats() && moment.dates(run.week_time, {}, *end).empty();
  };
  const auto refuse = [&](const Path& path) {
    std::vector<Section> way{root};
    for (const std::string& key : std::span(path).first(path.size() - 1)) way.push_back(way.back().child(key));
    way.back().reject(path.back(),
                      fmt::format("goes by the clock, but users come at the start of the run ({}) and have left {} "
                                  "later. Set run.start to when "
                                  "they come, such as 09:00, or count from the start of the run, such as 5m",
                                  Moment::clock_text(run.week_time), show_time(end->value)));
  };
  for (const EventConfig& event : scenario.events) {
    if (misses_load(event.at) && !(run.has_start && run.duration)) refuse({"events", event.name, "at"});
  }
  // Once the run has a start, a schedule's earlier entries are in force at it.
  const auto is_idle = [&](const Schedule& schedule) {
    return !run.has_start && !schedule.empty() &&
           std::ranges::all_of(schedule, misses_load, &Schedule::value_type::first);
  };
  for (const PoolConfig& pool : scenario.cluster.pools) {
    if (is_idle(pool.schedule)) refuse({"cluster", "pools", pool.name, "schedule"});
  }
  for (const PlaceholderConfig& placeholder : scenario.autoscaling.placeholders) {
    if (is_idle(placeholder.schedule)) refuse({"autoscaling", "placeholders", placeholder.name, "schedule"});
  }
}

}  // namespace

Names load_left_out(const Scenario& scenario) {
  constexpr size_t most_named = 6;
  const RunConfig& run = scenario.run;
  Names sentences;
  for (const Submissions& source : scenario.sources()) {
    if (!run.duration || source.count == 0) continue;
    Names missed;
    if (source.arrival.as<arrival::Daily>() != nullptr && !comes(source, run))
      missed.emplace_back("every hour of its daily curve");
    const auto* timetable = source.arrival.as<arrival::Timetable>();
    for (size_t index = 0; timetable != nullptr && index < timetable->classes.size(); ++index) {
      const arrival::Timetable::Class& entry = timetable->classes[index];
      if (!entry.moment.dates(run.week_time, {}, *run.duration).empty()) continue;
      missed.push_back(fmt::format("the class of {:.0f} at {}", source.count * entry.share,
                                   timetable->meetings[entry.first_meeting].name));
    }
    if (missed.empty()) continue;
    const size_t more = missed.size() - std::min(missed.size(), most_named);
    missed.resize(missed.size() - more);
    sentences.push_back(
        fmt::format("{}: the run of {} from {} leaves out {}{}. Lengthen or remove run.duration, or move run.start.",
                    join_key(source.path), show_time(run.duration->value), Moment::clock_text(run.week_time),
                    fmt::join(missed, ", "), more > 0 ? fmt::format(" and {} more", more) : ""));
  }
  return sentences;
}

void check_load(Section& root, const Scenario& scenario) {
  check_scale(root, scenario);
  if (!root.sound()) return;
  const bool anyone =
      std::ranges::any_of(scenario.sources(), [&](const Submissions& source) { return comes(source, scenario.run); });
  if (!anyone && scenario.workloads.deployments.empty() && !scenario.sources().empty())
    root.reject("run", fmt::format("nobody comes during it. {}", fmt::join(load_left_out(scenario), " ")));
  check_clock_times(root, scenario);
}

}  // namespace models
