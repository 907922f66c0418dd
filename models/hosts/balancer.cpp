#include "models/hosts/balancer.hpp"

namespace models {
namespace {

// A session that is starting keeps one core busy.
double runnable_on(const Node& node) {
  const auto starting = std::ranges::count_if(
      node.pods, [](const PodRef& pod) { return pod->phase < PodPhase::ready || sim::now() < pod->answering; });
  return node.cpu_wanted.value + static_cast<double>(starting);
}

}  // namespace

void declare(Section& section, BalancerConfig& config) {
  const char* guide = "Posit Workbench's admin guide, balancing methods";
  section.choice("method", config.method, {"none", "sessions", "system-load", "user-hash"},
                 {"To the fewest sessions, the lowest load average for a core, or a server fixed by the user's name; "
                  "none for a single server.",
                  "system-load", guide});
  section.field("load_window", config.load_window, {"The span of that load average.", "5m", guide, {.least = 1}});
}

Balancer::Balancer(const BalancerConfig& config, Cluster& cluster, sim::Seed seed)
    : cluster_(cluster), config_(config), names_(seed.stream().below(UINT32_MAX)) {
  if (config.method == Balancing::system_load) sim::spawn(watch_load());
}

void Balancer::add(const PodRef& pod) {
  std::vector<Node*> nodes;
  std::ranges::copy_if(cluster_.nodes.ready(), std::back_inserter(nodes), [&](const Node* node) {
    return pod->spec->allowed_pools[node->pool] && pod->spec->requests.fits_in(node->free);
  });
  if (nodes.empty()) {
    cluster_.report_unschedulable(pod);
    return;
  }
  // A server that comes back takes its old place, and so its old users.
  std::ranges::sort(nodes, {}, [](const Node* node) { return std::pair(node->pool, node->serial); });
  std::vector<ServerLoad> servers;
  servers.reserve(nodes.size());
  for (const Node* node : nodes)
    servers.push_back({node->pods.size(), loads_[node].value, cluster_.config.pools[node->pool].machine.cpu.value});
  cluster_.start_on(*nodes[balance(config_.method, servers, pod->user ^ names_)], pod);
}

void Balancer::room_appeared() {
  for (const PodRef& pod : cluster_.unschedulable()) {
    if (&cluster_.placer_of(*pod->spec) == this) add(pod);
  }
}

sim::Task<> Balancer::watch_load() {
  while (true) {
    co_await sim::sleep(LoadAverage::beat);
    for (auto& [node, load] : loads_) {
      if (node->exists() && !node->dead) {
        load.sample(runnable_on(*node), config_.load_window);
      } else if (node->state != Node::State::ready) {  // until its loss is noticed, its last figure stands
        load = {};
      }
    }
  }
}

}  // namespace models
