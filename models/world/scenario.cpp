#include "models/world/scenario.hpp"

#include <fmt/format.h>

#include "models/workloads/workloads.hpp"

namespace models {
namespace {

void declare_run(Section& section, RunConfig& run) {
  section.custom("start", Parameter::Kind::text,
                 {"The day and time at which it starts, for timetables, schedules and events; Mon 00:00 if absent."},
                 [&](const io::Node& node) { run.week_time = Moment::time_of_week(node.text); });
  run.has_start = section.has("start");
  section.custom("time_zone", Parameter::Kind::text,
                 {"Of its clock times, such as Europe/Berlin, for the timed jobs that `size` writes; UTC if absent."},
                 [&](const io::Node& node) {
                   const auto is_allowed = [](unsigned char c) {
                     return std::isalnum(c) != 0 || c == '/' || c == '_' || c == '-' || c == '+';
                   };
                   if (!std::ranges::all_of(node.text, is_allowed) ||
                       (node.text != "UTC" && node.text.find('/') == std::string::npos))
                     throw ValueError("needs a name from the time zone database, such as America/New_York");
                   run.time_zone = node.text;
                 });
  section.field("duration", run.duration,
                {"Its length, or a week for a timetable or a daily curve. It goes on until all who came are in or have "
                 "given up, and jobs have ended.",
                 {.positive = true}});
  section.field("hold", run.hold, {"Instead, end this long after everyone is in or has given up."});
  section.field("cutoff", run.cutoff,
                {"Stop waiting for that at this time; users not in by the end have failed.", {.positive = true}});
}

void declare_subscription(Section& section, Subscription& subscription, const Names& pools) {
  section.choice("counts", subscription.counts, {"cores", "gpus", "nodes"},
                 {"Virtual CPUs, physical GPUs or servers.", "cores"});
  section.field(
      "each", subscription.each,
      {"How many of them one subscription covers: 4 for Red Hat's core-pair.", "1", assumed, {.positive = true}});
  section.field("yearly_price", subscription.yearly_price,
                {"Of one. As many are bought as the peak needs.", {.unit = Unit::dollars}});
  section.field("hourly_price", subscription.hourly_price,
                {"Instead, of one that is paid for only while its nodes run.", {.unit = Unit::dollars}});
  if (subscription.yearly_price && subscription.hourly_price)
    section.reject("hourly_price", "cannot stand beside yearly_price; set one of them to null");
  subscription.pools =
      section.references("pools", pools, {"Whose nodes count; if absent, those that may run users or workloads."});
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
  root.section("cost", "What you pay, where that is not the list price.",
               [&](Section& section) { declare(section, scenario.cluster.prices); });
  root.section("cluster", "Kubernetes and its machines.", [&](Section& section) {
    declare(section, scenario.cluster, scenario.images);
    declare(section, scenario.hosts, scenario.cluster);
  });
  root.collection("subscriptions", "Licences that are counted in cores, GPUs or servers, by name.",
                  scenario.subscriptions, [&](Section& section, Subscription& subscription) {
                    declare_subscription(section, subscription, names_of(scenario.cluster.pools));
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
  if (!scenario.run.duration &&
      std::ranges::any_of(scenario.sources(), [](const Submissions& source) { return source.arrival.repeats(); }))
    scenario.run.duration = sim::days(7);
  EventTargets targets{
      scenario.cluster, scenario.platform.services.services, {}, scenario.run.week_time, scenario.run.duration};
  for (const auto& load : loads_of(scenario)) targets.loads.push_back(load.first);
  declare(root, scenario.events, targets);
  for (const EventConfig& event : scenario.events) prepare_for(event, scenario);
  if (!root.has("users") && scenario.workloads.empty())
    root.reject("users", "is missing; add a group such as students: {count: 300, arrival: {within: 5m}}");
  if (root.sound()) check_load(root, scenario);
}

int Scenario::registered_users() const {
  int count = 0;
  for (const GroupConfig& group : groups) count += group.count;
  return count;
}

std::vector<Submissions> Scenario::sources() const {
  std::vector<Submissions> all;
  all.reserve(groups.size());
  for (const GroupConfig& group : groups)
    all.push_back({{"users", group.name}, group.count, group.arrival, group.start});
  for (const Submissions* source : workloads.submissions()) all.push_back(*source);
  return all;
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
