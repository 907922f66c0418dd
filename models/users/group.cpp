#include "models/users/group.hpp"

#include <fmt/core.h>

namespace models {
namespace {

constexpr double most_users = 1e6;

// What a group, or one of its profiles, asks of the platform.
struct Order {
  std::optional<size_t> image;
  ContainerResources resources;
  Placement placement;
};

Order declare_order(Section& section, const std::vector<ImageConfig>& images, const std::vector<PoolConfig>& pools) {
  Order order{section.reference("image", names_of(images), {"The notebook's image; without one, nothing is pulled."})};
  declare(section, order.resources);
  declare(section, order.placement, names_of(pools));
  return order;
}

void declare_usage(Section& section, UsageConfig& usage, const NotebookPodConfig& pod) {
  section.field("cpu", usage.cpu, {"CPU that a burst of work wants; drawn for each burst.", "0"});
  int threads = 1;
  section.field("threads", threads,
                {.help = "Without cpu, a burst wants platform.pod.thread_cpu for each of these.",
                 .fallback = "1",
                 .most = 4096,
                 .positive = true});
  const bool own_cpu = usage.uses_cpu();  // a resolved scenario spells out the default of 0
  if (!own_cpu) usage.cpu.shape = sim::Shape::constant(pod.thread_cpu.value * threads);
  if (section.sound() && threads > 1 && (own_cpu || pod.thread_cpu.value == 0))
    section.reject("threads", "has no effect beside cpu, or without platform.pod.thread_cpu; give only cpu");
  section.field("idle_cpu", usage.idle_cpu, {"CPU between bursts.", "3m", "idle notebooks in Red Hat's 300-user test"});
  section.field("memory", usage.memory, {"Memory in use; drawn for each session.", "0"});
  section.field("working", usage.working,
                {.help = "The length of a burst of work.", .fallback = "{exponential: 10m}", .least = 1});
  section.field("idle", usage.idle, {"The pause between bursts; 0 for none.", "0s"});
  section.field("home_read", usage.home_read, {"Read from the shared home before the server answers.", "0"});
  section.field("home_write", usage.home_write, {"Written to the shared home as a session begins.", "0"});
  if (pod.home != NotebookPodConfig::Home::shared && (usage.home_read + usage.home_write).value > 0)
    section.reject("", "home_read and home_write need platform.pod.home: shared");
}

void declare_count(Section& section, GroupConfig& group) {
  std::optional<int> count;
  std::optional<int> resample;
  section.field("count", count, {.help = "Registered users. A trace has its own count.", .most = most_users});
  section.alternatives("arrival", "When they come, as in {within: 5m} or {every: 3s}.",
                       [&](Section& arrival) { declare(arrival, group.arrival); });
  section.field("resample", resample,
                {.help = "Thin or repeat a trace to this many users, over the same span.", .most = most_users});
  const auto& trace = group.arrival.trace;
  group.count =
      trace ? resample.value_or(static_cast<int>(trace->size())) : count.value_or(group.arrival.enrolled.value_or(0));
  group.count_ignored = count && *count != group.count;
  if (const auto enrolled = group.arrival.enrolled; enrolled && *enrolled != group.count) {
    group.arrival.caveats.push_back(
        fmt::format("the timetable has {} students, so count scales every class to make {}.", *enrolled, group.count));
  }
  // A file that could not be read may well have given the count.
  const bool from_file = section.has("arrival") && !section.sound();
  if (!section.has("count") && !trace && !group.arrival.enrolled && !from_file)
    section.reject("count", "is missing. How many users are there?");
  if (group.count > most_users) section.reject("arrival", "has more than a million rows");
}

void declare_tenancy(Section& section, GroupConfig& group, const PlatformConfig& platform,
                     const Names& earlier_groups) {
  group.kind =
      section.reference("kind", names_of(platform.kinds), {"One of platform.kinds; the first if absent."}).value_or(0);
  section.field("sessions", group.sessions,
                {.help = "Servers that each user starts on a visit, side by side.",
                 .fallback = "1",
                 .most = 10000,
                 .positive = true});
  section.field("session_gap", group.session_gap, {"The time from one of those starts to the next.", "0s"});
  section.section("quota", "Overrides platform.quota for this group's starts.",
                  [&](Section& quota) { declare(quota, group.quota); });
  group.quota = group.quota.over(platform.spawner.quota.quota);
  group.namespace_of = section.reference(
      "namespace_of", earlier_groups,
      {"A group listed earlier, whose users own these pods in turn and share their quota with them."});
}

}  // namespace

void declare(Section& section, GroupConfig& group, const PlatformConfig& platform,
             const std::vector<ImageConfig>& images, const std::vector<PoolConfig>& pools,
             const Names& earlier_groups) {
  declare_count(section, group);
  declare_tenancy(section, group, platform, earlier_groups);
  std::optional<sim::Duration> time_limit;
  section.field("time_limit", time_limit, {.help = "What a session asks a batch scheduler for.", .positive = true});
  section.field("start", group.start, {"How long into the run they begin to come.", "0s"});

  const auto spec_of = [&](Section& at, const Order& order) {
    const ContainerResources& own = order.resources;
    ContainerResources usual = platform.pod.default_resources;
    if (own.cpu_request || own.cpu_limit) usual.cpu_request = usual.cpu_limit = std::nullopt;
    if (own.memory_request || own.memory_limit) usual.memory_request = usual.memory_limit = std::nullopt;
    const ContainerResources resources = own.over(usual);
    if (at.sound() && ((resources.cpu_limit && resources.cpu_limit < resources.cpu_request) ||
                       (resources.memory_limit && resources.memory_limit < resources.memory_request))) {
      at.reject("", "requests more than the group's limit; give it limits of its own");
    }
    PodSpec spec = platform.notebook_spec(resources, order.image, images);
    spec.allowed_pools = allowed_pools(order.placement, pools);
    spec.priority = order.placement.priority;
    spec.time_limit = time_limit;
    return spec;
  };
  const Order base = declare_order(section, images, pools);
  section.collection(
      "profiles", "A mix of sizes and images, by name. Each overrides the group's keys.", group.profiles,
      [&](Section& entry, ProfileConfig& profile) {
        entry.field("weight", profile.weight,
                    {.help = "Its part of the group, against the other weights.", .fallback = "1", .positive = true});
        Order order = declare_order(entry, images, pools);
        if (!order.image) order.image = base.image;
        order.resources = order.resources.over(base.resources);
        if (!entry.has("pools")) order.placement.pools = base.placement.pools;
        if (!entry.has("node_selector")) order.placement.node_selector = base.placement.node_selector;
        if (!entry.has("tolerations")) order.placement.tolerations = base.placement.tolerations;
        if (!entry.has("priority")) order.placement.priority = base.placement.priority;
        profile.spec = spec_of(entry, order);
      });
  if (group.profiles.empty()) group.profiles.push_back({"default", 1, spec_of(section, base)});

  section.field("session", group.session, {"How long a user stays once in.", "1h"});
  section.field(
      "patience", group.patience,
      {.help = "From the first click until a user gives up.", .fallback = "20m", .most = 86400, .positive = true});
  section.field("retries", group.persistence.retries,
                {.help = "Times that a user tries again after an error.", .fallback = "unlimited", .unlimited = true});
  section.field("retry_delay", group.persistence.retry_delay,
                {.help = "The pause before doing so.", .fallback = "{uniform: [5s, 30s]}", .least = 0.1});
  section.field("first_time", group.first_time,
                {.help = "The share who are new, and need a volume and their objects created.",
                 .fallback = "0",
                 .unit = Unit::share});
  section.field("abandon", group.abandon,
                {.help = "The share of sessions left running at their end.", .fallback = "0", .unit = Unit::share});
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
