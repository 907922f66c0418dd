#pragma once

#include "analysis/report/chart.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

// Of all replications, with its peaks and the objectives on it.
Chart histogram_chart(const Result& result);

// These show the first replication.
Chart steps_chart(const Result& result);
Chart idle_cores_chart(const Result& result);
Chart service_chart(const Result& result, const ServiceFacts& service);
Chart users_chart(const Result& result);
Chart queue_chart(const Result& result);
Chart nodes_chart(const Result& result);
struct TimelineLine {
  std::string label;
  std::string series;
  bool rate = false;
};
Chart timeline_chart(const Result& result, std::string title, std::string unit, const std::vector<TimelineLine>& lines);

enum class Reading { count, rate };
// One series of two runs, labelled A and B, still without a title. Nothing if either run is too short to have it.
std::optional<Chart> timelines_chart(const Result& a, const Result& b, const std::string& name, Reading reading);

}  // namespace analysis
