#pragma once

#include "analysis/study/replication.hpp"

namespace test {

// 20 users of one core each come within a minute and stay for ten. A node has 4 cores, so it seats 4 of them.
// Nothing else takes long: a start needs about two seconds, and a boot two minutes.
inline constexpr const char* classroom_yaml = R"(
cluster:
  control_plane: {count: 3, type: m6i.xlarge}
  nodes: {boot_time: 2m}
  pools:
    main: {type: m6i.xlarge, min: 8, max: 8}
users:
  class: {count: 20, arrival: {within: 1m}, requests: {cpu: 1, memory: 1Gi}, session: 10m, patience: 5m}
objectives:
  time_to_ready.p90: "<= 30s"
  users.failed: "<= 0"
)";

inline analysis::Study classroom(const std::vector<std::string>& assignments = {}) {
  models::Layers layers;
  layers.add({"classroom", "", io::parse_yaml(classroom_yaml, "classroom")});
  return analysis::Study::load("classroom", layers.with(assignments));
}

inline const analysis::RunOptions few_runs{.replications = 4, .jobs = 2};

}  // namespace test
