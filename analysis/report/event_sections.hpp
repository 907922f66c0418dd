#pragma once

#include "analysis/report/document.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

// What each event did to users and to the control plane. Nothing if there are no events.
void add_events(Document& document, const Result& result, bool charts);

}  // namespace analysis
