#include "models/users/group.hpp"

#include <fmt/core.h>

#include "models/cluster/doubts.hpp"

namespace models {
namespace {

constexpr double most_users = 1e6;

void declare_usage(Section& section, UsageConfig& usage, const NotebookPodConfig& pod) {
  section.field(
      "cpu", usage.cpu,
      {"CPU that a burst of work wants; drawn for each burst.", "0", assumed, {.bears_on = "usage.slowdown.mean"}});
  int threads = 1;
  section.field("threads", threads,
                {"Without cpu, a burst wants platform.pod.thread_cpu for each of these.",
                 "1",
                 assumed,
                 {.most = 4096, .positive = true}});
  const bool own_cpu = usage.uses_cpu();  // a resolved scenario spells out the default of 0
  if (!own_cpu) usage.cpu.shape = sim::Shape::constant(pod.thread_cpu.value * threads);
  if (section.sound() && threads > 1 && (own_cpu || pod.thread_cpu.value == 0))
    section.reject("threads", "has no effect beside cpu, or without platform.pod.thread_cpu; give only cpu");
  section.field("idle_cpu", usage.idle_cpu, {"CPU between bursts.", "3m", "idle notebooks in Red Hat's 300-user test"});
  section.field("memory", usage.memory,
                {"Memory in use; drawn for each session.", "0", assumed, {.bears_on = "usage.slowdown.mean"}});
  section.field("working", usage.working,
                {"The length of a burst of work.",
                 "{exponential: 10m}",
                 assumed,
                 {.least = 1, .bears_on = "usage.slowdown.mean"}});
  section.field("idle", usage.idle, {"The pause between bursts; 0 for none.", "0s"});
  section.field("home_read", usage.home_read, {"Read from the shared home before the server answers.", "0"});
  section.field("home_write", usage.home_write, {"Written to the shared home as a session begins.", "0"});
  if (pod.home != NotebookPodConfig::Home::shared && (usage.home_read + usage.home_write).value > 0)
    section.reject("", "home_read and home_write need platform.pod.home: shared");
}

void declare_count(Section& section, GroupConfig& group) {
  std::optional<int> count;
  std::optional<int> resample;
  if (section.child("arrival").has("trace")) section.supersede("count", "arrival");
  section.field(
      "count", count,
      {"Registered users. A trace has its own count.", {.most = most_users, .bears_on = "users.peak_concurrent"}});
  section.alternatives("arrival", "When they come, as in {within: 5m} or {every: 3s}.",
                       [&](Section& arrival) { declare(arrival, group.arrival); });
  section.field("resample", resample,
                {"Thin or repeat a trace to this many users, over the same span.", {.most = most_users}});
  const auto* trace = group.arrival.as<arrival::Trace>();
  const auto* timetable = group.arrival.as<arrival::Timetable>();
  const int enrolled = timetable != nullptr ? timetable->enrolled : 0;
  group.count = trace != nullptr ? resample.value_or(static_cast<int>(trace->rows->size())) : count.value_or(enrolled);
  group.count_ignored = count && *count != group.count;
  if (enrolled > 0 && enrolled != group.count) {
    group.arrival.caveats.push_back(
        fmt::format("the timetable has {} students, so count scales every class to make {}.", enrolled, group.count));
  }
  // A file that could not be read may well have given the count.
  const bool from_file = section.has("arrival") && !section.sound();
  if (!section.has("count") && trace == nullptr && enrolled == 0 && !from_file)
    section.reject("count", "is missing. How many users are there?");
  if (group.count > most_users) section.reject("arrival", "has more than a million rows");
}

void declare_tenancy(Section& section, GroupConfig& group, const PlatformConfig& platform,
                     const Names& earlier_groups) {
  group.kind =
      section.reference("kind", names_of(platform.kinds), {"One of platform.kinds; the first if absent."}).value_or(0);
  if (const auto hub =
          section.reference("hub", names_of(platform.hubs), {"One of platform.hubs; the platform's own if absent."}))
    group.hub = *hub + 1;
  section.field(
      "sessions", group.sessions,
      {"Servers that each user starts on a visit, side by side.", "1", assumed, {.most = 10000, .positive = true}});
  section.field("session_gap", group.session_gap, {"The time from one of those starts to the next.", "0s"});
  section.section("quota", "Overrides platform.quota for this group's starts.",
                  [&](Section& quota) { declare(quota, group.quota); });
  group.quota = group.quota.over(platform.spawner.quota.quota);
  group.namespace_of = section.reference(
      "namespace_of", earlier_groups,
      {"A group listed earlier, whose users own these pods in turn and share their quota with them."});
}

}  // namespace

void declare(Section& section, GroupConfig& group, const PlatformConfig& platform, const PodChoices& choices,
             const Names& earlier_groups) {
  declare_count(section, group);
  declare_tenancy(section, group, platform, earlier_groups);
  std::optional<sim::Duration> time_limit;
  section.field("time_limit", time_limit, {"What a session asks a batch scheduler for.", {.positive = true}});
  section.field("start", group.start, {"How long into the run they begin to come.", "0s"});

  const auto spec_of = [&](Section& at, const PodConfig& order) {
    const ContainerResources& own = order.resources;
    ContainerResources usual = platform.pod.default_resources;
    if (own.cpu_request || own.cpu_limit) usual.cpu_request = usual.cpu_limit = std::nullopt;
    if (own.memory_request || own.memory_limit) usual.memory_request = usual.memory_limit = std::nullopt;
    const ContainerResources resources = own.over(usual);
    if (at.sound() && ((resources.cpu_limit && resources.cpu_limit < resources.cpu_request) ||
                       (resources.memory_limit && resources.memory_limit < resources.memory_request))) {
      at.reject("", "requests more than the group's limit; give it limits of its own");
    }
    PodSpec spec = platform.notebook_spec(resources, order.container.image, choices.images);
    spec.requests = choices.placer.set_aside(spec.requests);
    spec.allowed_pools = allowed_pools(order.placement, choices.pools);
    spec.priority = order.placement.priority.value_or(0);
    spec.time_limit = time_limit;
    return spec;
  };
  PodConfig base;
  declare(section, base, choices);
  section.collection("profiles", "A mix of sizes and images, by name. Each overrides the group's keys.", group.profiles,
                     [&](Section& entry, ProfileConfig& profile) {
                       entry.field(
                           "weight", profile.weight,
                           {"Its part of the group, against the other weights.", "1", assumed, {.positive = true}});
                       PodConfig own;
                       declare(entry, own, choices);
                       profile.spec = spec_of(entry, own.over(base));
                     });
  if (group.profiles.empty()) group.profiles.push_back({"default", 1, spec_of(section, base)});

  section.field("session", group.session,
                {"How long a user stays once in.", "1h", assumed, {.bears_on = "users.peak_concurrent"}});
  section.field("patience", group.patience,
                {"From the first click until a user gives up.",
                 "20m",
                 assumed,
                 {.most = 86400, .positive = true, .bears_on = "users.failed"}});
  section.field("patience_each_step", group.persistence.patience_each_step,
                {"Count patience afresh at each step of the journey, as a load test may.", "false"});
  section.field("retries", group.persistence.retries,
                {"Times that a user tries again after an error.", "unlimited", assumed, {.unlimited = true}});
  section.field("retry_delay", group.persistence.retry_delay,
                {"The pause before doing so.",
                 "{uniform: [5s, 30s]}",
                 assumed,
                 {.least = 0.1, .bears_on = "wait.retry", .doubt = doubt::retry}});
  section.field("first_time", group.first_time,
                {"The share who are new, and need a volume and their objects created.",
                 "0",
                 assumed,
                 {.unit = Unit::share, .bears_on = "users.peak_concurrent"}});
  section.field(
      "abandon", group.abandon,
      {"The share of sessions left running at their end, and of starts that users leave going when they give up.",
       "0",
       assumed,
       {.unit = Unit::share}});
  section.section("usage", "What a session really uses.",
                  [&](Section& usage) { declare_usage(usage, group.usage, platform.pod); });
}

const PodSpec& GroupConfig::largest_pod() const {
  const auto size = [](const ProfileConfig& profile) {
    return std::pair(profile.spec.requests[Resource::memory], profile.spec.requests[Resource::cpu]);
  };
  return std::ranges::max_element(profiles, {}, size)->spec;
}

}  // namespace models
