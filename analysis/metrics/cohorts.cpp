#include <fmt/core.h>

#include "analysis/metrics/recorder.hpp"

namespace analysis {

using models::Visit;

void add_waits(MetricList& list, const std::vector<const Visit*>& visits, const std::string& failures) {
  const size_t first = list.metrics.size();
  const auto add = [&](const char* name, const char* help, bool only_starts, sim::Duration (*time_of)(const Visit&)) {
    std::vector<double> times;
    times.reserve(visits.size());
    for (const Visit* visit : visits) {
      if (only_starts && visit->found_running) continue;
      times.push_back(visit->outcome == models::Failure::none ? time_of(*visit).value : INFINITY);
    }
    list.add_times(name, help, std::move(times), "no user got in", failures);
  };
  add("time_to_ready", "From a user's first click to a usable notebook.", false,
      [](const Visit& v) { return v.ended - v.arrived; });
  add("spawn_wait", "From pressing start until the page has shown the server ready and moved on.", true,
      [](const Visit& v) { return v.spawn_wait; });
  add("pod_start", "From pod created to Ready.", true, [](const Visit& v) { return v.pod_start; });
  for (Metric& metric : std::span(list.metrics).subspan(first)) metric.in_cohort = metric.name;
}

std::vector<Cohort> cohorts_of(const models::Scenario& scenario) {
  std::vector<Cohort> all;
  all.reserve(scenario.groups.size());
  for (const models::GroupConfig& group : scenario.groups) all.push_back({Cohort::Kind::group, all.size(), group.name});
  for (size_t group = 0; group < scenario.groups.size(); ++group) {
    const auto* timetable = scenario.groups[group].arrival.as<models::arrival::Timetable>();
    std::map<std::string, size_t> courses;
    for (int index = 0; timetable != nullptr && index < std::ssize(timetable->meetings); ++index) {
      const auto& [when, course] = timetable->meetings[index];
      const std::string owner = scenario.groups[group].name + (course.empty() ? "" : ", course " + course);
      if (!course.empty()) {
        if (courses.emplace(course, all.size()).second) all.push_back({Cohort::Kind::course, group, owner});
        all[courses[course]].meetings.push_back(index);
      }
      all.push_back({Cohort::Kind::meeting, group, fmt::format("{}, {}", owner, when), {index}});
    }
  }
  return all;
}

std::vector<MetricList> measure(const Recorder& run, std::span<const Cohort> cohorts) {
  std::vector<std::map<int, std::vector<const Visit*>>> by_meeting(run.scenario.groups.size());
  for (const Visit& visit : run.visits) by_meeting[visit.group][visit.meeting].push_back(&visit);
  std::vector<MetricList> lists;
  for (const Cohort& cohort : cohorts) {
    const auto is_in = [&](int meeting) {
      return cohort.meetings.empty() || std::ranges::count(cohort.meetings, meeting) > 0;
    };
    std::vector<const Visit*> visits;
    for (const auto& [meeting, own] : by_meeting[cohort.group]) {
      if (is_in(meeting)) visits.insert(visits.end(), own.begin(), own.end());
    }
    Recorder::Tally sum;
    for (int meeting = -1; const Recorder::Tally& tally : run.tallies[cohort.group]) {
      if (!is_in(meeting++)) continue;
      std::ranges::transform(sum.mishaps, tally.mishaps, sum.mishaps.begin(), std::plus());
      sum.node_hours += tally.node_hours;
    }
    MetricList& list = lists.emplace_back();
    add_waits(list, visits, "failed");
    const auto add = [&](const char* name, const char* help, auto count) {
      list.add(name, models::Unit::count, help, static_cast<double>(count)).in_cohort = name;
    };
    const auto in = std::ranges::count(visits, models::Failure::none, &Visit::outcome);
    add("succeeded", "users.succeeded for one group.", in);
    add("failed", "users.failed for one group.", std::ssize(visits) - in);
    add("interrupted", "users.interrupted for one group.",
        sum.mishaps[static_cast<size_t>(models::Mishap::interrupted)]);
    add("out_of_memory", "usage.out_of_memory for one group.",
        sum.mishaps[static_cast<size_t>(models::Mishap::out_of_memory)]);
    list.add("node_hours", models::Unit::number,
             "The shares of nodes that its notebooks held, over their time. Empty room is nobody's.", sum.node_hours);
    add_amount(list, "cost.monthly", "Its homes, and its part of each pool, by what its notebooks take there.",
               run.month ? run.month->of(cohort.group, cohort.meetings) : Bill::Amount{}, run.month.has_value());
    list.metrics.back().monthly = true;
  }
  return lists;
}

}  // namespace analysis
