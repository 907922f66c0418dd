#pragma once

#include <string>
#include <vector>

#include "analysis/recording/series.hpp"

namespace analysis::recording {

// An answer of Prometheus's query API, or its bare `result` array.
struct Answer {
  std::string error;
  std::vector<std::string> warnings;
  std::vector<Series> series;
};
// Errors are InputErrors that start with `name`.
Answer parse_answer(const std::string& text, const std::string& name);
// As /api/v1/query_range gives it.
std::string format_answer(const Answer& answer);

}  // namespace analysis::recording
