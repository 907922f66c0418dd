#include "models/platform/services.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace models {
namespace {

void declare_service(Section& section, ServiceConfig& service, const ClusterConfig& cluster) {
  const std::vector<PoolConfig>& pools = cluster.pools;
  section.field("replicas", service.replicas, {.help = "Pods.", .fallback = "1", .most = 1000, .positive = true});
  declare(section, service.resources);
  section.field("usable_cores", service.usable,
                {.help = "What one replica can use whatever its limit: 1 for Node.js or Python.",
                 .fallback = "1",
                 .positive = true});
  section.field("on_control_plane", service.on_control_plane,
                {"It takes its CPU from the control-plane nodes.", "false"});
  if (section.sound() && service.on_control_plane && cluster.control_plane.count == 0)
    section.reject("on_control_plane", "there is no control plane; set it to false");
  section.field("request_cpu", service.request_cpu,
                {.help = "CPU for a request of weight 1.", .fallback = "10ms", .most = 60, .fit = true});
  section.field("per_server", service.per_server, {"Steady CPU for each running notebook.", "0"});
  section.field("per_spawn", service.per_spawn, {"Steady CPU for each start in progress.", "0"});
  section.field("timeout", service.timeout,
                {.help = "A request fails if its CPU work takes longer.", .fallback = "60s", .positive = true});
  section.field("startup", service.startup, {"How long a replica takes to answer again after a restart.", "30s"});
  declare(section, service.client, "0", "1", nullptr);
  section.field("recorded_as", service.recorded_as, {"Its Deployment's name in recordings."});
  const auto own =
      section.references("pools", names_of(pools),
                         {"Its pods take room in these pools; otherwise they are outside the scenario and its cost."});
  if (own.empty()) return;
  service.pod = {
      .allowed_pools = allowed_pools({.pools = own}, pools), .priority = 1'000'000'000, .do_not_disrupt = true};
  service.pod->add({.readiness = {.period = sim::seconds(1)}, .startup = service.startup},
                   service.resources.requests());
  int64_t room = 0;
  for (const size_t pool : own) room += pools[pool].max * seats_in(pools[pool].room(), service.pod->requests).count;
  if (section.sound() && room < service.replicas) {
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

void declare(Section& platform, ServicesConfig& config, const ClusterConfig& cluster) {
  platform.collection(
      "collections", "Kinds of object that calls list, besides pods and events, which the cluster counts.",
      config.collections, [](Section& section, CollectionConfig& collection) {
        section.field("objects", collection.objects, {"How many there are at the start.", "0"});
        section.field("per_user", collection.per_user, {"And how many more for each registered user.", "0"});
        if (collection.name == "pods" || collection.name == "events") section.reject("", "is built in; remove it");
      });
  platform.collection("services", "The platform's servers, by name.", config.services,
                      [&](Section& section, ServiceConfig& service) { declare_service(section, service, cluster); });
  platform.collection(
      "requests", "What browsers and the spawner ask for, by name.", config.requests,
      [&](Section& section, RequestConfig& request) {
        request.service = section.reference("service", names_of(config.services),
                                            {"Who answers; without one, the calls go straight to the API server."});
        section.field("weight", request.weight,
                      {.help = "Its CPU, in units of the service's request_cpu.", .fallback = "1", .most = 1000});
        config.declare_calls(section, "calls", request.calls,
                             "API calls in order, as in [get, list pods, create events x3], or an earlier request's "
                             "name for its calls.");
      });
}

Services::Services(const ServicesConfig& config, ControlPlane& control_plane)
    : config_(config),
      control_plane_(control_plane),
      direct_(control_plane, Level::workload_low, {}),
      used_on_control_plane_(config.services.size()) {
  for (const ServiceConfig& service : config.services) {
    auto& replicas = replicas_.emplace_back();
    for (int i = 0; i < service.replicas; ++i) replicas.emplace_back(service, control_plane);
  }
}

Services::Replica* Services::replica_for(size_t service, size_t user) {
  std::deque<Replica>& replicas = replicas_[service];
  Replica& usual = replicas[user % replicas.size()];
  if (usual.outages == 0) return &usual;
  const auto up = static_cast<size_t>(std::ranges::count(replicas, 0, &Replica::outages));
  size_t skip = up == 0 ? 0 : user / replicas.size() % up;
  for (Replica& replica : replicas) {
    if (replica.outages == 0 && skip-- == 0) return &replica;
  }
  return nullptr;
}

sim::Task<bool> Services::send(const Requests& requests, size_t user) {
  for (const size_t index : requests) {
    const RequestConfig& request = config_.requests[index];
    ApiClient* client = &direct_;
    if (request.service) {
      const ServiceConfig& service = config_.services[*request.service];
      Replica* replica = replica_for(*request.service, user);
      if (replica == nullptr) co_return false;
      if (service.on_control_plane && !control_plane_.has_quorum()) {
        co_return co_await replica->client.send(request.calls);
      }
      const sim::Duration work = service.request_cpu * request.weight;
      if (service.on_control_plane) used_on_control_plane_[*request.service] += work;
      sim::Cpu& cpu = service.on_control_plane ? control_plane_.next_cpu() : replica->cpu;
      const bool finished = co_await cpu.run(work, service.timeout);
      if (!finished) co_return false;
      client = &replica->client;
    }
    const bool served = co_await client->send(request.calls);
    if (!served) co_return false;
  }
  co_return true;
}

void Services::post(const Requests& requests, size_t user) {
  if (!requests.empty()) sim::spawn(sim::ignore_result(send(requests, user)));
}

void Services::set_load(int servers, int spawns) {
  for (size_t i = 0; i < replicas_.size(); ++i) {
    const ServiceConfig& service = config_.services[i];
    if (service.per_server.value == 0 && service.per_spawn.value == 0) continue;
    const sim::Cores each = (service.per_server * servers + service.per_spawn * spawns) / service.replicas;
    for (Replica& replica : replicas_[i]) replica.cpu.set_background(each);
  }
}

sim::Duration Services::cpu_used(size_t service) const {
  sim::Duration used = used_on_control_plane_[service];
  for (const Replica& replica : replicas_[service]) used += replica.cpu.used();
  return used;
}

}  // namespace models
