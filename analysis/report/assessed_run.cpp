#include "analysis/report/assessed_run.hpp"

#include <nlohmann/json.hpp>

#include "analysis/report/run_report.hpp"
#include "analysis/report/run_summary.hpp"
#include "analysis/report/sensitivity_summary.hpp"
#include "analysis/saved/search_json.hpp"

namespace analysis {

Document summarize_assessed(const AssessedRun& run) {
  Document document = summarize_run(run.result);
  if (run.sensitivity) add_sensitivity(document, *run.sensitivity);
  return document;
}

Document report_assessed(const AssessedRun& run) {
  return report_run(run.result, run.sensitivity ? summarize_sensitivity(*run.sensitivity) : Document{});
}

std::string json_text(const AssessedRun& run) {
  Json json = run.result;
  if (run.sensitivity) json["sensitivity"] = *run.sensitivity;
  return json_text(json);
}

void from_json(const Json& json, AssessedRun& run) {
  json.get_to(run.result);
  if (json.contains("sensitivity")) run.sensitivity = json["sensitivity"].get<SensitivityResult>();
}

}  // namespace analysis
