#pragma once

#include "analysis/study/study.hpp"

namespace analysis {

// Things that are valid but probably not meant.
std::vector<std::string> warnings_of(const Study& study);

}  // namespace analysis
