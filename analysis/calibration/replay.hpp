#pragma once

#include "analysis/recording/recording.hpp"
#include "analysis/study/replication.hpp"

namespace analysis {

// A recording read in a scenario's terms, and the load that makes the scenario repeat it.
struct Replay {
  // Throws io::InputError if the recording has users but not the step that starts a server.
  Replay(Recording from, const Study& study);

  // The study with the recording's users and settings in place of its own, and `top` over all.
  Study applied_to(const Study& study, const models::Layer& top = {}) const;
  bool has_users() const { return !visits.empty(); }
  bool has_all_steps() const { return has_users() && std::ranges::count(has_step, false) == 0; }
  // Whether the control plane or a service was out of CPU at some point between these Unix times. What was recorded
  // then shows its capacity, and not what things cost or how long they take.
  bool overloaded(sim::Time from, sim::Time to) const;
  bool overloaded(const models::Visit& visit) const { return overloaded(origin + visit.arrived, origin + visit.ended); }
  // The metrics, reduced by the code that reduces simulated runs. Those that it does not hold have no value.
  std::vector<Metric> observed(const Study& replayed) const;

  Recording recording;
  sim::Time origin;  // the Unix time of the run's start
  sim::Time end;     // since then
  std::vector<models::Visit> visits;
  std::vector<bool> has_step;
  models::Layer load;
  std::vector<std::string> notes;
  std::vector<std::pair<sim::Time, sim::Time>> overloads;
};

// Users `first` to `last` of a recording, in order of arrival from 1, with what was recorded while they were its
// only users. Throws io::InputError unless `range` is like `1-150`.
Recording select_users(Recording recording, const std::string& range);
// Whether two fingerprints share any user.
bool overlap(const std::string& one, const std::string& other);

}  // namespace analysis
