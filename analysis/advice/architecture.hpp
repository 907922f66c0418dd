#pragma once

#include "analysis/advice/uptime.hpp"
#include "analysis/study/study.hpp"

namespace analysis {

// One architecture at its cheapest, or as near as it comes.
struct Option {
  std::string name;
  std::string title;
  bool meets = false;
  std::string reason;    // why not
  std::string machines;  // those that run sessions; empty if the scenario cannot be put on it at all
  std::string workers;   // the same, without the control plane
  std::optional<double> monthly;
  Estimates metrics;  // the few that are compared
  std::optional<ServerLoss> loss;
  io::Node overlay;  // for -f
};

// The choice of architecture for one size of team.
struct Advice {
  std::string when;  // `now`, `with the team doubled`
  int team = 0;
  bool planned = false;     // this is the size to build for
  std::string load;         // how the simulated load was made from sizing.team
  std::string recommended;  // an option's name; empty if none meets the objectives
  std::string reason;
  std::vector<Option> options;  // simplest first
};

struct AdviceResult {
  SizeResult sizes;            // for each size of team, the recommended design or else the first that could be tried
  std::vector<Advice> advice;  // for each size of team
};

// Whether `size` has architectures to choose among.
bool wants_advice(const Study& study, const SizeRequest& request);
// Sizes every one of sizing.architectures under the same load, and picks the simplest that meets the objectives. Unless
// the request gives head counts, that is done for the team as it is, grown and doubled.
AdviceResult advise(const Study& study, const SizeRequest& request, const RunOptions& options);

// From what an administrator knows of a team to a load that can be simulated.
// A size of team to find a design for.
struct Horizon {
  std::string when;
  int team = 0;
  bool planned = false;
};
// Now, after the expected growth and doubled; or else the head counts that were `asked` for. Smallest first.
std::vector<Horizon> horizons_of(const Study& study, const std::vector<int>& asked);

struct TeamLoad {
  Overlay overlay;
  std::string text;  // how it differs from the groups as they are written, if it does
};
// Throws io::InputError if more are at work than there are.
TeamLoad load_of_team(const Study& study, int team);

bool is_on(const Study& study, const Architecture& architecture);
// The scenario on that architecture, with a pool that is valid there for a search to start from.
// Throws io::InputError if it cannot run there.
Overlay moved_to(const Study& study, const Architecture& architecture);

}  // namespace analysis
