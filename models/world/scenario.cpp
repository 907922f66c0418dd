#include "models/world/scenario.hpp"

#include <fmt/format.h>

#include "models/workloads/workloads.hpp"

namespace models {
namespace {

void declare_run(Section& section, RunConfig& run) {
  section.custom("start", Parameter::Kind::text,
                 {"The day and time at which it starts, for timetables and schedules.", "Mon 00:00"},
                 [&](const io::Node& node) { run.week_time = Moment::time_of_week(node.text); });
  section.field(
      "duration", run.duration,
      {"Its length, stretched until everyone who came is in or has given up, and jobs and pipelines have ended.",
       {.positive = true}});
  section.field("hold", run.hold, {"Instead, end this long after everyone is in or has given up."});
  section.field("cutoff", run.cutoff,
                {"Stop waiting for that at this time; users not in by the end have failed.", {.positive = true}});
}

// About how many arrivals there will be. Refuses those that would never end.
double check_arrivals(Section& root, const char* key, const std::string& name, const ArrivalConfig& arrival, int count,
                      const RunConfig& run) {
  const double each = arrival.visits_each(run.duration.value_or(sim::Duration{}));
  if (arrival.repeats() && !run.duration) {
    root.reject(key,
                fmt::format("{} come again and again, so the run needs a length: set run.duration, such as 7d", name));
  }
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

// Every load that an event can multiply, by its key.
std::vector<std::pair<std::string, std::vector<Surge>*>> loads_of(Scenario& scenario) {
  std::vector<std::pair<std::string, std::vector<Surge>*>> loads;
  for (GroupConfig& group : scenario.groups) {
    loads.emplace_back("users." + group.name, &group.arrival.surges);
    if (group.usage.uses_cpu()) loads.emplace_back("users." + group.name + ".usage.cpu", &group.usage.surges);
  }
  for (DeploymentConfig& deployment : scenario.workloads.deployments)
    loads.emplace_back("deployments." + deployment.name, &deployment.surges);
  const auto add = [&](Submissions& source) {
    loads.emplace_back(fmt::format("{}", fmt::join(source.path, ".")), &source.arrival.surges);
  };
  for (BatchConfig& pool : scenario.workloads.batch) {
    for (JobsConfig& jobs : pool.jobs) add(jobs.submissions);
  }
  for (PipelineConfig& pipeline : scenario.workloads.pipelines) add(pipeline.submissions);
  return loads;
}

// Pools need room for the nodes that events add, and arrivals are drawn before the run with their surges.
void prepare_for(const EventConfig& event, Scenario& scenario) {
  std::vector<PoolConfig>& pools = scenario.cluster.pools;
  if (const auto* upgrade = std::get_if<action::Upgrade>(&event.action)) {
    for (const size_t pool : upgrade->pools) pools[pool].surge = std::max(pools[pool].surge, upgrade->surge);
  } else if (const auto* resize = std::get_if<action::Resize>(&event.action)) {
    PoolConfig& pool = pools[resize->pool];
    pool.most = std::max({pool.most, resize->min.value_or(0), resize->max.value_or(0)});
    pool.resized = true;
  } else if (const auto* change = std::get_if<action::ChangeLoad>(&event.action); change != nullptr && change->load) {
    loads_of(scenario)[*change->load].second->push_back({event.at, event.length, change->times});
  }
}

// Unless it is used, its defaults would count among the inputs of every scenario.
bool uses_pod_autoscaling(const Section& root) {
  const Section services = root.child("platform").child("services");
  return root.describing() || root.has("pod_autoscaling") || root.has("deployments") || root.has("batch") ||
         std::ranges::any_of(services.keys(), [&](const auto& name) { return services.child(name).has("autoscaler"); });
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
  root.section("cluster", "Kubernetes and its machines.", [&](Section& section) {
    declare(section, scenario.cluster);
    declare(section, scenario.hosts, scenario.cluster);
  });
  root.section("pod_autoscaling", "The HorizontalPodAutoscaler controller, and how metrics reach it.",
               [&](Section& section) {
                 if (uses_pod_autoscaling(root)) declare(section, scenario.pod_autoscaling);
               });
  const ReplicaChoices choices{
      {scenario.images, scenario.cluster.pools, scenario.cluster.placer}, scenario.pod_autoscaling, all_exported(root)};
  root.section("platform", "The notebook platform.",
               [&](Section& section) { declare(section, scenario.platform, scenario.cluster, choices); });
  root.collection("users", "Groups of users, by name.", scenario.groups, [&](Section& section, GroupConfig& group) {
    Names earlier = names_of(scenario.groups);
    earlier.pop_back();
    declare(section, group, scenario.platform, choices.pods, earlier);
  });
  std::vector<std::pair<std::string, PodSpec>> pods;
  pods.reserve(scenario.groups.size());
  for (const GroupConfig& group : scenario.groups) pods.emplace_back(group.name, group.largest_pod());
  root.section("autoscaling", "What adds and removes nodes in pools whose max is above their min.",
               [&](Section& section) { declare(section, scenario.autoscaling, scenario.cluster, pods); });
  declare(root, scenario.workloads, choices);
  EventTargets targets{
      scenario.cluster, scenario.platform.services.services, {}, scenario.run.week_time, scenario.run.duration};
  for (const auto& load : loads_of(scenario)) targets.loads.push_back(load.first);
  declare(root, scenario.events, targets);
  for (const EventConfig& event : scenario.events) prepare_for(event, scenario);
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

std::vector<const ReplicaConfig*> Scenario::replica_sets() const {
  std::vector<const ReplicaConfig*> sets;
  for (const ServiceConfig& service : platform.services.services) {
    if (service.set.autoscaler) sets.push_back(&service.set);
  }
  std::ranges::copy(workloads.replica_sets(), std::back_inserter(sets));
  return sets;
}

}  // namespace models
