#pragma once

#include "analysis/study/study.hpp"

// From what an administrator knows of a team to a load that can be simulated.
namespace analysis {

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

}  // namespace analysis
