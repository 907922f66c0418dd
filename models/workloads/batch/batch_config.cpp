#include "models/workloads/batch/batch_config.hpp"

namespace models {
namespace {

std::string key_of(const std::string& name) { return "batch." + name; }

}  // namespace

void declare(Section& section, BatchConfig& config, const ReplicaChoices& choices) {
  const char* condor = "HTCondor param_info.in";
  config.workers.key = key_of(config.name);
  section.section("workers", "The Deployment of worker pods.",
                  [&](Section& workers) { declare(workers, config.workers, choices); });
  section.field("slots", config.slots,
                {"Jobs that one worker runs at once.", "1", assumed, {.most = 512, .positive = true}});
  section.choice(
      "removal", config.removal, {"default", "idle_first"},
      {"With idle_first, each worker sets its pod-deletion-cost to its busy slots.", "default", "Kubernetes"});
  section.choice("shutdown", config.shutdown, {"graceful", "abrupt"},
                 {"Whether a deleted worker tells the queue and the collector, or just vanishes.", "graceful"});
  section.field("negotiation_interval", config.negotiation_interval,
                {"The time between matchmaking cycles.", "60s", condor, {.least = 1}});
  section.field("cycle_delay", config.cycle_delay,
                {"A submission starts a cycle early, but no sooner than this after the last.", "20s", condor});
  section.field("claim_worklife", config.claim_worklife,
                {"For this long a claimed slot takes the same submitter's next job with no negotiation.",
                 "20m",
                 condor,
                 {.unlimited = true}});
  section.field("job_lease", config.job_lease,
                {"How long the queue waits for a vanished worker before it runs the job again.", "40m", condor});
  section.field("listing_lifetime", config.listing_lifetime,
                {"How long the collector goes on listing a vanished worker's slots.", "15m", condor});
  section.field("timeout", config.timeout,
                {"The run waits this long after the last submission; jobs left then are unfinished.",
                 "7d",
                 assumed,
                 {.positive = true}});
  section.collection("jobs", "Submitters, by name.", config.jobs, [&](Section& entry, JobsConfig& jobs) {
    declare(entry, jobs.submissions, {"batch", config.name, "jobs", jobs.name});
    entry.field("duration", jobs.duration, {"On a node with CPU to spare, unless a trace gives it.", "10m"});
    entry.field("cpu", jobs.cpu, {"CPU that one job uses.", "1"});
    entry.field("memory", jobs.memory, {"Memory that one job uses, as an autoscaler sees it.", "0"});
  });
}

std::vector<Exported> exported_by_batch_pool(const std::string& name) {
  const std::string key = key_of(name);
  return {{key, "cpu", true, true},
          {key, "memory", true},
          {key, "busy_slots", true},
          {key, "slot_busy"},
          {key, "jobs_idle"},
          {key, "jobs_running"},
          {key, "jobs"}};
}

}  // namespace models
