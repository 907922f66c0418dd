#include "analysis/report/assessed_run.hpp"

#include "analysis/report/run_report.hpp"
#include "analysis/report/run_summary.hpp"
#include "analysis/report/sensitivity_summary.hpp"

namespace analysis {

Document summarize_assessed(const AssessedRun& run) {
  Document document = summarize_run(run.result);
  if (run.sensitivity) add_sensitivity(document, *run.sensitivity);
  return document;
}

Document report_assessed(const AssessedRun& run) {
  return report_run(run.result, run.sensitivity ? summarize_sensitivity(*run.sensitivity) : Document{});
}

}  // namespace analysis
