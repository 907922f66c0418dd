#pragma once

#include "tests/bench/table.hpp"

// Generated inputs of any size. Each is made in a child process, whose memory a later measurement cannot inherit.
namespace bench {

// Pods that arrive independently over 24 hours and stay for exponential times with a mean of 2 hours.
void write_trace(const std::string& path, int pods);
// A folder as the lab records it, of one simulated run of the example with the settings.
void write_recording(const std::string& folder, const std::string& example, const Words& settings);
// What `kubectl get nodes,pods -A -o json` prints for a JupyterHub with ten users on each node.
void write_cluster_dump(const std::string& path, int nodes);

}  // namespace bench
