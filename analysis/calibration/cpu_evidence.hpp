#pragma once

#include "analysis/calibration/regression.hpp"
#include "analysis/calibration/stages.hpp"

namespace analysis {

// One recording's control-plane CPU against its causes: measured where it has them by verb, and otherwise simulated.
// The causes are control-plane nodes, nodes, pods, and reads, writes and listed objects a second.
struct Evidence {
  Windows windows;
  std::vector<Row> by_node;  // busy cores in each window
};

// `runs` are of the scenario `tried`, which makes `background` requests a second that cost nothing.
Evidence aligned_evidence(const Calibration& state, const Replay& replay, const std::vector<Replication>& runs,
                          const models::Scenario& tried, double background);

}  // namespace analysis
