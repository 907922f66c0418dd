#pragma once

#include "analysis/study/estimate.hpp"

namespace analysis {

// How many come, and how fast.
struct Load {
  int users = 0;
  std::optional<double> window;  // seconds from the first arrival to the last; none if users come again and again
  double per_minute = 0;         // over the window; without one, in the busiest simulated minute
  std::string noun = "user";     // or what else is counted: job, run or submission

  std::string count_text(int count) const;  // `300 users`
  std::string text() const;                 // `300 users in 15 min (20 a minute)`
};
Load load_of(const models::Scenario& scenario, const Estimates& metrics);

// What `limit` and `--users` scale: the users or, if there are none, the jobs and pipeline runs.
int heads_of(const models::Scenario& scenario);

// Another head count, with each group's share and arrival window as they were.
Overlay head_count(const models::Scenario& scenario, int users);
// The same users, with every arrival window times `factor`. Nothing if a trace or a daily curve sets the pace.
std::optional<Overlay> stretched_arrivals(const Study& study, double factor);

// A head count as typed on the command line. Throws io::InputError, naming `flag`.
int parse_head_count(std::string_view text, std::string_view flag);

}  // namespace analysis
