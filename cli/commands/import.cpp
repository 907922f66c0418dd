#include "analysis/import/import.hpp"

#include "cli/options.hpp"
#include "io/text.hpp"

namespace cli {

void define_import(Command& command) {
  const auto files = std::make_shared<std::vector<std::string>>();
  command.describe("Write a scenario from Helm values, kubectl output and other files that you have.",
                   "spawncast import values.yaml prod.yaml nodes.yaml > scenario.yaml");
  command.option("files", *files, "YAML or JSON; later values win, as in Helm. - is standard input").required();
  command.action = [files] {
    const analysis::Imported imported = analysis::import_scenario(*files);
    for (const std::string& warning : imported.warnings) warn(warning);
    print(io::printable_lines(imported.scenario));
    return fine;
  };
}

}  // namespace cli
