#include "models/hosts/slurm_rules.hpp"

namespace models::slurm {
namespace {

struct Reservation {
  sim::Time from;
  sim::Time to;
};

bool may_use(const Job& job, const Host& host, const std::vector<Partition>& partitions) {
  return partitions[job.partition].pools[host.pool] && (job.pools == nullptr || (*job.pools)[host.pool]);
}

// Lower is better. cons_tres takes the node with the fewest idle CPUs that will do, which keeps whole nodes free.
int64_t fit_of(const Host& host) { return host.free[Resource::cpu]; }

void charge(Host& host, const Job& job, sim::Time now) {
  host.free -= job.needs;
  const Host::Running running{job.needs, now + job.time_limit};
  host.running.insert(std::ranges::upper_bound(host.running, running.until, {}, &Host::Running::until), running);
}

// When enough of the host's jobs will have reached their limits. They must be in that order.
sim::Time room_at(const Host& host, const Job& job, sim::Time now) {
  Resources room = host.free;
  if (job.needs.fits_in(room)) return now;
  for (const Host::Running& running : host.running) {
    room += running.holds;
    // A job past its limit is still there until it has been cleaned up.
    if (job.needs.fits_in(room)) return std::max(running.until, now + sim::seconds(1));
  }
  return sim::Time::infinite();
}

// The first time from `start` on at which `length` runs into none of the reservations, which are in order.
sim::Time clear_of(const std::vector<Reservation>& reservations, sim::Time start, sim::Duration length) {
  for (const Reservation& reserved : reservations) {
    if (reserved.to > start && reserved.from <= start + length) start = reserved.to;
  }
  return start;
}

sim::Time rounded_down(sim::Time time, sim::Duration resolution) { return resolution * std::floor(time / resolution); }

}  // namespace

sim::Duration time_limit_in(const Partition& partition, sim::Duration asked) {
  const sim::Duration limit = asked.is_finite() ? asked : partition.default_time.value_or(partition.max_time);
  return sim::minutes(std::ceil(limit / sim::minutes(1)));
}

std::optional<size_t> choose_partition(const std::vector<Partition>& partitions, const std::vector<bool>& pools,
                                       sim::Duration asked) {
  for (size_t index = 0; index < partitions.size(); ++index) {
    const Partition& partition = partitions[index];
    if (asked.is_finite() && asked > partition.max_time) continue;
    for (size_t pool = 0; pool < pools.size(); ++pool) {
      if (pools[pool] && partition.pools[pool]) return index;
    }
  }
  return std::nullopt;
}

std::vector<Start> main_pass(std::span<const Job> queue, std::vector<Host>& hosts,
                             const std::vector<Partition>& partitions, sim::Time now, int depth) {
  std::vector<Start> starts;
  std::vector<bool> blocked(partitions.size());
  std::vector<bool> closed(hosts.size());
  for (size_t index = 0; index < queue.size() && depth > 0; ++index) {
    const Job& job = queue[index];
    if (blocked[job.partition]) continue;
    --depth;
    std::optional<size_t> best;
    for (size_t i = 0; i < hosts.size(); ++i) {
      if (closed[i] || !may_use(job, hosts[i], partitions) || !job.needs.fits_in(hosts[i].free)) continue;
      if (!best || fit_of(hosts[i]) < fit_of(hosts[*best])) best = i;
    }
    if (best) {
      charge(hosts[*best], job, now);
      starts.push_back({index, *best});
      continue;
    }
    blocked[job.partition] = true;
    for (size_t i = 0; i < hosts.size(); ++i) closed[i] = closed[i] || partitions[job.partition].pools[hosts[i].pool];
  }
  return starts;
}

std::vector<Start> backfill_pass(std::span<const Job> queue, std::vector<Host>& hosts,
                                 const std::vector<Partition>& partitions, sim::Time now, const Backfill& backfill) {
  // Reservations matter only to later jobs that have room, so on a full cluster there is nothing to plan.
  const auto has_room = [&](const Job& job) {
    return std::ranges::any_of(
        hosts, [&](const Host& host) { return may_use(job, host, partitions) && job.needs.fits_in(host.free); });
  };
  size_t tested = std::min(queue.size(), static_cast<size_t>(backfill.max_job_test));
  while (tested > 0 && !has_room(queue[tested - 1])) --tested;
  if (tested == 0) return {};

  for (Host& host : hosts) std::ranges::stable_sort(host.running, {}, &Host::Running::until);
  std::vector<Start> starts;
  std::vector<std::vector<Reservation>> reservations(hosts.size());
  for (size_t index = 0; index < tested; ++index) {
    const Job& job = queue[index];
    std::optional<size_t> best;
    sim::Time earliest = sim::Time::infinite();
    for (size_t i = 0; i < hosts.size(); ++i) {
      if (!may_use(job, hosts[i], partitions)) continue;
      const sim::Time start = clear_of(reservations[i], room_at(hosts[i], job, now), job.time_limit);
      if (start > earliest || (best && start == earliest && fit_of(hosts[i]) >= fit_of(hosts[*best]))) continue;
      best = i;
      earliest = start;
    }
    if (earliest > now + backfill.window) continue;
    if (earliest == now) {
      charge(hosts[*best], job, now);
      starts.push_back({index, *best});
      continue;
    }
    const Reservation reserved{rounded_down(earliest, backfill.resolution),
                               rounded_down(earliest + job.time_limit, backfill.resolution)};
    std::vector<Reservation>& own = reservations[*best];
    own.insert(std::ranges::upper_bound(own, reserved.from, {}, &Reservation::from), reserved);
  }
  return starts;
}

}  // namespace models::slurm
