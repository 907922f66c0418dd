#pragma once

#include "analysis/experiments/sensitivity.hpp"
#include "analysis/report/document.hpp"

namespace analysis {

Document summarize_sensitivity(const SensitivityResult& result);
// The same, as a section of another document.
void add_sensitivity(Document& document, const SensitivityResult& result);

}  // namespace analysis
