#pragma once

#include "models/autoscaling/standing_pods.hpp"
#include "models/platform/journey.hpp"

namespace models {

struct SidecarConfig {
  std::string name;
  Container container;
  ContainerResources resources;
};

// What the platform wraps around a user's container.
struct NotebookPodConfig {
  enum class Home { none, volume, shared };

  Container notebook;
  ContainerResources default_resources;
  std::vector<SidecarConfig> sidecars;
  Home home{};
  Scoring scoring{};
  bool do_not_disrupt = false;
  sim::Cores thread_cpu;
};

struct CullerConfig {
  sim::Duration timeout;
  sim::Duration every;
  sim::Duration max_age;
  bool suspends = false;
};

// One of the things that users run: sessions, jobs, applications.
struct KindConfig {
  std::string name;
  bool interactive = true;
  bool restarts = true;
  sim::RandomDuration restart_delay;
  std::optional<sim::Duration> manual_restart;
};

// The largest design that its vendor says it has tested.
struct VerifiedConfig {
  std::string by;
  std::optional<int> nodes;
  std::optional<int> pods_in_namespace;
};

struct PlatformConfig {
  ServicesConfig services;
  std::vector<ControllerConfig> controllers;
  SpawnerConfig spawner;
  std::vector<HubConfig> hubs;  // besides its own
  JourneyConfig journey;
  NotebookPodConfig pod;
  CullerConfig culler;
  std::vector<KindConfig> kinds;
  VerifiedConfig verified;
  std::string caveat;
  int pods_per_user = 0;
  PodSpec per_user_pod;

  // Still without its placement.
  PodSpec notebook_spec(const ContainerResources& resources, std::optional<size_t> image,
                        const std::vector<ImageConfig>& images) const;
};
void declare(Section& section, PlatformConfig& config, const ClusterConfig& cluster, const ReplicaChoices& choices);

// A notebook platform. Which one is all in its configuration.
class Platform {
 public:
  Platform(const PlatformConfig& platform_config, int registered_users, ReplicaControllers& controllers,
           sim::Seed seed);

  Journey journey_of(Server& server, bool in_browser) {
    return {config.journey, spawners_[server.hub], services, server, in_browser};
  }
  void stop(Server& server) { spawners_[server.hub].stop(server); }
  double status_polls() const;
  double failed_starts() const;

  // Each of these begins with a change of 1, and ends with -1.
  // Stops every server, and takes no start.
  void count_closure(int change);
  void count_maintenance(int change);

  bool in_maintenance() const { return maintenance_ > 0; }
  sim::Task<> maintenance_over();

  const PlatformConfig& config;
  Services services;
  Servers servers;

 private:
  sim::Task<> cull(sim::Duration first_delay);
  sim::Task<> suspend(Server& server);

  Cluster& cluster_;
  std::deque<Spawner> spawners_;  // by hub
  int maintenance_ = 0;
  sim::Condition maintenance_ended_;
  std::optional<StandingPods> per_user_pods_;
};

}  // namespace models
