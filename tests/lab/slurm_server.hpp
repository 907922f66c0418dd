#pragma once

#include <list>
#include <optional>

#include "tests/lab/server.hpp"

namespace test {

// A cluster of nodes called `node`, `node2` and so on: Debian's munged, slurmctld and slurmd, found on PATH, on
// 127.0.0.1. Jobs run as the user of the tests, with no cgroup, so the node's size binds only the scheduler.
class Slurm {
 public:
  struct Config {
    int cpus = 2;  // whatever the host has
    int memory_mib = 4096;
    // What follows `PartitionName=`; one that names no nodes has them all.
    std::vector<std::string> partitions{"main Default=YES"};
    // More lines for slurm.conf. One that sets the same key as a line of ours replaces it.
    std::vector<std::string> settings;
    int nodes = 1;
  };

  // Returns once the nodes are idle.
  explicit Slurm(const Config& config);
  // Cancels what is still running.
  ~Slurm();
  Slurm(const Slurm&) = delete;
  Slurm& operator=(const Slurm&) = delete;

  // Runs sbatch, squeue, scontrol or any other program with this as its cluster, in `folder` if one is given.
  Finished run(const std::vector<std::string>& words, const std::string& folder = "") const;
  // Runs sbatch with these arguments and returns the job's id. Throws if it is refused.
  std::string submit(std::vector<std::string> arguments, const std::string& folder = "") const;
  // False if jobs are still pending or running when the time is up.
  bool wait_for_empty_queue(std::chrono::seconds limit = std::chrono::seconds(120)) const;

  std::vector<std::string> addresses() const;
  std::string logs() const;

 private:
  std::vector<std::string> in_cluster(const std::vector<std::string>& words, const std::string& folder = "") const;

  Scratch scratch_;
  std::optional<Server> munged_;
  std::optional<Server> controller_;
  std::list<Server> nodes_;
};

}  // namespace test
