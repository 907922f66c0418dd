#include "analysis/report/answers.hpp"
#include "cli/options.hpp"

namespace cli {

void define_report(Command& command) {
  const auto path = std::make_shared<std::string>();
  const auto output = std::make_shared<OutputOptions>();
  command.describe("Show a saved result again, or write its report, without simulating.",
                   "spawncast report result.json --report result.html");
  command.option("result", *path, "What a command printed with --format json, or the folder of `run --out`").required();
  output->add_to(command);
  command.action = [path, output] {
    const analysis::SavedResult saved = analysis::open_saved(*path);
    output->deliver(saved, saved.reproduction);
    return fine;
  };
}

}  // namespace cli
