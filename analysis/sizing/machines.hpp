#pragma once

// The machines that `size` chooses among.
#include "analysis/study/study.hpp"
#include "models/world/capacity.hpp"

namespace analysis {

// Dollars an hour. A machine with no price counts by its CPUs and GPUs: good for ranking designs, never for showing.
double ranking_price(const models::Machine& machine);

// The pool that most users can run in, or the one that `sizing.pool` names. Throws io::InputError if there is none.
size_t pool_to_size(const Study& study);

// From the least that the vendor advises for so many workers; nothing if it publishes no table.
std::optional<models::Machine> advised_machine(const Study& study, const char* role, int workers);
// Smallest first. Only its own, if the provider chooses it.
std::vector<models::Machine> control_plane_choices(const Study& study, int workers);
// The nodes that must always be there, for the cluster's own pods.
int fewest_workers(const Study& study);
// The smallest that is no less than advised.
models::Machine infra_machine(const Study& study, int workers);

struct NodeType {
  models::Machine machine;
  double nodes_for_all = 0;  // if every session and workload that may run in the pool ran at once
  double per_session = 0;    // for each of the pool's own sessions
  double need = 0;           // nodes that the pool's pods fill at their peak
  int most = 0;              // that the quota and the other bounds allow
  int most_alone = 0;        // the same, while the other pools are at their smallest
};

// All that are allowed and hold the pool's pods; the pool's own if none does.
std::vector<NodeType> node_choices(const Study& study, size_t pool, bool is_main);

}  // namespace analysis
