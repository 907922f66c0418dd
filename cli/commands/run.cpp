#include "cli/options.hpp"
#include "cli/output_folder.hpp"

namespace cli {

void define_run(Command& command) {
  struct Arguments : Simulation {
    std::string folder;
    bool sensitivity = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.describe("Simulate a scenario and judge it against its objectives.",
                   "spawncast run openshift-ai-300 --set platform.poll_interval=5s");
  arguments->add_to(command);
  command.option("--out", arguments->folder, "A folder for result.json, users.csv and timeline.csv").incidental();
  command.flag("--sensitivity", arguments->sensitivity, "Also rank the assumptions that could flip the verdict");
  command.action = [arguments, &command] {
    const analysis::Study study = arguments->scenario.load();
    arguments->output.check();
    std::optional<OutputFolder> folder;
    if (!arguments->folder.empty()) folder = {arguments->folder, "run", {"result.json", "users.csv", "timeline.csv"}};
    constexpr size_t visits_in_json = 1000;
    if (!folder) arguments->run.most_visits = visits_in_json;  // only users.csv lists them all
    arguments->run.finds_deciders = true;
    arguments->run.bills = true;
    analysis::AssessedRun run{analysis::run(study, arguments->run)};
    if (arguments->sensitivity) run.sensitivity = find_sensitivity(study, run.result, arguments->run);
    if (folder) {
      folder->replace({{"result.json", analysis::Reproduction{command.line()}.added_to(json_text(run))},
                       {"users.csv", users_csv(run.result)},
                       {"timeline.csv", timeline_csv(run.result.timeline)}});
    }
    arguments->output.deliver(run, {command.line()});
    return run.result.meets_objectives() ? fine : objective_missed;
  };
}

}  // namespace cli
