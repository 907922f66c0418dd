#include "tests/support/synthetic.hpp"

#include "analysis/calibration/stages.hpp"

namespace test {

analysis::Recording record(const analysis::Study& study, int seed, double run_factor) {
  constexpr sim::Time origin{1.7e9};
  const auto runs = replicate(study, {.seed = seed, .replications = 1});
  analysis::Recording recording{.name = "synthetic", .fingerprint = std::to_string(seed)};
  const auto& steps = study.scenario.platform.journey.steps;
  for (const models::Visit& visit : runs.front().visits) {
    analysis::RecordedUser user{origin + visit.arrived};
    for (size_t i = 0; i < visit.steps.size(); ++i) {
      for (const std::string& name : steps[i].recorded_as) {
        user.steps.push_back(
            {name, std::nullopt, visit.steps[i].total / static_cast<double>(steps[i].recorded_as.size())});
      }
    }
    const sim::Time created = origin + visit.ended - visit.spawn_wait;
    const sim::Duration unbound = visit.waits[static_cast<size_t>(models::Wait::node)];
    recording.pods.push_back({created, created + unbound, std::nullopt, created + visit.pod_start});
    recording.users.push_back(std::move(user));
  }
  const auto signal = [&](const char* series) { return simulated_signal(runs, series, origin); };
  recording.control_plane.push_back({std::nullopt, signal("control_plane.busy_cores")});
  sim::Stream noise = (sim::Seed(seed) / "noise").stream();
  for (auto& span : recording.control_plane.front().busy_cores.spans)
    span.mean *= run_factor * (1 + 0.05 * sim::normal_quantile(noise.uniform()));
  recording.api_requests = signal("api.requests_per_second");
  recording.api_gets = signal("api.reads_per_second");
  recording.api_writes = signal("api.writes_per_second");
  recording.listed_objects = signal("api.listed_objects_per_second");
  return recording;
}

}  // namespace test
