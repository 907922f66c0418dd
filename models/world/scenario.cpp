#include "models/world/scenario.hpp"

#include <fmt/core.h>

namespace models {
namespace {

void declare_run(Section& section, RunConfig& run) {
  section.custom("start", Parameter::Kind::text,
                 {"The day and time at which it starts, for timetables and schedules.", "Mon 00:00"},
                 [&](const io::Node& node) { run.week_time = Moment::time_of_week(node.text); });
  section.field(
      "duration", run.duration,
      {.help =
           "Its length, stretched until everyone who came is in or has given up, and jobs and pipelines have ended.",
       .positive = true});
  section.field("hold", run.hold, {"Instead, end this long after everyone is in or has given up."});
  section.field("cutoff", run.cutoff,
                {.help = "Stop waiting for that at this time; users not in by the end have failed.", .positive = true});
}

// About how many arrivals there will be. Refuses those that would never end.
double check_arrivals(Section& root, const char* key, const std::string& name, const ArrivalConfig& arrival, int count,
                      const RunConfig& run) {
  const double days = run.duration.value_or(sim::Duration{}) / sim::days(1);
  double each = arrival.daily ? arrival.daily->visits * days : arrival.timetable.empty() ? 1 : 0;
  for (const auto& entry : arrival.timetable)
    each += static_cast<double>(entry.moment.dates({}, {}, sim::days(days + 1)).size()) * entry.part;
  if (arrival.repeats() && !run.duration) {
    root.reject(key,
                fmt::format("{} come again and again, so the run needs a length: set run.duration, such as 7d", name));
  }
  if (arrival.every.value_or(arrival.poisson.value_or(sim::Duration{})) * count > sim::days(366))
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

}  // namespace

void declare(Section& root, Scenario& scenario) {
  root.custom("version", Parameter::Kind::text, {"The version of this format.", "1", "this program"},
              [](const io::Node& node) {
                if (node.text != "1")
                  throw ValueError(fmt::format("this program reads version 1, not {}; upgrade spawncast", node.text));
              });
  root.field("description", scenario.description, {"One line for reports."});
  root.section("run", "When the run starts and ends. By default it ends when the last user leaves.",
               [&](Section& section) { declare_run(section, scenario.run); });
  declare_images(root, scenario.images);
  root.section("cluster", "Kubernetes and its machines.",
               [&](Section& section) { declare(section, scenario.cluster); });
  const std::vector<PoolConfig>& pools = scenario.cluster.pools;
  root.section("platform", "The notebook platform.",
               [&](Section& section) { declare(section, scenario.platform, scenario.images, scenario.cluster); });
  root.collection("users", "Groups of users, by name.", scenario.groups, [&](Section& section, GroupConfig& group) {
    Names earlier = names_of(scenario.groups);
    earlier.pop_back();
    declare(section, group, scenario.platform, scenario.images, pools, earlier);
  });
  std::vector<std::pair<std::string, PodSpec>> pods;
  pods.reserve(scenario.groups.size());
  for (const GroupConfig& group : scenario.groups) pods.emplace_back(group.name, group.largest_pod());
  root.section("autoscaling", "What adds and removes nodes in pools whose max is above their min.",
               [&](Section& section) { declare(section, scenario.autoscaling, pools, pods); });
  declare(root, scenario.workloads, {scenario.images, pools});
  declare_events(root, scenario);
  if (!root.has("users") && scenario.workloads.empty())
    root.reject("users", "is missing; add a group such as students: {count: 300, arrival: {within: 5m}}");
  if (root.sound()) check_scale(root, scenario);
}

int Scenario::registered_users() const {
  int count = 0;
  for (const GroupConfig& group : groups) count += group.count;
  return count;
}

double Scenario::most_servers() const {
  double count = 0;
  for (const GroupConfig& group : groups) {
    const double factor = greatest_factor(group.arrival.surges);
    if (factor > 1 && group.arrival.repeats()) return INFINITY;
    count += std::ceil(factor) * group.count * group.sessions;
  }
  return count;
}

std::optional<Seats> Scenario::seats(size_t pool) const {
  std::optional<Seats> fewest;
  for (const GroupConfig& group : groups) {
    for (const ProfileConfig& profile : group.profiles) {
      if (!profile.spec.allowed_pools[pool]) continue;
      const Seats own = seats_in(cluster.pools[pool].room(), profile.spec.requests);
      // A profile that does not fit here at all says nothing about those that do.
      if (!fewest || fewest->count == 0 || (own.count > 0 && own.count < fewest->count)) fewest = own;
    }
  }
  return fewest;
}

}  // namespace models
