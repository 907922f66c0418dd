#include "models/hosts/slurm.hpp"

namespace models {
namespace {

constexpr const char* manual = "slurm.conf(5)";

void declare_partition(Section& section, slurm::Partition& partition, const std::vector<PoolConfig>& pools) {
  const auto own = section.references("pools", names_of(pools), {"Its nodes; all if absent. Partitions may overlap."});
  partition.pools.assign(pools.size(), own.empty());
  for (const size_t pool : own) partition.pools[pool] = true;
  section.field("max_time", partition.max_time,
                {"MaxTime.", "unlimited", manual, {.positive = true, .unlimited = true}});
  section.field("default_time", partition.default_time,
                {"DefaultTime, for groups with no time_limit; max_time if absent.", {.positive = true}});
  section.field("tier", partition.tier, {"PriorityTier: jobs of a higher one go first.", "1", manual, {.most = 65533}});
  if (partition.default_time > partition.max_time) section.reject("default_time", "is above max_time; lower it");
}

// The first beat after now.
sim::Time next_beat(sim::Duration interval, double phase) {
  return interval * (std::floor(sim::now() / interval - phase + 1e-9) + 1 + phase);
}

}  // namespace

void declare(Section& section, SlurmConfig& config, const std::vector<PoolConfig>& pools) {
  section.collection("partitions",
                     "By name; one of all pools if absent. A job goes to the first with its pools and its time_limit.",
                     config.partitions,
                     [&](Section& entry, slurm::Partition& partition) { declare_partition(entry, partition, pools); });
  if (config.partitions.empty()) config.partitions.push_back({"all", std::vector(pools.size(), true)});
  const auto spec = [](const char* help, const char* fallback, bool unlimited = false) {
    return Spec{help, fallback, manual, {.least = 1, .unlimited = unlimited}};
  };
  section.field("default_queue_depth", config.queue_depth,
                spec("Jobs that the pass after a submission or a job's end looks at.", "100"));
  section.field("batch_sched_delay", config.batch_delay,
                {"The least time between passes that submissions cause.", "3s", manual});
  section.field("sched_interval", config.interval, spec("How often the main pass looks at every job.", "60s", true));
  section.field("bf_interval", config.backfill_interval, spec("How often backfill runs, or never.", "30s", true));
  section.field("bf_window", config.backfill.window, spec("How far ahead backfill reserves nodes.", "1d"));
  section.field("bf_resolution", config.backfill.resolution, spec("What it rounds reservations down to.", "60s"));
  section.field("bf_max_job_test", config.backfill.max_job_test, spec("Jobs that it looks at.", "500"));
}

std::optional<slurm::Job> job_of(const PodSpec& spec, const SlurmConfig& config, const ClusterConfig& cluster) {
  const std::vector<slurm::Partition>& partitions = config.partitions;
  const Resources& needs = spec.requests;
  std::vector<bool> pools = spec.allowed_pools;
  for (size_t i = 0; i < pools.size(); ++i) pools[i] = pools[i] && needs.fits_in(cluster.pools[i].room());
  const sim::Duration asked = spec.time_limit.value_or(sim::Duration::infinite());
  const auto partition = slurm::choose_partition(partitions, pools, asked);
  if (!partition) return std::nullopt;
  return slurm::Job{*partition, needs, time_limit_in(partitions[*partition], asked), &spec.allowed_pools};
}

SlurmController::SlurmController(const SlurmConfig& config, Cluster& cluster, sim::Seed seed)
    : cluster_(cluster), config_(config), tick_phase_(seed.stream().uniform()) {
  if (config.interval.is_finite()) sim::spawn(repeat(Pass::full, config.interval, (seed / "main").stream().uniform()));
  if (config.backfill_interval.is_finite())
    sim::spawn(repeat(Pass::backfill, config.backfill_interval, (seed / "backfill").stream().uniform()));
}

void SlurmController::add(const PodRef& pod) {
  const auto job = job_of(*pod->spec, config_, cluster_.config);
  if (!job) {  // it can never start, so it holds nobody else back
    cluster_.report_unschedulable(pod);
    return;
  }
  const auto rank = [&](const Queued& queued) {
    return std::pair(-config_.partitions[queued.job.partition].tier, -queued.pod->spec->priority);
  };
  const Queued queued{pod, *job};
  queue_.insert(std::ranges::upper_bound(queue_, rank(queued), {}, rank), queued);
  submitted_.notify_all();
  if (!submission_pass_.running()) submission_pass_.start(after_submission());
}

void SlurmController::room_appeared() {
  if (!queue_.empty() && !completion_pass_.running()) completion_pass_.start(after_completion());
}

// slurmctld's background loop wakes once a second.
sim::Task<> SlurmController::after_submission() {
  co_await sim::sleep_until(std::max(next_beat(sim::seconds(1), tick_phase_), last_timed_pass_ + config_.batch_delay));
  last_timed_pass_ = sim::now();
  run(Pass::event);
}

sim::Task<> SlurmController::after_completion() {
  run(Pass::event);
  co_return;
}

sim::Task<> SlurmController::repeat(Pass pass, sim::Duration interval, double phase) {
  while (true) {
    while (queue_.empty()) co_await submitted_.wait();
    co_await sim::sleep_until(next_beat(interval, phase));
    run(pass);
  }
}

slurm::Host SlurmController::host_of(const Node& node) const {
  slurm::Host host{node.pool, node.free};
  host.running.reserve(node.pods.size());
  for (const PodRef& pod : node.pods) {
    const auto job = limits_.find(pod->spec);
    if (job == limits_.end()) continue;  // one of the platform's own, which stays
    host.running.push_back({pod->spec->requests, pod->scheduled + job->second});
  }
  return host;
}

void SlurmController::run(Pass pass) {
  const auto prune = [&] { std::erase_if(queue_, [](const Queued& queued) { return !queued.pod->needs_node(); }); };
  prune();
  if (queue_.empty()) return;
  const std::vector<Node*> nodes = cluster_.nodes.ready();
  std::vector<slurm::Host> hosts(nodes.size());
  std::ranges::transform(nodes, hosts.begin(), [&](const Node* node) { return host_of(*node); });
  std::vector<slurm::Job> jobs(queue_.size());
  std::ranges::transform(queue_, jobs.begin(), &Queued::job);
  const std::vector<slurm::Start> starts =
      pass == Pass::backfill ? backfill_pass(jobs, hosts, config_.partitions, sim::now(), config_.backfill)
                             : main_pass(jobs, hosts, config_.partitions, sim::now(),
                                         pass == Pass::full ? INT32_MAX : config_.queue_depth);
  for (const slurm::Start& start : starts) {
    const auto& [pod, job] = queue_[start.job];
    cluster_.start_on(*nodes[start.host], pod);
    limits_[pod->spec] = job.time_limit;
    if (job.time_limit.is_finite()) sim::spawn(enforce_limit(pod, job.time_limit));
  }
  prune();
  for (const Queued& queued : queue_) cluster_.report_unschedulable(queued.pod);
}

sim::Task<> SlurmController::enforce_limit(std::weak_ptr<Pod> pod, sim::Duration limit) {
  co_await sim::sleep(limit);
  if (const PodRef running = pod.lock()) cluster_.delete_pod(running);
}

}  // namespace models
