#include "models/cluster/volumes.hpp"

#include "models/cluster/doubts.hpp"
#include "models/cluster/node.hpp"

namespace models {

void declare(Section& section, VolumeConfig& config, const Names& zones) {
  const char* sidecars = "kubernetes-csi external-provisioner and external-attacher";
  section.field("provisioners", config.provisioners, {"Volumes created at once.", "100", sidecars, {.positive = true}});
  section.field("attachers", config.attachers,
                {"Volumes attached at once, in the whole cluster.", "10", sidecars, {.positive = true}});
  declare(section, config.client, "5", "10", sidecars, "wait.volume");
  section.field("attaches_per_node", config.attaches_per_node,
                {"Volumes attached to one node at once; 1 for a driver that takes them in turn, such as Cinder's.",
                 "unlimited",
                 assumed,
                 {.positive = true, .unlimited = true}});
  section.field("size", config.size,
                {"Of each user's own volume.", "10Gi", "zero-to-jupyterhub values.yaml", {.positive = true}});
  section.field("shared_size", config.shared_size,
                {"Of the storage for shared homes; an assumed 2Gi for each user if absent.", {.most = 1e16}});
  section.field("spans_zones", config.spans_zones,
                {"A volume can be used from any zone, as with Ceph. If absent, only where all pools are owned."});
  config.zones = section.references(
      "zones", zones,
      {"The zones that returning users' disks are in, evenly. If absent, they are where their pools' nodes can be."});
  section.field("provision_time", config.provision_time,
                {"Creating a volume.",
                 "{lognormal: {median: 4s, sigma: 0.3}}",
                 assumed,
                 {.bears_on = "wait.volume", .doubt = doubt::volume}});
  section.field(
      "attach_time", config.attach_time,
      {"Attaching one, which holds an attacher.", "2s", assumed, {.bears_on = "wait.volume", .doubt = doubt::volume}});
  section.field("mount_time", config.mount_time,
                {"From attached until the kubelet has mounted it.",
                 "{uniform: [2s, 8s]}",
                 assumed,
                 {.fit = true, .bears_on = "wait.volume", .doubt = doubt::volume}});
  section.field("force_detach", config.force_detach,
                {"How long a volume stays attached to a dead node once its pod is deleted.", "6m",
                 "kube-controller-manager, attach_detach_controller.go"});
  section.field("shared_throughput", config.shared_throughput,
                {"What the file server behind shared homes gives all users together.",
                 "125MB/s",
                 "the default of an EBS gp3 disk",
                 {.least = 1e3, .bears_on = "wait.start", .doubt = doubt::shared_storage}});
}

Volumes::Volumes(const VolumeConfig& config, ControlPlane& control_plane, sim::Network& network)
    : config_(config),
      network_(network),
      file_server_(network.add_endpoint({network.add_link(config.shared_throughput)})),
      archive_(network.add_endpoint({})),
      provisioner_(control_plane, Level::workload_high, config.client),
      attacher_(control_plane, Level::workload_high, config.client),
      provisioners_(config.provisioners),
      attachers_(config.attachers) {}

sim::Task<> Volumes::prepare(const Pod& pod) {
  if (pod.volume != nullptr) co_await sim::sleep_until(pod.volume->detached);
  if (pod.new_volume) {
    sim::Semaphore::Ticket worker(provisioners_);
    co_await worker;
    co_await sim::sleep(config_.provision_time.sample(pod.seed / "provision"));
    co_await provisioner_.insist(Call{Verb::create});
  }
  {
    sim::Semaphore::Ticket worker(attachers_);
    co_await worker;
    const std::shared_ptr<sim::Semaphore> attaches = pod.node->attaches;  // outlives the node
    sim::Semaphore::Ticket turn(*attaches);
    co_await turn;
    co_await attacher_.insist(Call{Verb::update});  // the VolumeAttachment's finalizer
    co_await sim::sleep(config_.attach_time.sample(pod.seed / "attach"));
    co_await attacher_.insist(Call{Verb::update});  // its status
  }
  co_await sim::sleep(config_.mount_time.sample(pod.seed / "mount"));
}

}  // namespace models
