#include "analysis/calibration/replay.hpp"
#include "analysis/recording/read.hpp"
#include "cli/options.hpp"

namespace cli {

void define_validate(Command& command) {
  struct Arguments : Simulation {
    std::string recording;
    std::string users;
    double percent = 100 * analysis::usual_tolerance;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.describe("Repeat a recorded test in simulation, and set the prediction beside what happened.",
                   "spawncast validate control-plane-lab -f fitted.yaml --against examples/recordings/lab-300");
  arguments->add_to(command);
  command.option("--against", arguments->recording, "A recording: a folder, an archive, a file or a Prometheus URL")
      .required();
  command.option("--users", arguments->users, "FIRST-LAST: compare only these users, such as 151-300");
  command
      .option("--tolerance", arguments->percent,
              "Percent that times may be off; 1.5 times that for requests, twice for CPU")
      .between(0, 1000);
  command.action = [arguments, &command] {
    const analysis::Study study = arguments->scenario.load();
    const analysis::Recording recording =
        select_users(analysis::read_recording(arguments->recording), arguments->users);
    for (const std::string& warning : recording.warnings) warn(warning);
    arguments->output.check();
    const analysis::Validation validation = validate(study, recording, arguments->run, arguments->percent / 100);
    arguments->output.deliver(validation, {command.line()});
    return validation.passes() ? fine : objective_missed;
  };
}

}  // namespace cli
