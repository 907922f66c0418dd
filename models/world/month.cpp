#include "models/world/month.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace models {
namespace {

constexpr double working_days = 22;

sim::Duration rounded_up(sim::Duration time, sim::Duration step) {
  return step * std::max(std::ceil(time / step - 1e-9), 1.0);
}

}  // namespace

MonthPlan::MonthPlan(const Scenario& scenario) {
  const RunConfig& run = scenario.run;
  const std::vector<Submissions> sources = scenario.sources();
  sim::Duration span = run.duration.value_or(sim::Duration{});
  for (const Submissions& source : sources) {
    if (source.count == 0) continue;
    weekly |= source.arrival.repeats();
    if (source.arrival.repeats()) continue;
    for (const Rush& rush : source.arrival.rushes(source.count, source.start, {run.week_time, sim::days(366)}))
      span = std::max(span, rush.from + rush.window);
  }
  const bool only_services = std::ranges::none_of(sources, [](const Submissions& source) { return source.count > 0; });
  const bool one_day = !weekly && !only_services && span < sim::days(1);
  const bool working_week = !run.duration && span > sim::days(4) && span < sim::days(7);
  cycle = weekly || working_week ? rounded_up(span, sim::days(7))
          : only_services        ? span
                                 : rounded_up(span, sim::days(1));
  runs = one_day ? working_days : one_month / cycle;
  if (const auto given = scenario.cluster.prices.runs_per_month) {
    if (!weekly) cycle = std::clamp(one_month / *given, std::min(std::max(span, sim::hours(1)), cycle), cycle);
    runs = std::min(*given, one_month / cycle);
  }
}

std::string MonthPlan::text() const {
  const bool day = cycle.value == sim::days(1).value;
  const std::string unit = day                                 ? "day"
                           : cycle.value == sim::days(7).value ? "week"
                                                               : "stretch of " + show_time(cycle.value);
  if (idle() < sim::minutes(1)) return fmt::format("the same {} again and again", unit);
  return fmt::format("such a {} {:.3g} times, and the rest idle", unit, runs);
}

// Within what chance makes of one day and the next.
bool Meter::Slot::begins_like(const Slot& other) const {
  const auto alike = [](int a, int b) { return std::abs(a - b) <= std::max(a, b) / 50; };
  return std::ranges::equal(nodes, other.nodes, alike) && (servers == 0) == (other.servers == 0) &&
         std::abs(servers - other.servers) <= std::sqrt(std::max(servers, other.servers));
}

Meter::Meter(Parts parts)
    : parts_(std::move(parts)),
      plan_(parts_.scenario),
      per_cycle_(static_cast<size_t>(std::max(std::ceil(plan_.cycle / sim::hours(1) - 1e-9), 1.0))),
      slot_length_(plan_.cycle / static_cast<double>(per_cycle_)) {
  begin_slot();
  sim::spawn(count_slots());
}

void Meter::begin_slot() {
  if (!slots_.empty()) {
    parts_.take_census();
    slots_.back().usage = std::exchange(parts_.cluster.nodes.usage(), {});
  }
  Slot& slot = slots_.emplace_back(Slot{.servers = parts_.running_servers()});
  for (size_t pool = 0; pool < parts_.cluster.config.pools.size(); ++pool)
    slot.nodes.push_back(parts_.cluster.nodes.pool(pool).size);
  slot_began_.notify_all();
}

sim::Task<> Meter::count_slots() {
  while (true) {
    co_await sim::sleep_until(slot_length_ * static_cast<double>(slots_.size()));
    begin_slot();
  }
}

sim::Task<> Meter::until_slot(size_t index) {
  while (slots_.size() <= index) co_await slot_began_.wait();
}

Usage Meter::sum(size_t from, size_t until) const {
  Usage usage;
  for (size_t index = from; index < until; ++index) usage.add(slots_[index].usage);
  return usage;
}

Usage Meter::so_far() {
  Usage usage = sum(0, slots_.size());
  usage.add(parts_.cluster.nodes.usage());
  return usage;
}

sim::Duration Meter::lead() const {
  const Scenario& scenario = parts_.scenario;
  sim::Duration longest;
  for (size_t pool = 0; pool < scenario.cluster.pools.size(); ++pool) {
    const PoolConfig& config = scenario.cluster.pools[pool];
    const int nodes = slots_.front().nodes[pool];
    if (nodes > config.min)
      longest = std::max(
          longest, config.lead.value_or(lead_time(scenario.cluster, pool, nodes, scenario.images, config.pre_pulled)));
  }
  return longest;
}

// The nodes that a run starts with were started ahead of it, which the cycle before pays for.
sim::Task<> Meter::finish_cycle(size_t first) {
  co_await sim::sleep_until(slot_length_ * static_cast<double>(first + per_cycle_) - lead());
  parts_.autoscaling.prepare(parts_.scenario.run.week_time);
  co_await until_slot(first + per_cycle_);
}

// From a Saturday at the run's time of day. The first hour lets go of what was started for the next run.
sim::Task<Usage> Meter::idle_days() {
  const sim::Duration time_of_day{std::fmod(parts_.scenario.run.week_time.value, sim::days(1).value)};
  const auto slots_in = [&](sim::Duration time) { return static_cast<size_t>(std::ceil(time / slot_length_)); };
  parts_.autoscaling.follow(sim::days(5) + time_of_day, false);
  const size_t first = slots_.size() - 1 + slots_in(sim::hours(1));
  co_await until_slot(first);
  // Only servers that are still running can make Sunday differ from Saturday.
  const size_t end = first + slots_in(sim::days(slots_[first].servers > 0 ? 2 : 1));
  co_await until_slot(end);
  co_return sum(first, end);
}

// The load comes again until a cycle is, at some hour, in the state that the one before it was in. From there on they
// would run alike, so the start of the later one and the rest of the earlier make a settled cycle.
sim::Task<Usage> Meter::month() {
  constexpr int most_cycles = 6;
  const Scenario& scenario = parts_.scenario;
  const Calendar calendar{scenario.run.week_time, plan_.cycle};
  if (plan_.weekly && scenario.run.duration < plan_.cycle) parts_.load_again({calendar, {}, *scenario.run.duration, 1});
  // A run whose last users are only just in when the next cycle begins still counts as one cycle.
  const size_t overrun = slots_.size() > 2 ? (slots_.size() - 2) / per_cycle_ : 0;
  size_t earlier = overrun * per_cycle_;
  co_await finish_cycle(earlier);
  bool typical =
      overrun == 0 && std::ranges::all_of(scenario.events, [](const EventConfig& event) { return event.at.repeats(); });

  Usage cycle;
  for (int number = 2;; ++number) {
    const size_t later = earlier + per_cycle_;
    const auto is_settled = [&](size_t hour) {
      return (typical && slots_[later + hour].begins_like(slots_[earlier + hour])) || number > most_cycles;
    };
    size_t hour = 0;
    if (!is_settled(0)) {
      parts_.autoscaling.follow(calendar.week_time, true);
      parts_.load_again({calendar, slot_length_ * static_cast<double>(later), {}, static_cast<uint64_t>(number)});
      // Idle days can follow only when the load is over.
      const bool may_stop = plan_.idle() < sim::minutes(1);
      for (hour = 1; hour + 1 < per_cycle_; ++hour) {
        co_await until_slot(later + hour);
        if (may_stop && is_settled(hour)) break;
      }
      if (hour + 1 >= per_cycle_) {
        co_await finish_cycle(later);
        earlier = later;
        typical = true;
        continue;
      }
    }
    cycle = sum(later, later + hour);
    cycle.add(sum(earlier + hour, later));
    break;
  }
  Usage whole;
  whole.add(cycle, plan_.runs);
  if (plan_.idle() >= sim::minutes(1)) {
    const Usage idle = co_await idle_days();
    whole.add(idle, plan_.idle() / sim::hours(idle.hours));
  }
  co_return whole;
}

}  // namespace models
