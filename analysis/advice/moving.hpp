#pragma once

#include "analysis/study/study.hpp"

namespace analysis {

bool is_on(const Study& study, const Architecture& architecture);
// The scenario on that architecture, with a pool that is valid there for a search to start from.
// Throws io::InputError if it cannot run there.
Overlay moved_to(const Study& study, const Architecture& architecture);

}  // namespace analysis
