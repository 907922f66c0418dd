#include <fmt/format.h>

#include "analysis/sizing/space.hpp"

namespace analysis {
namespace {

using models::Scenario;
constexpr sim::Duration week = sim::days(7);

// In whole minutes of the run. `from` includes the lead time, so it may be negative.
struct Spell {
  int from;
  int until;
};

int minutes_down(sim::Duration time) { return static_cast<int>(std::floor(time.value / 60)); }
int minutes_up(sim::Duration time) { return static_cast<int>(std::ceil(time.value / 60)); }

bool has_daily_users(const Scenario& scenario) {
  return std::ranges::any_of(scenario.groups, [](const auto& group) {
    return group.arrival.template as<models::arrival::Daily>() != nullptr;
  });
}

bool is_weekly(const Scenario& scenario) {
  return std::ranges::all_of(scenario.groups, [](const models::GroupConfig& group) {
    const auto* timetable = group.arrival.as<models::arrival::Timetable>();
    if (timetable == nullptr) return group.arrival.repeats();
    return std::ranges::all_of(timetable->classes, [](const auto& entry) { return entry.moment.repeats(); });
  });
}

// In order, with those that overlap joined. One week's, if they repeat weekly.
std::vector<Spell> rushes_of(const Scenario& scenario, sim::Duration lead) {
  const sim::Time horizon = is_weekly(scenario) ? week : scenario.run.duration.value_or(sim::days(366));
  std::vector<Spell> all;
  for (const models::GroupConfig& group : scenario.groups) {
    if (group.count == 0) continue;
    for (const models::Rush& rush : group.arrival.rushes(group.count, group.start, {scenario.run.week_time, horizon}))
      all.push_back({minutes_down(rush.from - lead), minutes_down(rush.from + rush.window) + 1});
  }
  std::ranges::sort(all, {}, &Spell::from);
  std::vector<Spell> joined;
  for (const Spell& rush : all) {
    if (joined.empty() || rush.from > joined.back().until) joined.push_back(rush);
    joined.back().until = std::max(joined.back().until, rush.until);
  }
  return joined;
}

// None if the count is to hold all the time: placeholders are also for those who come between the rushes.
std::vector<Spell> warm_spells(const Scenario& scenario, Strategy strategy, sim::Duration lead) {
  if (strategy == Strategy::placeholders && has_daily_users(scenario)) return {};
  std::vector<Spell> rushes = rushes_of(scenario, lead);
  const bool wraps =
      is_weekly(scenario) && !rushes.empty() && rushes.back().until >= rushes.front().from + minutes_up(week);
  return wraps ? std::vector<Spell>{} : rushes;
}

std::string clock_time(const Scenario& scenario, int minute_of_run) {
  return models::Moment::clock_text(scenario.run.week_time + sim::minutes(minute_of_run));
}

}  // namespace

sim::Duration lead_time(const Scenario& scenario, size_t pool, int nodes) {
  const models::PullConfig& pulls = scenario.cluster.pulls;
  const models::PoolConfig& config = scenario.cluster.pools[pool];
  double download = 0;
  double unpacked = 0;
  for (const models::ImageConfig& image : scenario.images) {
    download += image.download_size.value - (image.base ? scenario.images[*image.base].download_size.value : 0);
    unpacked += image.size.value - (image.base ? scenario.images[*image.base].size.value : 0);
  }
  const double shared = std::min(pulls.egress_bandwidth, pulls.registry_bandwidth).value / std::max(nodes, 1);
  const double pull = download / std::min({shared, pulls.connection_bandwidth.value, config.machine.network->value}) +
                      unpacked / std::min(pulls.unpack_rate, pulls.disk_bandwidth).value;
  return sim::seconds(60 * std::ceil((config.boot_time.shape.quantile(0.99) + pull) / 60));
}

sim::Duration lead_before_run(const Scenario& scenario, sim::Duration lead) {
  const std::vector<Spell> rushes = rushes_of(scenario, lead);
  return rushes.empty() || has_daily_users(scenario) ? lead : sim::seconds(-60.0 * std::min(rushes.front().from, 0));
}

Warming plan_warming(const Scenario& scenario, Strategy strategy, sim::Duration lead, int count, int otherwise) {
  const std::vector<Spell> spells = warm_spells(scenario, strategy, lead);
  Warming warming{spells.empty() || spells.front().from <= 0};
  const auto change = [&](int minute, int to) {
    warming.schedule.set(is_weekly(scenario) ? clock_time(scenario, minute) : fmt::format("{}m", std::max(minute, 0)),
                         io::Node::scalar(std::to_string(to)));
  };
  for (const Spell& spell : spells) {
    change(spell.from, count);
    change(spell.until, otherwise);
  }
  return warming;
}

std::string warming_times(const Scenario& scenario, Strategy strategy, sim::Duration lead) {
  constexpr size_t most_listed = 4;
  const std::vector<Spell> spells = warm_spells(scenario, strategy, lead);
  const bool released = strategy == Strategy::prewarm || strategy == Strategy::placeholders;
  if (spells.empty() || (!released && is_weekly(scenario))) return "all the time";
  const bool timetabled =
      std::ranges::any_of(scenario.groups, [](const auto& group) { return !group.arrival.window(group.count); });
  const bool dated = timetabled || scenario.run.week_time.value > 0;
  const std::string before = fmt::format("from {} min before users come", minutes_up(lead));
  if (!released) return dated ? fmt::format("{} ({})", before, clock_time(scenario, spells.front().from)) : before;
  if (!dated && spells.size() == 1) return before + " until the last has come";
  models::Names times;
  for (const Spell& spell : spells) {
    if (times.size() == most_listed) {
      times.push_back(fmt::format("and {} more", spells.size() - most_listed));
      break;
    }
    times.push_back(dated ? fmt::format("{} to {}", clock_time(scenario, spell.from), clock_time(scenario, spell.until))
                          : fmt::format("minute {} to {} of the run", spell.from, spell.until));
  }
  return fmt::format("{} until the last has come ({})", before, fmt::join(times, ", "));
}

}  // namespace analysis
