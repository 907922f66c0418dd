#pragma once

#include "analysis/calibration/calibrate.hpp"
#include "analysis/report/document.hpp"

namespace analysis {

Document summarize_calibration(const Calibrated& calibrated);
Document summarize_validation(const Validation& validation);
// The same with a chart of each recording's distribution against the predicted one.
Document report_calibration(const Calibrated& calibrated);
Document report_validation(const Validation& validation);

}  // namespace analysis
