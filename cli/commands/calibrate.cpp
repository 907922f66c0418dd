#include <fmt/core.h>

#include "analysis/calibration/replay.hpp"
#include "analysis/recording/read.hpp"
#include "cli/options.hpp"
#include "io/file.hpp"

namespace cli {

void define_calibrate(Command& command) {
  struct Arguments : Simulation {
    std::vector<std::string> recordings;
    std::string users;
    std::string fitted;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.describe("Fit a scenario's times and CPU costs to recordings of real tests.",
                   "spawncast calibrate control-plane-lab --from examples/recordings/lab-300 -o fitted.yaml");
  arguments->add_to(command);
  command.option("--from", arguments->recordings, "Recordings: folders, archives, files or Prometheus URLs")
      .required()
      .takes_several();
  command.option("-o,--output", arguments->fitted, "Where to write the fit, an overlay for -f").required();
  command.option("--users", arguments->users, "FIRST-LAST: use only these users of each recording, such as 1-150");
  command.action = [arguments, &command] {
    const analysis::Study study = arguments->scenario.load();
    std::vector<analysis::Recording> recordings;
    recordings.reserve(arguments->recordings.size());
    for (const std::string& location : arguments->recordings)
      recordings.push_back(select_users(analysis::read_recording(location), arguments->users));
    arguments->output.check(arguments->fitted);
    const analysis::Calibrated calibrated = calibrate(study, recordings, arguments->run);
    io::write_file(arguments->fitted, calibrated.overlay);
    for (const analysis::FitRow& row : calibrated.values) {
      if (!row.pinned) warn(fmt::format("{} is not pinned down; {}", row.key, row.method));
    }
    for (const analysis::Validation& check : calibrated.checks) {
      if (!check.passes())
        warn(fmt::format("even after fitting, the scenario does not reproduce {}; check that it describes that test",
                         check.recording));
    }
    arguments->output.deliver(calibrated, {command.line()});
    return fine;
  };
}

}  // namespace cli
