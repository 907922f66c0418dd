#pragma once

#include "analysis/run/result.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/paths.hpp"

namespace test {

using Settings = std::vector<std::string>;

// An example's name, or YAML text.
analysis::Study study(const std::string& scenario, const Settings& settings = {});
// A file in tests/cases.
inline analysis::Study case_study(const std::string& name, const Settings& settings = {}) {
  return analysis::Study::load(name, models::Layers::open(case_path(name)).with(settings));
}
analysis::Result run(const std::string& scenario, const Settings& settings = {}, int replications = 1);

// The same, and then on to the month's bill.
analysis::Result bill(const std::string& scenario, const Settings& settings = {});

// Ten users of one core, a second apart, on one 16-core node, with no platform and with pods that start at once.
inline const std::string bare = R"(
cluster:
  kubelet: {sandbox_time: 0s, container_time: 0s, relist: 0s, stop_time: 0s}
  nodes: {reserved: {eviction: 0}, boot_time: 100s}
  pools:
    main: {cpu: 16, memory: 64Gi, price: 1, min: 1, max: 1, owned: false}
users:
  all: {count: 10, arrival: {every: 1s}, requests: {cpu: 1, memory: 1Gi}, session: 1h}
)";

// Of a series in the first replication, over (from, to] seconds.
double mean_between(const analysis::Result& result, const std::string& series, double from, double to);
double time_to_ready(const models::Visit& visit);
double waited(const models::Visit& visit, models::Wait wait);

}  // namespace test
