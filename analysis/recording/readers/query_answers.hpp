#pragma once

#include "analysis/recording/answer.hpp"
#include "analysis/recording/findings.hpp"
#include "analysis/recording/metrics.hpp"

namespace analysis::recording {

// Adds the answer's series and warnings, and gives the metrics that were kept.
std::set<std::string> keep_answer(Answer answer, const std::optional<Meaning>& meaning, Findings& findings);

}  // namespace analysis::recording
