#pragma once

#include "analysis/study/study.hpp"
#include "models/world/capacity.hpp"

// The machines that `size` chooses among.
namespace analysis {

// Dollars an hour. A machine with no price counts by its CPUs: good for ranking designs, never for showing.
double ranking_price(const models::Machine& machine);

// Throws io::InputError if notebooks may run in none.
size_t pool_to_size(const Study& study);

// Smallest first.
std::vector<models::Machine> control_plane_choices(const Study& study);

struct NodeType {
  models::Machine machine;
  models::Capacity::Demand demand;
  int most = 0;  // nodes that the quota and sizing.max_nodes allow
  double per_user = demand.nodes_per_session();

  double price_per_user() const { return ranking_price(machine) * per_user; }
};
// All that are allowed and hold the pool's notebooks; the pool's own if none does.
std::vector<NodeType> node_choices(const Study& study, size_t pool);
// Those worth simulating, cheapest first, as indices. All of them, if the scenario lists them.
std::vector<size_t> shortlist(const Study& study, size_t pool, const std::vector<NodeType>& types, double peak_users);

}  // namespace analysis
