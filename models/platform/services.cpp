#include "models/platform/services.hpp"

#include <fmt/core.h>

#include "io/text.hpp"
#include "models/cluster/doubts.hpp"

namespace models {
namespace {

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
                {"A request fails if its CPU work takes longer.", "60s", assumed, {.positive = true}});
  section.field(
      "startup", service.startup,
      {"How long a replica takes to answer again after a restart.", "30s", assumed, {.doubt = doubt::program_start}});
  declare(section, service.client, "0", "1", nullptr);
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
  const auto once = verb < verb_count ? std::vector<Call>{{static_cast<Verb>(verb), collection}}
                                      : config.requests[verb - verb_count].calls;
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
        if (collection.name == "pods" || collection.name == "events") section.reject("", "is built in; remove it");
      });
  platform.collection(
      "services", "The platform's servers, by name.", config.services,
      [&](Section& section, ServiceConfig& service) { declare_service(section, service, cluster, choices); });
  platform.collection(
      "requests", "What browsers and the spawner ask for, by name.", config.requests,
      [&](Section& section, RequestConfig& request) {
        request.service = section.reference("service", names_of(config.services),
                                            {"Who answers; without one, the calls go straight to the API server."});
        section.field("weight", request.weight,
                      {"Its CPU, in units of the service's request_cpu.", "1", assumed, {.most = 1000}});
        config.declare_calls(section, "calls", request.calls,
                             "API calls in order, as in [get, list pods, create events x3], or an earlier request's "
                             "name for its calls.");
      });
}

Services::Services(const ServicesConfig& config, ReplicaControllers& controllers, sim::Seed seed)
    : config_(config),
      control_plane_(controllers.cluster.control_plane),
      direct_(control_plane_, Level::workload_low, {}) {
  for (const ServiceConfig& service : config.services) all_.emplace_back(service, controllers, seed / service.name);
}

void Services::start(const OnOutage& on_outage) {
  for (size_t index = 0; index < all_.size(); ++index) {
    const auto on_ready = [this, index](Service::Backend& backend) {
      backend.client.emplace(control_plane_, Level::workload_low, config_.services[index].client);
    };
    const auto on_change = [this, index, on_outage] {
      const bool down = all_[index].service.endpoints().empty();
      if (std::exchange(all_[index].down, down) != down) on_outage(index, down ? 1 : -1);
      set_load(servers_, spawns_);
    };
    all_[index].service.start({on_ready, on_change});
  }
}

sim::Task<bool> Services::send(const Requests& requests, size_t user) {
  for (const size_t index : requests) {
    const RequestConfig& request = config_.requests[index];
    if (!request.service) {
      const bool served = co_await direct_.send(request.calls);
      if (!served) co_return false;
      continue;
    }
    const ServiceConfig& service = config_.services[*request.service];
    Running& running = all_[*request.service];
    if (running.down) co_return false;
    Service::Backend& backend = *running.service.endpoints()[user % running.service.endpoints().size()];
    ++backend.requests;
    ++backend.connections;
    const sim::AtExit close([&backend] { --backend.connections; });
    bool served = backend.answers();
    if (served && (!service.on_control_plane || control_plane_.has_quorum())) {
      const sim::Duration work = service.request_cpu * request.weight * backend.slowdown;
      if (service.on_control_plane) running.used_on_control_plane += work;
      sim::Cpu& cpu = service.on_control_plane ? control_plane_.next_cpu() : backend.cpu;
      served = co_await cpu.run(work, service.timeout);
    }
    if (served) served = co_await backend.client->send(request.calls);
    backend.errors += served ? 0 : 1;
    if (!served) co_return false;
  }
  co_return true;
}

void Services::post(const Requests& requests, size_t user) {
  if (!requests.empty()) sim::spawn(sim::ignore_result(send(requests, user)));
}

void Services::set_load(int servers, int spawns) {
  servers_ = servers;
  spawns_ = spawns;
  for (size_t i = 0; i < all_.size(); ++i) {
    const ServiceConfig& service = config_.services[i];
    if (service.per_server.value == 0 && service.per_spawn.value == 0) continue;
    const std::vector<Service::Backend*>& backends = all_[i].service.endpoints();
    const sim::Cores load = service.per_server * servers + service.per_spawn * spawns;
    for (Service::Backend* backend : backends) backend->cpu.set_background(load / static_cast<double>(backends.size()));
  }
}

sim::Duration Services::cpu_used(size_t service) {
  sim::Duration used = all_[service].used_on_control_plane;
  for (const auto& [index, backend] : all_[service].service.backends()) used += backend.cpu.used();
  return used;
}

}  // namespace models
