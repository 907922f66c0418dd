#include <fmt/format.h>

#include "analysis/advice/architecture.hpp"
#include "analysis/study/edit.hpp"
#include "analysis/study/load.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

using models::GroupConfig;
using models::Unit;

int rounded_up(double people) { return static_cast<int>(std::min(std::ceil(people - 1e-9), 1e6)); }

// All come in one rush and stay at least until it is over, so the peak is all of them. Their mean stay is the part of
// the day that gives the average.
void set_working_day(ScenarioEdit& edit) {
  const Study& study = edit.study;
  const TeamConfig& team = study.sizing.team;
  const double day = team.day.value;
  const double mean = day * team.average.value_or(*team.peak) / *team.peak;
  const double rush = std::min(sim::minutes(30).value, mean);
  const double spread = std::min(mean - rush, day - mean);
  io::Node arrival = io::Node::map();
  arrival.set("within", io::Node::scalar(write_value(rush, Unit::seconds)));
  const sim::Shape stay = spread > 0 ? sim::Shape::uniform(mean - spread, mean + spread) : sim::Shape::constant(mean);
  for (const GroupConfig& group : study.scenario.groups) {
    edit.set({"users", group.name, "arrival"}, arrival);
    edit.set({"users", group.name, "session"}, write_shape(stay, Unit::seconds));
    if (group.start.value > 0) edit.remove({"users", group.name, "start"});
    if (group.arrival.as<models::arrival::Trace>() != nullptr) edit.overlay.remove({"users", group.name, "resample"});
  }
  edit.remove({"run", "duration"});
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
                                     study.parameters.at({"sizing", "team", "peak"}).place, *config.peak, now));
  }
  const double scale = 1.0 * team / now;
  const int people = rounded_up(config.peak.value_or(now) * scale * (config.changing ? 1 + config.margin : 1));
  TeamLoad load{head_count(study.scenario, people)};
  std::vector<std::string> sentences;
  if (config.peak) {
    ScenarioEdit edit(study, load.overlay);
    set_working_day(edit);
    load.overlay = edit.overlay;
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

}  // namespace analysis
