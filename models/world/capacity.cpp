#include "models/world/capacity.hpp"

namespace models {
namespace {

struct WorkloadPods {
  Resources each;
  int count;
};

// For each workload that may run in the pool, the sets of pods that it can have at one time: every replica up to the
// maximum, or every run in the same step.
std::vector<std::vector<WorkloadPods>> workload_pods(const WorkloadsConfig& workloads, size_t pool) {
  std::vector<std::vector<WorkloadPods>> all;
  for (const ReplicaConfig* set : workloads.replica_sets()) {
    if (set->pod.allowed_pools[pool]) all.push_back({{set->pod.requests, set->most()}});
  }
  for (const PipelineConfig& pipeline : workloads.pipelines) {
    std::vector<WorkloadPods> steps;
    for (const PipelineStep& step : pipeline.steps) {
      if (!step.pod.allowed_pools[pool]) continue;
      const Resources& asked = step.pod.requests;
      steps.push_back(
          {Resources::of(std::max(asked.cpu(), std::min(step.work.cpu, sim::Cores{1})),
                         std::max(asked.memory(), step.work.memory.mean()), static_cast<int>(asked[Resource::gpus]), 1),
           pipeline.submissions.count});
    }
    if (!steps.empty()) all.push_back(std::move(steps));
  }
  return all;
}

}  // namespace

double Capacity::Demand::nodes_per_session(const Resources& left) const {
  double nodes = 0;
  for (const auto& [footprint, share] : notebooks) {
    const auto seats = static_cast<double>(seats_in(left, footprint).count);
    // Only where nothing is set aside can one session use more than a node has.
    nodes +=
        seats > 0 ? share / seats : share * (footprint.fits_in(room) ? INFINITY : footprint.largest_share_of(room));
  }
  return nodes;
}

int Capacity::Demand::nodes_for(double sessions) const {
  constexpr double most = 1e6;
  const auto whole = [&](double nodes) { return static_cast<int>(std::clamp(std::ceil(nodes - 1e-9), 1.0, most)); };
  int nodes = whole(sessions * nodes_per_session() + standing +
                    static_cast<double>(per_user_pods) * per_user_pod.largest_share_of(room));
  // Each user's own pods are there first and are spread evenly, so every node loses its part of them.
  for (; per_user_pods > 0 && sessions > 0 &&
         nodes < std::min(most, sessions + standing + static_cast<double>(per_user_pods));
       ++nodes) {
    Resources left = room;
    for (const Resource resource : all_resources)
      left[resource] -= per_user_pod[resource] * ((per_user_pods + nodes - 1) / nodes);
    if (whole(sessions * nodes_per_session(left) + standing) <= nodes) break;
  }
  return nodes;
}

Capacity::Capacity(const Scenario& scenario) : scenario_(scenario) {
  for (const GroupConfig& group : scenario.groups) {
    sessions_ += 1.0 * group.count * group.sessions;
    double weights = 0;
    for (const ProfileConfig& profile : group.profiles) weights += profile.weight;
    const Resources used = scenario.cluster.placer.reserves
                               ? Resources{}
                               : Resources::of(group.usage.mean_cpu(), group.usage.memory.mean());
    for (const ProfileConfig& profile : group.profiles)
      notebooks_.push_back({&group, &profile, profile.weight / weights, profile.spec.requests + used});
  }
}

double Capacity::share_of_all(const Notebook& notebook) const {
  return notebook.share * notebook.group->count * notebook.group->sessions / std::max(sessions_, 1.0);
}

bool Capacity::holds_users(size_t pool) const {
  return std::ranges::any_of(
      notebooks_, [&](const Notebook& notebook) { return scenario_.cluster.holds(pool, notebook.profile->spec); });
}

std::optional<size_t> Capacity::home_of(const PodSpec& spec) const {
  for (size_t pool = 0; pool < scenario_.cluster.pools.size(); ++pool) {
    if (scenario_.cluster.pools[pool].most > 0 && scenario_.cluster.holds(pool, spec)) return pool;
  }
  return std::nullopt;
}

std::optional<Seats> Capacity::seats(size_t pool) const {
  std::optional<Seats> fewest;
  for (const Notebook& notebook : notebooks_) {
    if (!scenario_.cluster.placer.reserves || !notebook.profile->spec.allowed_pools[pool]) continue;
    const Seats own = seats_in(scenario_.cluster.pools[pool].room(), notebook.footprint);
    // A profile that does not fit here at all says nothing about those that do.
    if (!fewest || fewest->count == 0 || (own.count > 0 && own.count < fewest->count)) fewest = own;
  }
  return fewest;
}

std::vector<Capacity::Notebook> Capacity::notebooks_for(size_t pool) const {
  std::vector<Notebook> chosen;
  std::ranges::copy_if(notebooks_, std::back_inserter(chosen), [&](const Notebook& notebook) {
    const PodSpec& spec = notebook.profile->spec;
    return notebook.group->count > 0 &&
           (scenario_.cluster.holds(pool, spec) || (spec.allowed_pools[pool] && !home_of(spec)));
  });
  return chosen;
}

std::optional<Capacity::Demand> Capacity::demand(size_t pool, const Resources& room) const {
  const PlatformConfig& platform = scenario_.platform;
  Demand demand{room, {}, platform.per_user_pod.requests};
  if (platform.per_user_pod.allowed_pools[pool])
    demand.per_user_pods = int64_t{platform.pods_per_user} * scenario_.registered_users();
  for (const Notebook& notebook : notebooks_for(pool)) {
    if (!notebook.profile->spec.requests.fits_in(room)) return std::nullopt;
    demand.notebooks.emplace_back(notebook.footprint, share_of_all(notebook));
  }
  for (const ServiceConfig& service : platform.services.services) {
    const ReplicaConfig& set = service.set;
    if (!set.is_outside() && set.pod.allowed_pools[pool])
      demand.standing += set.most() * set.pod.requests.largest_share_of(room);
  }
  for (const std::vector<WorkloadPods>& choices : workload_pods(scenario_.workloads, pool)) {
    double most = 0;
    for (const WorkloadPods& pods : choices) {
      if (!pods.each.fits_in(room)) return std::nullopt;
      most = std::max(most, pods.count * pods.each.largest_share_of(room));
    }
    demand.standing += most;
  }
  return demand;
}

size_t Capacity::workloads_in(size_t pool) const { return workload_pods(scenario_.workloads, pool).size(); }

}  // namespace models
