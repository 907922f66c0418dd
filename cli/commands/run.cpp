#include "analysis/report/assessed_run.hpp"
#include "analysis/report/run_files.hpp"
#include "cli/options.hpp"

namespace cli {

void define_run(Command& command) {
  struct Arguments {
    ScenarioOptions scenario;
    analysis::RunOptions run;
    OutputOptions output;
    std::string folder;
    bool sensitivity = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.describe("Simulate a scenario and judge it against its objectives.",
                   "spawncast run openshift-ai-300 --set platform.poll_interval=5s");
  arguments->scenario.add_to(command);
  add_run_options(command, arguments->run);
  arguments->output.add_to(command);
  arguments->output.add_report_to(command);
  command.option("--out", arguments->folder, "A folder for result.json, users.csv and timeline.csv");
  command.flag("--sensitivity", arguments->sensitivity, "Also rank the assumptions that could flip the verdict");
  command.action = [arguments] {
    const analysis::Study study = arguments->scenario.load();
    constexpr size_t visits_in_json = 1000;
    if (arguments->folder.empty()) arguments->run.most_visits = visits_in_json;  // only users.csv lists them all
    analysis::AssessedRun run{analysis::run(study, arguments->run)};
    if (arguments->sensitivity) run.sensitivity = find_sensitivity(study, run.result, arguments->run);
    arguments->output.deliver({.json = [&] { return json_text(run); },
                               .summary = [&] { return summarize_assessed(run); },
                               .report = [&] { return report_assessed(run); }});
    if (!arguments->folder.empty())
      write_run_files(run.result, this_command().added_to(json_text(run)), arguments->folder);
    return run.result.meets_objectives() ? fine : objective_missed;
  };
}

}  // namespace cli
