#include "analysis/sizing/team.hpp"

#include <fmt/format.h>

#include "analysis/study/load.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

using models::GroupConfig;
using models::Unit;

int rounded_up(double people) { return static_cast<int>(std::min(std::ceil(people - 1e-9), 1e6)); }

// All come in one rush and stay at least until it is over, so the peak is all of them. Their mean stay is the part of
// the day that gives the average.
void set_working_day(Overlay& overlay, const Study& study) {
  const TeamConfig& team = study.sizing.team;
  const double day = team.day.value;
  const double mean = day * team.average.value_or(*team.peak) / *team.peak;
  const double rush = std::min(sim::minutes(30).value, mean);
  const double spread = std::min(mean - rush, day - mean);
  io::Node arrival = io::Node::map();
  arrival.set("within", io::Node::scalar(write_value(rush, Unit::seconds)));
  const sim::Shape stay = spread > 0 ? sim::Shape::uniform(mean - spread, mean + spread) : sim::Shape::constant(mean);
  const auto drop = [&](const models::Path& path) {
    if (!study.parameters.find(models::join_key(path))->value.is_null()) overlay.remove(path);
  };
  for (const GroupConfig& group : study.scenario.groups) {
    overlay.set({"users", group.name, "arrival"}, arrival);
    overlay.set({"users", group.name, "session"}, write_shape(stay, Unit::seconds));
    if (group.start.value > 0) overlay.remove({"users", group.name, "start"});
    if (group.arrival.trace) overlay.remove({"users", group.name, "resample"});
  }
  drop({"run", "duration"});
}

// What its sessions ask for, which plain servers ignore. Nothing if that is more than some of them may use.
std::optional<sim::Bytes> memory_asked(const GroupConfig& group) {
  const sim::Bytes asked = group.largest_pod().requests.memory();
  const auto allows = [&](const models::ProfileConfig& profile) {
    return profile.spec.memory_limit.value_or(asked) >= asked;
  };
  return asked.value > 0 && std::ranges::all_of(group.profiles, allows) ? std::optional(asked) : std::nullopt;
}

}  // namespace

std::vector<Horizon> horizons_of(const Study& study, const std::vector<int>& asked) {
  std::vector<Horizon> horizons;
  horizons.reserve(asked.size());
  for (const int team : asked) horizons.push_back({"as asked", team, horizons.empty()});
  if (!asked.empty()) return horizons;
  const int now = heads_of(study.scenario);
  const double growth = study.sizing.team.growth;
  const int grown = rounded_up(now * (1 + growth));
  const int doubled = rounded_up(2.0 * now);
  horizons = {{"now", now, grown == now}, {"with the team doubled", doubled, grown == doubled && grown != now}};
  if (grown != now && grown != doubled)
    horizons.push_back({fmt::format("after growth of {:g}%", 100 * growth), grown, true});
  std::ranges::stable_sort(horizons, {}, &Horizon::team);
  return horizons;
}

TeamLoad load_of_team(const Study& study, int team) {
  const TeamConfig& config = study.sizing.team;
  const int now = heads_of(study.scenario);
  if (config.peak > now) {
    throw io::InputError(fmt::format("{}: sizing.team.peak: {} is more than the {} people in the groups of users",
                                     study.parameters.find("sizing.team.peak")->place, *config.peak, now));
  }
  const double scale = 1.0 * team / now;
  const int people = rounded_up(config.peak.value_or(now) * scale * (config.changing ? 1 + config.margin : 1));
  TeamLoad load{head_count(study.scenario, people)};
  std::vector<std::string> sentences;
  if (config.peak) {
    set_working_day(load.overlay, study);
    sentences.push_back(fmt::format("At the peak {} are at work, and {} on average.", rounded_up(*config.peak * scale),
                                    show_value(config.average.value_or(*config.peak) * scale, Unit::number)));
  }
  if (config.changing) {
    sentences.push_back(fmt::format("Workflows are changing, so designs must take {:g}% more: {} people.",
                                    100 * config.margin, people));
  }
  load.text = fmt::to_string(fmt::join(sentences, " "));
  return load;
}

Crowding crowding_checks(const Study& study) {
  Overlay reserving;
  if (!study.scenario.cluster.hosts.reserves()) reserving.set({"cluster", "manager"}, "kubernetes");
  const models::Scenario scenario = study.overlaid(reserving).scenario;
  Crowding crowding;
  for (const GroupConfig& group : scenario.groups) {
    if (group.usage.uses_memory() || group.count == 0) continue;
    const auto asked = memory_asked(group);
    if (!asked) {
      throw io::InputError(fmt::format(
          "{}: users.{}.usage.memory: is missing, and plain servers are sized by what sessions use; give it, as 2Gi",
          study.name, group.name));
    }
    crowding.overlay.set({"users", group.name, "usage", "memory"}, write_value(asked->value, Unit::bytes));
    crowding.notes.push_back(
        fmt::format("users.{} gives no usage.memory, so each session is taken to use the {} that it asks for.",
                    group.name, show_value(asked->value, Unit::bytes)));
  }
  std::vector<std::string> added;
  const auto require = [&](const char* family, const char* metric, const char* bound) {
    const auto covers = [&](const Objective& objective) { return objective.metric.starts_with(family); };
    if (std::ranges::any_of(study.objectives, covers)) return;
    crowding.overlay.set({"objectives", metric}, bound);
    added.push_back(fmt::format("{} {}", metric, bound));
  };
  if (std::ranges::any_of(scenario.groups,
                          [](const auto& group) { return group.count > 0 && group.usage.uses_cpu(); })) {
    require("usage.slowdown", "usage.slowdown.mean", "<= 1.1");
  } else {
    crowding.notes.emplace_back("No group gives usage.cpu, so a shortage of CPU on plain servers is not seen.");
  }
  if (scenario.registered_users() > 0) require("usage.out_of_memory", "usage.out_of_memory", "<= 0");
  if (!added.empty()) {
    crowding.notes.push_back(
        fmt::format("Plain servers never queue, so designs must also meet {}. Set your own bound "
                    "under objectives.",
                    fmt::join(added, " and ")));
  }
  return crowding;
}

}  // namespace analysis
