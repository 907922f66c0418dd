#pragma once

#include "analysis/run/runner.hpp"
#include "analysis/sizing/size.hpp"

namespace analysis {

// A design, rerun with its busiest server lost at the peak.
struct ServerLoss {
  double repair_time = 0;  // seconds
  double interrupted = 0;  // sessions
  double not_recovered = 0;
  std::optional<double> recovery;  // seconds, for the slowest that came back
  double availability = 0;         // while the server is away
  double uptime = 0;               // in the long run, with every server failing as sizing.failures says
};

// The part of the time in which people have their sessions, on `servers` that are each up `server_uptime` of the time
// and fail independently. `absence` is the part of a server's time away that its own sessions lose.
double uptime_of(int servers, double server_uptime, double absence);

// With enough digits to tell 99.95% from 99.99%, and never rounded up to 100%.
std::string percent_text(double share);

// `designed` is the study under the design's overlay.
ServerLoss lose_a_server(const Study& designed, const Sized& sized, Runner& runner);

}  // namespace analysis
