#pragma once

#include "analysis/recording/recording.hpp"

namespace analysis {

// Users `first` to `last` of a recording, in order of arrival from 1, with what was recorded while they were its
// only users. Throws io::InputError unless `range` is like `1-150`.
Recording select_users(Recording recording, const std::string& range);
// Whether two fingerprints share any user.
bool overlap(const std::string& one, const std::string& other);

}  // namespace analysis
