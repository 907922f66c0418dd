// What a request costs each of the platform's services.
#include <fmt/core.h>

#include "analysis/calibration/stages.hpp"

namespace analysis {

void fit_service_cpu(Calibration& state, const Runs& runs, const models::Scenario& tried) {
  for (const models::ServiceConfig& service : tried.platform.services.services) {
    double recorded = 0;
    double simulated = 0;
    size_t recordings = 0;
    for (size_t i = 0; i < runs.size(); ++i) {
      const Replay& replay = state.replays[i];
      const auto workload = replay.recording.workload_cores.find(service.recorded_as);
      if (runs[i].empty() || workload == replay.recording.workload_cores.end()) continue;
      ++recordings;
      const Signal cores = simulated_signal(runs[i], fmt::format("services.{}.cores", service.name), replay.origin);
      const Signal running = simulated_signal(runs[i], "users.running", replay.origin);
      const Signal starting = simulated_signal(runs[i], "users.waiting", replay.origin);
      const sim::Duration smoothing = workload->second.smoothing;
      for_each_window(workload->second, sim::seconds(30), [&](sim::Time from, sim::Time to, double mean) {
        const auto each = smoothed_mean(cores, smoothing, from, to);
        if (!each) return;
        const auto mean_of_series = [&](const Signal& signal) { return *smoothed_mean(signal, smoothing, from, to); };
        const double steady = service.idle_cpu.value * service.set.replicas +
                              service.per_server.value * mean_of_series(running) +
                              service.per_spawn.value * mean_of_series(starting);
        recorded += mean - steady;
        simulated += *each * service.set.replicas - steady;
      });
    }
    if (recorded <= 0 || simulated <= 0) continue;
    const double cost = service.request_cpu.value * recorded / simulated;
    put_cost(state,
             {{"platform", "services", service.name, "request_cpu"},
              models::Unit::seconds,
              sim::Shape::constant(cost),
              "its recorded CPU over its simulated requests"},
             Row(200, cost), service.event_loop ? hub_run_deviation : usual_run_deviation, recordings);
  }
}

}  // namespace analysis
