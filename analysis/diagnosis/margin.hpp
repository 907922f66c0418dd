#pragma once

#include "analysis/study/estimate.hpp"

namespace analysis {

// How near a run came to one limit or quota.
struct Margin {
  std::string what;
  models::Unit unit{};
  std::optional<double> used;     // at the peak, in the worse runs: the top of the 90% range
  std::optional<double> ceiling;  // none if the scenario does not give it
  std::string kind;               // enforced, physical, assumed or advised
  std::string key;                // that sets the ceiling

  std::optional<double> share_used() const {
    return used && ceiling && *ceiling > 0 ? std::optional(*used / *ceiling) : std::nullopt;
  }
};

std::vector<Margin> find_margins(const models::Scenario& scenario, const Estimates& metrics);

}  // namespace analysis
