#pragma once

#include "analysis/study/study.hpp"

namespace analysis {

// Where nothing is reserved nobody waits, so a server of any size meets objectives on starts. These are the memory
// use and the objectives that show crowding, as far as the scenario lacks them.
struct Crowding {
  Overlay overlay;
  std::vector<std::string> notes;
};
// Throws io::InputError if nothing says how much memory a session uses.
Crowding crowding_checks(const Study& study);

}  // namespace analysis
