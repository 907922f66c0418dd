#include "cli/options.hpp"

namespace cli {

void define_limit(Command& command) {
  struct Arguments : Simulation {
    int most_users = 0;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.describe("Find the most users and the fastest arrival that meet the objectives, and what breaks first.",
                   "spawncast limit openshift-ai-300");
  arguments->add_to(command);
  command
      .option("--up-to", arguments->most_users,
              "The most users to try; 0 is ten times the scenario's, and at least 5000")
      .between(0, 1e6);
  command.action = [arguments, &command] {
    const analysis::Study study = arguments->scenario.load();
    arguments->output.check();
    const analysis::LimitResult result = find_limit(study, arguments->run, arguments->most_users);
    arguments->output.deliver(result, {command.line()});
    return result.most.users > 0 ? fine : objective_missed;
  };
}

}  // namespace cli
