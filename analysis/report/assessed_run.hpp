#pragma once

#include "analysis/experiments/sensitivity.hpp"
#include "analysis/report/document.hpp"

namespace analysis {

Document summarize_assessed(const AssessedRun& run);
Document report_assessed(const AssessedRun& run);

}  // namespace analysis
