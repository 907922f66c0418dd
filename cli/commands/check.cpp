#include <fmt/core.h>

#include "cli/options.hpp"
#include "io/text.hpp"

namespace cli {

void define_check(Command& command) {
  const auto scenario = std::make_shared<ScenarioOptions>();
  const auto resolved = std::make_shared<bool>();
  command.describe("Report every fault in a scenario, without running it.",
                   "spawncast check jupyterhub-class --set users.students.count=500");
  scenario->add_to(command);
  command.flag("--resolved", *resolved, "Print the merged scenario, with every default filled in");
  command.action = [scenario, resolved] {
    const analysis::Study study = scenario->load();
    print(*resolved ? io::to_yaml(study.parameters.standalone())
                    : fmt::format("{} is valid. Users: {}. Pools: {}. Objectives: {}.\n", io::printable(study.name),
                                  study.scenario.registered_users(), study.scenario.cluster.pools.size(),
                                  study.objectives.size()));
    return fine;
  };
}

}  // namespace cli
