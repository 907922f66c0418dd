#include "models/platform/service_config.hpp"

#include <numeric>

#include <fmt/core.h>

#include "io/text.hpp"
#include "models/cluster/doubts.hpp"

namespace models {
namespace {

void declare_client(Section& section, ClientConfig& client) {
  declare(section, client.limit, "0", "1", nullptr);
  section.field("connections", client.connections,
                {"API calls in flight at once; the rest wait in the client, in order.",
                 "unlimited",
                 assumed,
                 {.positive = true, .unlimited = true}});
  section.choice(
      "priority_level", client.level, {"system", "workload-high", "workload-low", "global-default"},
      {"Its level in API Priority and Fairness: workload-low for a service account, global-default for a person.",
       "workload-low", "kubernetes/apiserver's stock flow schemas"});
}

void declare_event_loop(Section& section, EventLoopConfig& loop) {
  section.field("blocked", loop.blocked,
                {"How long the thread waits for its database or for a core, as a multiple of a request's CPU.",
                 "0",
                 assumed,
                 {.most = 100, .bears_on = "wait.request"}});
  section.field(
      "cold", loop.cold,
      {"How much more a request costs on an idle thread than on a busy one; 1 is twice.", "0", assumed, {.most = 10}});
  section.field("call_timeout", loop.call_timeout,
                {"An API call is made again if the loop has not seen its answer by then.",
                 "never",
                 assumed,
                 {.least = 0.01, .unlimited = true}});
  section.field("call_retries_for", loop.call_retries_for,
                {"After this, the request fails.", "0s", assumed, {.most = 3600}});
}

void declare_memory_use(Section& section, ServiceMemory& memory) {
  section.field("base", memory.base, {"When nothing happens.", "0", assumed, {.fit = true}});
  section.field("per_server", memory.per_server, {"Each running notebook.", "0", assumed, {.fit = true}});
  section.field("per_request", memory.per_request, {"Each request in progress, with the answers to its LISTs.", "0"});
}

void declare_service(Section& section, ServiceConfig& service, const ClusterConfig& cluster,
                     const ReplicaChoices& choices) {
  ReplicaConfig& set = service.set;
  const std::vector<PoolConfig>& pools = cluster.pools;
  section.field("replicas", set.replicas,
                {"Pods; with an autoscaler, those at the start.",
                 "1",
                 assumed,
                 {.most = 1000, .positive = true, .bears_on = "wait.request"}});
  section.field("single_process", service.single_process,
                {"It cannot run as several replicas, as JupyterHub's hub cannot.", "false"});
  declare(section, service.resources);
  section.field(
      "usable_cores", service.usable,
      {"What one replica can use whatever its limit: 1 for Node.js or Python.", "1", assumed, {.positive = true}});
  section.field("on_control_plane", service.on_control_plane,
                {"It takes its CPU from the control-plane nodes.", "false"});
  if (section.sound() && service.on_control_plane && cluster.control_plane.count == 0)
    section.reject("on_control_plane", "there is no control plane; set it to false");
  section.field("request_cpu", service.request_cpu,
                {"CPU for a request of weight 1.",
                 "10ms",
                 assumed,
                 {.most = 60, .fit = true, .bears_on = "wait.request", .doubt = doubt::service_cpu}});
  section.field("idle_cpu", service.idle_cpu, {"Steady CPU of one replica with no notebook.", "0"});
  section.field("per_server", service.per_server,
                {"Steady CPU for each running notebook.",
                 "0",
                 assumed,
                 {.bears_on = "wait.request", .doubt = doubt::service_cpu}});
  section.field("per_spawn", service.per_spawn,
                {"Steady CPU for each start in progress.",
                 "0",
                 assumed,
                 {.bears_on = "wait.request", .doubt = doubt::service_cpu}});
  section.field("timeout", service.timeout,
                {"A client gives up on a request after this. The service still finishes it.",
                 "60s",
                 assumed,
                 {.positive = true}});
  section.field(
      "startup", service.startup,
      {"How long a replica takes to answer again after a restart.", "30s", assumed, {.doubt = doubt::program_start}});
  declare_client(section, service.client);
  const bool has_loop = section.describing() || section.has("event_loop");
  section.section("event_loop", "If given, it is one thread that takes its requests in turns, as JupyterHub's hub is.",
                  [&](Section& loop) {
                    if (has_loop) declare_event_loop(loop, service.event_loop.emplace());
                  });
  if (section.sound() && service.event_loop && service.on_control_plane)
    section.reject("event_loop", "has a thread of its own, so it cannot be on_control_plane; remove one of the two");
  section.section("memory_use",
                  "Resident memory of one replica; unknown if all is 0. Beyond limits.memory it is killed.",
                  [&](Section& memory) { declare_memory_use(memory, service.memory); });
  section.field("recorded_as", service.recorded_as, {"Its Deployment's name in recordings."});
  const auto own =
      section.references("pools", names_of(pools),
                         {"Its pods take room in these pools; otherwise they are outside the scenario and its cost."});
  set.key = "services." + service.name;
  set.pod = {.priority = 1'000'000'000, .do_not_disrupt = true, .cpu_limit = service.resources.cpu_limit};
  set.pod.add({.readiness = {.period = sim::seconds(1)}, .startup = service.startup}, service.resources.requests());
  declare_autoscaler(section, set, choices);
  if (section.sound() && set.autoscaler && service.on_control_plane)
    section.reject("autoscaler",
                   "more replicas add no CPU to a service that is on_control_plane; remove one of the two");
  if (section.sound() && set.autoscaler)
    set.replicas = std::clamp(set.replicas, set.autoscaler->spec.min, set.autoscaler->spec.max);
  if (section.sound() && service.single_process && set.most() > 1) {
    section.reject(set.autoscaler ? "autoscaler" : "replicas",
                   "this service is one process and cannot have replicas; give a second hub its own share of the "
                   "users, or widen the arrival window");
  }
  if (own.empty()) return;
  set.pod.allowed_pools = allowed_pools({.pools = own}, pools);
  int64_t room = 0;
  for (const size_t pool : own) room += pools[pool].max * seats_in(pools[pool].room(), set.pod.requests).count;
  if (section.sound() && room < set.replicas) {
    section.reject("replicas", fmt::format("its pools have room for {} at most; raise their max", room));
  }
}

void parse_call(const std::string& text, const ServicesConfig& config, std::vector<Call>& calls) {
  Names words = io::split(io::trim(text), ' ');
  std::erase(words, "");
  double times = 1;
  if (words.size() > 1 && words.back().starts_with('x') && io::to_number(words.back().substr(1))) {
    times = parse_value(words.back().substr(1), Unit::count);
    words.pop_back();
  }
  if (words.empty() || words.size() > 2)
    throw ValueError(fmt::format("cannot read '{}'; write it like: list pods, or update x3", text));
  Names verbs{"get", "list", "create", "update", "delete"};
  const size_t verb_count = verbs.size();
  for (const RequestConfig& request : config.requests) verbs.push_back(request.name);
  const size_t verb = index_of(words[0], verbs);
  Names collections{"pods", "events"};
  for (const CollectionConfig& collection : config.collections) collections.push_back(collection.name);
  const int collection = words.size() == 2 ? static_cast<int>(index_of(words[1], collections)) : no_collection;
  Call call{static_cast<Verb>(verb < verb_count ? verb : 0), collection};
  if (collection >= first_platform_collection) {
    const CollectionConfig& kind = config.collections[collection - first_platform_collection];
    call.object_size = kind.size;
    call.allocates_address = kind.allocates_address && call.verb == Verb::create;
  }
  const auto once = verb < verb_count ? std::vector<Call>{call} : config.requests[verb - verb_count].calls;
  if (times < 0 ||
      static_cast<double>(calls.size()) + times * static_cast<double>(std::max<size_t>(once.size(), 1)) > 1000) {
    throw ValueError("a list makes 0 to 1000 calls");
  }
  for (int i = 0; i < times; ++i) calls.insert(calls.end(), once.begin(), once.end());
}

}  // namespace

void ServicesConfig::declare_calls(Section& section, const char* key, std::vector<Call>& calls,
                                   const char* help) const {
  section.custom(key, Parameter::Kind::list, {help}, [&](const io::Node& node) {
    for (const std::string& text : parse_names(node)) parse_call(text, *this, calls);
  });
}

bool ServicesConfig::serves(size_t service, const Requests& any_of) const {
  return std::ranges::any_of(any_of, [&](size_t request) { return requests[request].service == service; });
}

void ServicesConfig::add_hub(const std::string& name) {
  std::vector<size_t> own = by_hub.front();
  for (size_t& index : own) {
    if (!services[index].single_process) continue;
    ServiceConfig copy = services[index];
    copy.name = name + '-' + copy.name;
    copy.set.key = "services." + copy.name;
    copy.recorded_as.clear();
    copy.hub = by_hub.size();
    index = services.size();
    services.push_back(std::move(copy));
  }
  by_hub.push_back(std::move(own));
}

std::vector<double> ServicesConfig::initial_objects(int users) const {
  std::vector<double> objects(first_platform_collection);
  for (const CollectionConfig& collection : collections)
    objects.push_back(collection.objects + collection.per_user * users);
  return objects;
}

void declare(Section& platform, ServicesConfig& config, const ClusterConfig& cluster, const ReplicaChoices& choices) {
  platform.collection(
      "collections", "Kinds of object that calls list, besides pods and events, which the cluster counts.",
      config.collections, [](Section& section, CollectionConfig& collection) {
        section.field("objects", collection.objects, {"How many there are at the start.", "0"});
        section.field("per_user", collection.per_user, {"And how many more for each registered user.", "0"});
        section.field("size", collection.size, {"One object as it is stored.", "1KB", assumed, {.most = 2e6}});
        section.field("allocates_address", collection.allocates_address,
                      {"They are Services. From 1.33 an API server stores their IPAddresses one at a time.", "false"});
        if (collection.name == "pods" || collection.name == "events") section.reject("", "is built in; remove it");
      });
  platform.collection(
      "services", "The platform's servers, by name.", config.services,
      [&](Section& section, ServiceConfig& service) { declare_service(section, service, cluster, choices); });
  config.by_hub.assign(1, std::vector<size_t>(config.services.size()));
  std::iota(config.by_hub.front().begin(), config.by_hub.front().end(), 0);
  platform.section("api_client", "The client that makes the calls of requests without a service.",
                   [&](Section& section) { declare_client(section, config.direct); });
  platform.collection(
      "requests", "What browsers and the spawner ask for, by name.", config.requests,
      [&](Section& section, RequestConfig& request) {
        request.service = section.reference("service", names_of(config.services),
                                            {"Who answers; without one, the calls go straight to the API server."});
        section.field("weight", request.weight,
                      {"Its CPU, in units of the service's request_cpu.", "1", assumed, {.most = 1000}});
        section.field(
            "weight_per_server", request.weight_per_server,
            {"More weight for each notebook of its hub that is running or starting.", "0", assumed, {.most = 1}});
        section.field(
            "weight_per_event", request.weight_per_event,
            {"More weight for each Event of its hub's pods that the cluster still keeps.", "0", assumed, {.most = 1}});
        section.field(
            "turns", request.turns,
            {"In an event loop, how often it waits for the thread.", "1", assumed, {.most = 100, .positive = true}});
        section.field("optional", request.optional, {"Its client goes on after an error.", "false"});
        config.declare_calls(section, "calls", request.calls,
                             "API calls in order, as in [get, list pods, create events x3], or an earlier request's "
                             "name for its calls.");
      });
}

}  // namespace models
