#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/sizing/candidate.hpp"
#include "analysis/study/edit.hpp"
#include "analysis/study/load.hpp"

namespace analysis {
namespace {

const models::Path spawn_limit{"platform", "spawner", "concurrent_limit"};

std::optional<Design> with(Design design, const Overlay& more) {
  if (more.changes.empty()) return std::nullopt;
  design.tuning.add(more);
  return design;
}

// A service that the scenario runs once, as JupyterHub's hub, may be unable to run twice.
bool may_scale(const Space& space, const std::string& name) {
  const auto& services = space.study.scenario.platform.services.services;
  const size_t index = models::index_of(name, names_of(services));
  const std::vector<size_t>& listed = space.study.sizing.services;
  return listed.empty() ? services[index].set.most() > 1 : std::ranges::count(listed, index) > 0;
}

// Over every run of every variant.
double highest(const Candidate& candidate, const std::string& metric) {
  double most = 0;
  for (const Variant& variant : candidate.screened) {
    if (!variant.trial) continue;
    const size_t index = variant.trial->study.metric_index(metric);
    for (const Replication& run : variant.trial->runs) most = std::max(most, run.values[index].value_or(0));
  }
  return most;
}

}  // namespace

std::optional<Design> remedy(const Space& space, const Candidate& candidate) {
  const Study& study = candidate.study();
  const Bottleneck& cause = candidate.too_small->cause;
  Design design = candidate.design;
  if (design.strategy == Strategy::given) return std::nullopt;
  if (cause.kind == Cause::seats) {
    const int most = space.node_types[design.node_type].most;
    if (design.strategy == Strategy::fixed || design.nodes >= most) return std::nullopt;
    design.nodes = std::min(design.nodes + std::max(1, design.nodes / 10), most);
    return design;
  }
  const auto& services = study.scenario.platform.services.services;
  if (cause.kind == Cause::service && may_scale(space, cause.subject) &&
      !std::ranges::find(services, cause.subject, &models::ServiceConfig::name)->single_process)
    return with(design, relieve(study, cause, 2).overlay);
  if (!study.sizing.rate_limits) return std::nullopt;
  for (const Cause kind : {Cause::rate_limit, Cause::controller, Cause::scheduler, Cause::volumes}) {
    if (cause.kind == kind) return with(design, relieve(study, cause, 2).overlay);
  }
  // Slow starts fill the spawn slots whatever slows them, and the refusals then add to the wait.
  const auto users = static_cast<int>(space.sessions);
  Overlay open;
  if (candidate.too_small->metrics.value("users.throttled") > 0 &&
      study.scenario.platform.spawner.concurrent_limit < users)
    open.set(spawn_limit, users);
  return with(design, open);
}

std::optional<Design> remedy_in_other_pools(const Space& space, const Candidate& candidate) {
  const Study& study = candidate.study();
  const Miss& miss = *candidate.too_small;
  ScenarioEdit more(study);
  for (size_t i = 0; i < study.scenario.cluster.pools.size(); ++i) {
    const models::PoolConfig& pool = study.scenario.cluster.pools[i];
    if (i == space.pool || !models::Capacity(study.scenario).holds_users(i)) continue;
    const auto peak = static_cast<int>(std::ceil(miss.metrics.pool(pool.name).value("nodes.peak")));
    if (miss.cause.kind == Cause::seats && peak >= pool.max) more.raise_max(i, 1.5 * pool.max);
    if ((miss.cause.kind == Cause::node_boot || miss.cause.kind == Cause::image_pull) && peak > pool.min)
      more.set_range(i, peak, std::max(peak, pool.max));
  }
  return with(candidate.design, more.overlay);
}

std::optional<Design> with_twice_the_nodes(const Space& space, const Candidate& candidate) {
  Design design = candidate.design;
  const int one_each = static_cast<int>(std::min(space.sessions, 1e6)) + 1;
  const int most = std::min(space.node_types[design.node_type].most, one_each);
  if (candidate.too_small->cause.kind != Cause::seats || design.nodes >= most) return std::nullopt;
  design.nodes = std::min(2 * design.nodes, most);
  return design;
}

std::optional<Design> with_tighter_spawn_limit(const Space& space, const Candidate& candidate) {
  const int own = space.study.scenario.platform.spawner.concurrent_limit;
  const int needed =
      std::max(own, static_cast<int>(std::ceil(1.5 * highest(candidate, "platform.pending_spawns.peak"))));
  Overlay tighter;
  if (needed < candidate.study().scenario.platform.spawner.concurrent_limit) tighter.set(spawn_limit, needed);
  return with(candidate.design, tighter);
}

std::optional<Design> with_fewer_replicas(const Space& space, const Candidate& candidate) {
  constexpr double busiest = 0.5;  // so that two can lose one
  const models::Scenario& scenario = candidate.study().scenario;
  Overlay fewer;
  for (const models::ServiceConfig& service : scenario.platform.services.services) {
    if (service.set.is_outside() || service.set.autoscaler || !may_scale(space, service.name)) continue;
    bool keeps_nodes = false;
    for (size_t i = 0; i < scenario.cluster.pools.size(); ++i) {
      const models::PoolConfig& pool = scenario.cluster.pools[i];
      keeps_nodes |=
          service.set.pod.allowed_pools[i] && highest(candidate, "pools." + pool.name + ".nodes.peak") > pool.min;
    }
    const double cores = service.set.replicas * highest(candidate, "services." + service.name + ".cores.peak");
    const int needed = std::max(2, static_cast<int>(std::ceil(cores / (busiest * service.capacity().value))));
    if (keeps_nodes && needed < service.set.replicas) fewer.set(service.set.path / "replicas", needed);
  }
  return with(candidate.design, fewer);
}

}  // namespace analysis
