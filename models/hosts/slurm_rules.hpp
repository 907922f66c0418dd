#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kubernetes/resources.hpp"

// What slurmctld decides, for jobs of one node each under select/cons_tres, as functions of plain values.
namespace models::slurm {

struct Partition {
  std::string name;
  std::vector<bool> pools;  // those whose nodes it has
  sim::Duration max_time = sim::Duration::infinite();
  std::optional<sim::Duration> default_time;
  int tier = 1;
};

struct Job {
  size_t partition = 0;
  Resources needs;
  sim::Duration time_limit = sim::Duration::infinite();
  const std::vector<bool>* pools = nullptr;  // its constraint; any node of the partition without one
};

struct Host {
  struct Running {
    Resources holds;
    sim::Time until;  // the end of its time limit, which is all that Slurm knows of when it will end
  };

  size_t pool = 0;
  Resources free;
  std::vector<Running> running;
};

// Indices into the queue and the hosts.
struct Start {
  size_t job;
  size_t host;

  bool operator==(const Start&) const = default;
};

struct Backfill {
  sim::Duration window;
  sim::Duration resolution;
  int max_job_test = 0;
};

// The limit that a job runs under: the one asked for, or the partition's default, or its maximum. Whole minutes.
sim::Duration time_limit_in(const Partition& partition, sim::Duration asked);
// The first partition that has one of these pools and allows the time asked for; an infinite time asks for none.
std::optional<size_t> choose_partition(const std::vector<Partition>& partitions, const std::vector<bool>& pools,
                                       sim::Duration asked);

// Both passes take the queue in order of priority, and charge the jobs that they start to the hosts.

// Looks at up to `depth` jobs. The first that cannot start closes its partition's nodes to all that follow.
std::vector<Start> main_pass(std::span<const Job> queue, std::vector<Host>& hosts,
                             const std::vector<Partition>& partitions, sim::Time now, int depth);
// Reserves a whole node for each job that cannot start, from when time limits say that it can, and starts any job
// whose own limit ends before a reservation of its node begins.
std::vector<Start> backfill_pass(std::span<const Job> queue, std::vector<Host>& hosts,
                                 const std::vector<Partition>& partitions, sim::Time now, const Backfill& backfill);

}  // namespace models::slurm
