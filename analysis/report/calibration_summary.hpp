#pragma once

#include "analysis/calibration/calibrate.hpp"
#include "analysis/report/document.hpp"
#include "analysis/saved/json.hpp"

namespace analysis {

Document summarize_calibration(const Calibrated& calibrated);
Document summarize_validation(const Validation& validation);
// The same with a chart of each recording's distribution against the predicted one.
Document report_calibration(const Calibrated& calibrated);
Document report_validation(const Validation& validation);

void to_json(Json& json, const Calibrated& calibrated);
void from_json(const Json& json, Calibrated& calibrated);
void to_json(Json& json, const Validation& validation);
void from_json(const Json& json, Validation& validation);
std::string json_text(const Calibrated& calibrated);
std::string json_text(const Validation& validation);

}  // namespace analysis
