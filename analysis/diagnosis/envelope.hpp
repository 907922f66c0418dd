#pragma once

#include "analysis/study/estimate.hpp"

namespace analysis {

// A sum that a planner would do on the back of an envelope, from the scenario alone.
struct EnvelopeSum {
  std::string question;
  std::string working;
  double answer = 0;
  std::string metric;  // the simulated answer to the same question
  std::string gap;     // what the sum leaves out, as far as it applies to this scenario
};

std::vector<EnvelopeSum> envelope_sums(const models::Scenario& scenario);

}  // namespace analysis
