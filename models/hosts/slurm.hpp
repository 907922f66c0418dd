#pragma once

#include <map>

#include "models/cluster/cluster.hpp"
#include "models/hosts/slurm_rules.hpp"

namespace models {

struct SlurmConfig {
  std::vector<slurm::Partition> partitions;  // at least one
  int queue_depth = 0;
  sim::Duration batch_delay;
  sim::Duration interval;
  sim::Duration backfill_interval;
  slurm::Backfill backfill;
};
void declare(Section& section, SlurmConfig& config, const std::vector<PoolConfig>& pools);

// A pod of this kind as a job. Nothing if it could never start: no partition allows its time and has a node that big.
std::optional<slurm::Job> job_of(const PodSpec& spec, const SlurmConfig& config, const ClusterConfig& cluster);

// slurmctld: when its passes run. What they decide is in slurm_rules.hpp.
class SlurmController : public Placer {
 public:
  SlurmController(const SlurmConfig& config, Cluster& cluster, sim::Seed seed);

  void add(const PodRef& pod) override;
  void room_appeared() override;

 private:
  enum class Pass { event, full, backfill };
  struct Queued {
    PodRef pod;
    slurm::Job job;
  };

  sim::Task<> after_submission();
  sim::Task<> after_completion();
  sim::Task<> repeat(Pass pass, sim::Duration interval, double phase);
  void run(Pass pass);
  slurm::Host host_of(const Node& node) const;
  sim::Task<> enforce_limit(std::weak_ptr<Pod> pod, sim::Duration limit);

  Cluster& cluster_;
  const SlurmConfig& config_;
  double tick_phase_;
  std::vector<Queued> queue_;                       // by the partition's tier, then priority, then age
  std::map<const PodSpec*, sim::Duration> limits_;  // of each kind of pod that has run as a job
  sim::Time last_timed_pass_ = sim::days(-1);
  sim::Condition submitted_;
  sim::Process submission_pass_;
  sim::Process completion_pass_;
};

}  // namespace models
