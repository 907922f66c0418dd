
#include <fmt/core.h>

#include "analysis/report/sections.hpp"
#include "io/csv.hpp"

namespace analysis {
namespace {

using Row = std::vector<std::string>;

std::string cell(sim::Duration time) { return fmt::format("{:.3f}", time.value); }

}  // namespace

std::string users_csv(const Result& result) {
  Row header{"user",         "group",       "arrived_s", "outcome",   "time_to_ready_s",
             "spawn_wait_s", "pod_start_s", "retries",   "throttled", "timeouts"};
  for (const char* wait : models::wait_names) header.push_back(fmt::format("wait_{}_s", wait));
  for (const std::string& step : result.steps) header.push_back(fmt::format("step_{}_s", step));
  std::string text = io::csv_line(header);
  size_t number = 0;
  for (const models::Visit& visit : result.visits) {
    Row row{std::to_string(number++), result.groups[visit.group], cell(visit.arrived),
            models::failure_names[static_cast<size_t>(visit.outcome)]};
    for (const sim::Duration time : {visit.ended - visit.arrived, visit.spawn_wait, visit.pod_start}) {
      row.push_back(visit.outcome == models::Failure::none ? cell(time) : "");
    }
    for (const int count : {visit.retries, visit.throttled, visit.timeouts}) row.push_back(std::to_string(count));
    for (const sim::Duration wait : visit.waits) row.push_back(cell(wait));
    for (const auto& step : visit.steps) row.push_back(cell(step.total));
    row.resize(header.size());
    text += io::csv_line(row);
  }
  return text;
}

std::string timeline_csv(const Timeline& timeline) {
  Row row{"time_s"};
  for (const Timeline::Series& series : timeline.series) row.push_back(series.name);
  std::string text = io::csv_line(row);
  for (size_t i = 0; i < timeline.times.size(); ++i) {
    row = {cell({timeline.times[i]})};
    for (const Timeline::Series& series : timeline.series)
      row.push_back(fmt::format("{}", std::round(series.values[i] * 1e4) / 1e4 + 0.0));
    text += io::csv_line(row);
  }
  return text;
}

}  // namespace analysis
