#pragma once

// What the templates in configs/deploy are filled in with.
#include "analysis/study/study.hpp"
#include "io/render.hpp"

namespace analysis::deploy {

using kainjow::mustache::data;
using kainjow::mustache::list;
using kainjow::mustache::object;

// A YAML string, whatever the text.
std::string quoted(const std::string& text);
// A name that Kubernetes and every provider accept, and that no other pool has.
std::string name_of_pool(const Study& study, size_t pool);
int time_slices_of(const Study& study, size_t pool);
// The `key` of each taint on a pool's nodes, with the one that AKS puts on spot nodes.
list tolerations_for(const models::ClusterConfig& cluster, size_t pool);
// The name, machine, bounds, labels and taints of a pool.
object pool_values(const Study& study, size_t pool);
// The time of the week at which the run starts, for timed jobs: 09:00 on Monday if it has no clock.
sim::Duration start_of_run(const models::Scenario& scenario);
// For each different time of day and count: `cron` and `count`. Its other values are `common`.
list cron_jobs(const models::Scenario& scenario, const models::Schedule& schedule, const models::PoolConfig& pool,
               int otherwise, const object& common);

}  // namespace analysis::deploy
