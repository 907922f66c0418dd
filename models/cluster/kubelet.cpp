#include "models/cluster/kubelet.hpp"

#include "models/cluster/cluster.hpp"
#include "models/cluster/doubts.hpp"

namespace models {

void declare(Section& section, KubeletConfig& config) {
  declare(section, config.client, "50", "100", "kubelet defaults from 1.28");
  section.field("sandbox_time", config.sandbox_time,
                {"Creating the pod's sandbox and network.",
                 "{lognormal: {median: 1s, sigma: 0.3}}",
                 assumed,
                 {.fit = true, .bears_on = "wait.start", .doubt = doubt::container}});
  section.field(
      "container_time", config.container_time,
      {"Creating and starting one container.", "0.2s", assumed, {.bears_on = "wait.start", .doubt = doubt::container}});
  section.field("relist", config.relist,
                {"How often the kubelet notices that containers started.", "1s", "kubelet, PLEG"});
  section.field("single_process_oom_kill", config.single_process_oom_kill,
                {"Only a notebook's kernel is killed for memory, not its whole container.", "false",
                 "singleProcessOOMKill, on cgroup v2"});
  section.field("stop_time", config.stop_time,
                {"From deleting a pod until its place is free.", "1s", assumed, {.most = 3600}});
}

sim::Time first_passing_probe(const Probe& probe, sim::Time ticker_start, sim::Time container_start,
                              sim::Time answering) {
  const sim::Time earliest = std::max(container_start + probe.delay, answering);
  return ticker_start + *probe.period * std::ceil((earliest - ticker_start) / *probe.period);
}

sim::Task<> Kubelet::start(Pod& pod) {
  if (pod.lost) co_return;
  Node& node = *pod.node;
  ApiClient& client = *node.client;
  constexpr Call status{Verb::update};
  sim::spawn(client.insist(status));
  if (pod.spec->requests[Resource::volumes] > 0) {
    pod.enter(PodPhase::attaching);
    co_await cluster_.volumes.prepare(pod);
  }
  pod.enter(PodPhase::starting);
  const sim::Time probes_start = sim::now();
  co_await sim::sleep(config_.sandbox_time.sample(pod.seed / "sandbox"));

  sim::Time probed;
  bool first = true;
  uint64_t index = 0;
  for (const Container& container : pod.spec->containers) {
    const sim::Seed seed = pod.seed / ++index;
    if (container.image && (container.always_pull || !node.images->has(*container.image))) {
      pod.enter(PodPhase::pulling);
      client.record_events(1);
      co_await node.images->pull(*container.image, seed / "pull");
      pod.enter(PodPhase::starting);
    }
    co_await sim::sleep(config_.container_time.sample(seed / "container"));
    client.record_events(3);  // Pulled, Created, Started
    const sim::Duration startup = container.startup.sample(seed / "startup") * slowdown(pod, {1});
    if (container.init) {
      co_await sim::sleep(startup + config_.relist * (seed / "relist").stream().uniform());
      continue;
    }
    if (std::exchange(first, false)) pod.started = sim::now();
    pod.answering = std::max(pod.answering, sim::now() + startup);
    if (container.readiness.period) {
      probed =
          std::max(probed, first_passing_probe(container.readiness, probes_start, sim::now(), sim::now() + startup));
    }
  }
  pod.enter(PodPhase::running);
  co_await sim::sleep(config_.relist * (pod.seed / "relist").stream().uniform());
  if (probed > sim::now()) {
    sim::spawn(client.insist(status));
    co_await sim::sleep_until(probed);
  }
  co_await client.insist(status);
  pod.ready = sim::now();
  pod.enter(PodPhase::ready);
}

sim::Task<> Kubelet::stop(PodRef pod, ApiClient& client) {
  co_await sim::sleep(config_.stop_time);
  cluster_.release(*pod);
  co_await client.insist(Call{Verb::remove});
}

void Kubelet::use(Pod& pod, sim::Cores cpu, sim::Bytes memory) {
  Node& node = *pod.node;
  cpu = std::min(cpu, pod.spec->cpu_limit.value_or(cpu));
  node.cpu_wanted += cpu - std::exchange(pod.cpu_wanted, cpu);
  node.memory_used += memory - std::exchange(pod.memory_used, memory);
  if (pod.spec->memory_limit && memory > *pod.spec->memory_limit) kill_largest_process(pod);
  // The kernel's score grows with use and falls with the request.
  const auto excess = [](const PodRef& other) {
    return other->memory_used.value > 0 ? (other->memory_used - other->spec->requests.memory()).value
                                        : std::numeric_limits<double>::lowest();
  };
  while (node.memory_used > cluster_.config.pools[node.pool].room().memory()) {
    kill_largest_process(**std::ranges::max_element(node.pods, {}, excess));
  }
}

// On plain servers only the notebook's kernel dies. In a container, its server goes with it.
void Kubelet::kill_largest_process(Pod& pod) {
  pod.node->memory_used -= std::exchange(pod.memory_used, {});
  if (pod.watcher != nullptr) pod.watcher->on_out_of_memory();
  if (config_.single_process_oom_kill || !cluster_.config.placer.kubernetes || pod.spec->role != Role::notebook ||
      !pod.is_ready())
    return;
  pod.enter(PodPhase::running);
  pod.startup.start(restart_container(pod));
}

// The first restart has no back-off.
sim::Task<> Kubelet::restart_container(Pod& pod) {
  const auto notebook = std::ranges::find(pod.spec->containers, false, &Container::init);
  const sim::Seed seed = pod.seed / "restart";
  co_await sim::sleep(config_.relist + config_.container_time.sample(seed / "container") +
                      notebook->startup.sample(seed / "startup"));
  pod.enter(PodPhase::ready);
}

double Kubelet::slowdown(const Pod& pod, sim::Cores cpu) const {
  const Node& node = *pod.node;
  const sim::Cores allowed = std::min(cpu, pod.spec->cpu_limit.value_or(cpu));
  if (allowed.value <= 0) return 1;
  const double crowding =
      (node.cpu_wanted - pod.cpu_wanted + allowed) / cluster_.config.pools[node.pool].allocatable.cpu();
  const sim::Cores got = std::max(allowed / std::max(crowding, 1.0), std::min(allowed, pod.spec->requests.cpu()));
  return allowed / got;
}

sim::Task<> Kubelet::compute(const Pod& pod, const sim::Cores& wanted, sim::Duration length) const {
  // Looking at the node afresh for each slice follows its load without waking every pod at every change.
  constexpr int slices = 32;
  for (int slice = 0; slice < slices; ++slice) {
    const double throttling = pod.spec->cpu_limit ? std::max(1.0, wanted / *pod.spec->cpu_limit) : 1;
    co_await sim::sleep(length / slices * throttling * slowdown(pod, wanted));
  }
}

}  // namespace models
