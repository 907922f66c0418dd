#include "models/platform/platform.hpp"

#include <set>

namespace models {
namespace {

void declare_pod(Section& section, NotebookPodConfig& pod, const std::vector<ImageConfig>& images) {
  declare(section, pod.notebook);
  declare(section, pod.default_resources);
  section.choice("home", pod.home, {"none", "volume", "shared"},
                 {"Each user's own volume, or one file server for all.", "none"});
  section.choice("scheduling", pod.scoring, {"spread", "pack"},
                 {"To the emptiest node, or to the fullest.", "spread", "kube-scheduler"});
  section.field("do_not_disrupt", pod.do_not_disrupt, {"Annotated so that no autoscaler evicts it.", "false"});
  section.field("thread_cpu", pod.thread_cpu,
                {"What each thread of a burst of work wants, in groups that give no usage.cpu.",
                 "0",
                 assumed,
                 {.most = 1, .bears_on = "usage.slowdown.mean"}});
  section.collection(
      "sidecars", "Its other containers, by name.", pod.sidecars, [&](Section& entry, SidecarConfig& sidecar) {
        sidecar.container.image = entry.reference("image", names_of(images), {"Its image."});
        if (sidecar.container.image) sidecar.container.startup = images[*sidecar.container.image].startup;
        entry.field("init", sidecar.container.init, {"It runs to its end before the others start.", "false"});
        declare(entry, sidecar.container);
        declare(entry, sidecar.resources);
      });
}

void declare_kind(Section& section, KindConfig& kind) {
  section.field("interactive", kind.interactive,
                {"It is started in a browser and culled when idle; otherwise through an API.", "true"});
  section.field("restarts", kind.restarts, {"It is started again after an interruption.", "true"});
  section.field("restart_delay", kind.restart_delay, {"How long after.", "0s"});
  section.field("manual_restart", kind.manual_restart,
                {"If maintenance interrupts it, it stays down until someone restarts it, this long after the end.",
                 {.bears_on = "availability"}});
}

}  // namespace

void declare(Section& section, PlatformConfig& config, const ClusterConfig& cluster, const ReplicaChoices& choices) {
  const std::vector<PoolConfig>& pools = cluster.pools;
  size_t preset = 0;
  section.choice("preset", preset, Layers::presets("platform"), {"The platform whose description applies.", "custom"});
  section.field("caveat", config.caveat, {"What every result must say of how little is known of it."});
  declare(section, config.services, cluster, choices);
  declare(section, config.spawner, config.services);
  declare(section, config.journey, config.services);
  section.collection("hubs", "Further hubs, by name. Each has its own limits, namespace and single-process services.",
                     config.hubs, [&](Section& entry, HubConfig& hub) {
                       declare(entry, hub, config.spawner);
                       config.services.add_hub(hub.name);
                       const Names names = names_of(config.services.services);
                       if (std::set(names.begin(), names.end()).size() < names.size())
                         entry.reject("", "its services would have the name of another; rename the hub");
                     });
  section.collection(
      "controllers", "The platform's controllers, in the order that a start passes through them.", config.controllers,
      [&](Section& entry, ControllerConfig& controller) { declare(entry, controller, config.services); });
  section.section("pod", "A user's pod. Its requests and limits apply to groups that give none.",
                  [&](Section& pod) { declare_pod(pod, config.pod, choices.pods.images); });
  section.section("culler", "Stops servers that nobody uses.", [&](Section& culler) {
    culler.field(
        "timeout", config.culler.timeout,
        {"Idle time after which a server is stopped.", "never", assumed, {.positive = true, .unlimited = true}});
    culler.field("every", config.culler.every, {"How often it looks.", "10m", assumed, {.least = 1}});
    culler.field("max_age", config.culler.max_age,
                 {"Age at which any server is stopped.", "never", assumed, {.positive = true, .unlimited = true}});
    culler.field("suspends", config.culler.suspends,
                 {"An idle session's memory is written to its home, and it resumes when its user returns.", "false"});
  });
  section.collection("kinds", "What users run, by name. Groups are of the first kind unless they say otherwise.",
                     config.kinds, declare_kind);
  if (config.kinds.empty()) config.kinds.push_back({"session"});
  section.section("verified", "The largest design that has been tested; beyond it, results warn.",
                  [&](Section& verified) {
                    verified.field("by", config.verified.by, {"Who tested it."});
                    verified.field("nodes", config.verified.nodes, {"Nodes that run users' pods."});
                    verified.field("pods_in_namespace", config.verified.pods_in_namespace, {"Pods in one namespace."});
                  });
  section.section("per_user", "Pods that every registered user has, signed in or not.", [&](Section& per_user) {
    per_user.field("pods", config.pods_per_user, {"How many.", "0", assumed, {.most = 20}});
    ContainerResources resources;
    declare(per_user, resources);
    config.per_user_pod.add({}, resources.requests());
    config.per_user_pod.allowed_pools = allowed_pools(
        {.pools = per_user.references("pools", names_of(pools), {"Where they run; any untainted pool if absent."})},
        pools);
  });
}

PodSpec PlatformConfig::notebook_spec(const ContainerResources& resources, std::optional<size_t> image,
                                      const std::vector<ImageConfig>& images) const {
  PodSpec spec{.role = Role::notebook,
               .scoring = pod.scoring,
               .has_controller = spawner.owner == Owner::stateful_set,
               .do_not_disrupt = pod.do_not_disrupt,
               .cpu_limit = resources.cpu_limit,
               .memory_limit = resources.memory_limit};
  Container notebook = pod.notebook;
  notebook.image = image;
  if (image) notebook.startup = images[*image].startup;
  spec.add(notebook, resources.requests());
  const auto limits_of = [](const ContainerResources& own) {
    return Resources::of(own.cpu_limit.value_or(sim::Cores{}), own.memory_limit.value_or(sim::Bytes{}));
  };
  spec.limits = limits_of(resources);
  for (const SidecarConfig& sidecar : pod.sidecars) {
    spec.add(sidecar.container, sidecar.resources.requests());
    if (!sidecar.container.init) spec.limits += limits_of(sidecar.resources);
  }
  spec.requests[Resource::volumes] = pod.home == NotebookPodConfig::Home::volume ? 1 : 0;
  return spec;
}

Platform::Platform(const PlatformConfig& platform_config, int registered_users, ReplicaControllers& controllers,
                   sim::Seed seed)
    : config(platform_config),
      services(config.services, controllers, seed),
      servers(config.spawner.owner, config.controllers, config.hubs.size() + 1, controllers.cluster, services),
      cluster_(controllers.cluster) {
  for (size_t hub = 0; hub <= config.hubs.size(); ++hub) {
    // A spawner that creates pods itself keeps its starts in memory, so they die with the service that it is part of.
    std::vector<size_t> hosts;
    const std::vector<size_t>& own = config.services.by_hub[hub];
    for (size_t service = 0; config.spawner.owner == Owner::spawner && service < own.size(); ++service) {
      if (config.services.serves(service, config.spawner.start)) hosts.push_back(own[service]);
    }
    spawners_.emplace_back(hub == 0 ? config.spawner : config.hubs[hub - 1].spawner, hub, hosts, servers, services,
                           cluster_, seed / "spawner" / hub);
  }
  services.start([this](size_t service, int change) {
    for (Spawner& spawner : spawners_) {
      if (spawner.is_part_of(service)) spawner.count_outage(change);
    }
  });
  per_user_pods_.emplace(config.per_user_pod, config.pods_per_user * registered_users, cluster_, seed / "per user");
  if (config.culler.timeout.is_finite() || config.culler.max_age.is_finite()) {
    sim::spawn(cull(config.culler.every * (seed / "culler").stream().uniform()));
  }
}

double Platform::status_polls() const {
  double sum = 0;
  for (const Spawner& spawner : spawners_) sum += spawner.status_polls();
  return sum;
}

double Platform::failed_starts() const {
  double sum = 0;
  for (const Spawner& spawner : spawners_) sum += spawner.failed_starts();
  return sum;
}

void Platform::count_closure(int change) {
  for (Spawner& spawner : spawners_) spawner.count_outage(change);
  for (size_t i = 0; change > 0 && i < servers.size(); ++i) {
    if (servers[i].state == Server::State::running) servers.report(servers[i], Mishap::interrupted);
    stop(servers[i]);
  }
}

void Platform::count_maintenance(int change) {
  maintenance_ += change;
  maintenance_ended_.notify_all();
}

sim::Task<> Platform::maintenance_over() {
  while (in_maintenance()) co_await maintenance_ended_.wait();
}

sim::Task<> Platform::suspend(Server& server) {
  if (!server.pod_is_ready()) co_return;
  const uint32_t start = server.starts;
  const sim::Bytes size = config.pod.home == NotebookPodConfig::Home::shared ? server.pod->memory_used : sim::Bytes{};
  server.idled = Server::Idled::suspended;
  co_await cluster_.volumes.use_shared_home(server.pod->node->link, size);
  if (server.starts != start || server.state != Server::State::running) co_return;
  server.workspace = size;
  servers.report(server, Mishap::suspended);
  stop(server);
}

sim::Task<> Platform::cull(sim::Duration first_delay) {
  co_await sim::sleep(first_delay);
  while (true) {
    for (size_t i = 0; i < servers.size(); ++i) {
      Server& server = servers[i];
      if (server.state != Server::State::running || !server.cullable || server.idled != Server::Idled::no) continue;
      const bool old = sim::now() - server.running_since >= config.culler.max_age;
      if (!old && sim::now() - server.last_active < config.culler.timeout) continue;
      if (config.culler.suspends && !old) {
        sim::spawn(suspend(server));
        continue;
      }
      server.idled =
          sim::now() - server.last_active < config.culler.timeout ? Server::Idled::too_old : Server::Idled::culled;
      servers.report(server, Mishap::culled);
      stop(server);
    }
    co_await sim::sleep(config.culler.every);
  }
}

}  // namespace models
