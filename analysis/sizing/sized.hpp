#pragma once

#include "analysis/run/runner.hpp"
#include "analysis/sizing/size.hpp"

namespace analysis {

// Searches the study under `overlay`, which holds the head count, and describes the design that it finds.
Sized size_for(const Study& study, Overlay overlay, Runner& runner);
// The study under the design's overlay.
Study study_under(const Study& study, const Sized& sized);

}  // namespace analysis
