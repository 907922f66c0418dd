#include <filesystem>

#include "analysis/report/reference.hpp"
#include "cli/options.hpp"

namespace cli {
namespace {

struct ExplainArguments {
  ScenarioOptions scenario;
  std::string key;
  OutputOptions output;
};

analysis::Document explain(const ExplainArguments& arguments) {
  const std::string& subject = arguments.scenario.scenario;
  std::error_code ignored;
  const bool is_scenario = !arguments.key.empty() || std::filesystem::is_regular_file(subject, ignored) ||
                           subject.ends_with(".yaml") || std::ranges::count(models::Layers::examples(), subject) > 0;
  if (is_scenario) return explain_values(arguments.scenario.load(), arguments.key);
  if (subject == "metrics") return analysis::explain_metrics();
  if (subject == "machines") return analysis::explain_machines();
  if (subject == "examples") return analysis::explain_examples();
  return analysis::explain_format(subject);
}

}  // namespace

void define_explain(Command& command) {
  const auto arguments = std::make_shared<ExplainArguments>();
  command.describe("Say what a key means, or where each of a scenario's values came from.",
                   "spawncast explain openshift-ai-300 cluster.control_plane");
  command.option("subject", arguments->scenario.scenario,
                 "A scenario, a key, or one of: metrics, machines, examples. All keys if absent");
  command.option("key", arguments->key, "After a scenario: only the values at or below this key");
  arguments->scenario.add_overlays_to(command);
  command.option("--format", arguments->output.format, "How to print the result").one_of({"table", "markdown"});
  command.action = [arguments] {
    arguments->output.print(explain(*arguments));
    return fine;
  };
}

}  // namespace cli
