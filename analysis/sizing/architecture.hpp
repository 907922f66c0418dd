#pragma once

#include "analysis/run/runner.hpp"
#include "analysis/sizing/size.hpp"

namespace analysis {

// For each size of team, sizes every one of sizing.architectures under the same load, and adds the simplest that meets
// the objectives to the result's designs, and the comparison to its advice. With no `teams`: now, grown and doubled.
void choose_architectures(const Study& study, const std::vector<int>& teams, Runner& runner, SizeResult& result);

std::string sentence_case(std::string text);

}  // namespace analysis
