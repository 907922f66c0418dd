#include "analysis/advice/uptime.hpp"

#include <fmt/core.h>

namespace analysis {
namespace {

constexpr int most_replications = 3;
constexpr const char* event = "server-lost";

double time_of_peak(const Timeline& timeline) {
  const std::vector<double>& running = timeline["users.running"];
  return running.empty() ? 0 : timeline.times[std::ranges::max_element(running) - running.begin()];
}

}  // namespace

double uptime_of(int servers, double server_uptime, double absence) {
  const double down = 1 - server_uptime;
  // A design has at most one spare server, so while two are down together, the sessions of one of them have no server.
  const double in_pairs = servers > 1 ? servers * down * down / 2 : 0;
  return std::max(1 - down * absence - in_pairs, 0.0);
}

std::string percent_text(double share) { return fmt::format("{:g}%", std::floor(share * 1e5 + 1e-6) / 1e3); }

ServerLoss lose_a_server(const Study& designed, const Sized& sized, Runner& runner) {
  const SizingConfig& config = designed.sizing;
  const auto time = [](double seconds) { return write_value(seconds, models::Unit::seconds); };
  Overlay crash;
  crash.set({"events", event, "at"}, time(time_of_peak(sized.result.timeline)));
  crash.set({"events", event, "for"}, time(config.repair_time.value));
  crash.set({"events", event, "lose_nodes", "pool"}, sized.design.pool);
  crash.set({"events", event, "lose_nodes", "busiest"}, "true");
  Trial trial{designed.overlaid(crash), sized.result.seed};
  runner.extend({{&trial, std::min(runner.options().replications, most_replications)}});

  const Estimates metrics = estimate(trial.study, trial.runs);
  const auto of = [&](const char* name) { return metrics.event(event)[name].interval; };
  ServerLoss loss{config.repair_time.value, of("users.interrupted").value_or(Interval{}).value,
                  of("users.not_recovered").value_or(Interval{}).value};
  if (const auto slowest = of("time_to_recover.max")) loss.recovery = slowest->value;
  loss.availability = of("availability").value_or(Interval{}).value;
  const Estimates& usual = sized.result.metrics;
  const double servers = std::ceil(usual.pool(sized.design.pool).value("nodes.peak"));
  // The event's first sample still shows sessions, which would make a lone server seem available while it is down.
  if (sized.design.max_nodes == 1) loss.availability = 0;
  // Any server may be the one that fails, so the lost time is taken as a share of this server's own sessions.
  const double share_hit = std::clamp(loss.interrupted / std::max(usual.value("users.peak_concurrent"), 1.0),
                                      1 / std::max(servers, 1.0), 1.0);
  loss.uptime = uptime_of(static_cast<int>(servers), config.server_uptime, (1 - loss.availability) / share_hit);
  return loss;
}

}  // namespace analysis
