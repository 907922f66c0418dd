#include "analysis/report/answers.hpp"
#include "cli/options.hpp"
#include "io/error.hpp"

namespace cli {
namespace {

struct CompareArguments : Simulation {
  std::string b;
  std::vector<std::string> changes;
  std::vector<std::string> metrics;
};

analysis::Side side_of(const ScenarioOptions& options) {
  if (auto saved = analysis::read_saved_run(options.scenario)) return std::move(*saved);
  return options.load();
}

ExitStatus compare(const CompareArguments& arguments, const Command& command) {
  if (arguments.b.empty() && arguments.changes.empty())
    throw io::InputError("compare needs a second scenario or saved result, or --change KEY=VALUE to make one");
  ScenarioOptions second = arguments.scenario;
  if (!arguments.b.empty()) second.scenario = arguments.b;
  second.assignments.insert(second.assignments.end(), arguments.changes.begin(), arguments.changes.end());
  analysis::Side a = side_of(arguments.scenario);
  analysis::Side b = side_of(second);
  const auto saved = [](const analysis::Side& side) { return std::holds_alternative<analysis::Result>(side); };
  const bool overlaid = !arguments.scenario.overlays.empty() || !arguments.scenario.assignments.empty();
  if (saved(b) && (!arguments.changes.empty() || (saved(a) && overlaid)))
    throw io::InputError(second.scenario + ": a saved result cannot take -f, --set or --change; name its scenario");

  arguments.output.check();
  const analysis::CompareResult result =
      compare(std::move(a), std::move(b), arguments.run, comma_separated(arguments.metrics));
  arguments.output.deliver(result, {command.line()});
  return fine;
}

}  // namespace

void define_compare(Command& command) {
  const auto arguments = std::make_shared<CompareArguments>();
  command.describe("Set two scenarios or saved results side by side, and say which differences are more than noise.",
                   "spawncast compare openshift-ai-300 --change platform.poll_interval=5s");
  arguments->add_to(command, true, "a");
  command.option("b", arguments->b, "Another; the same one if absent. Either may be what `run --format json` saved");
  command.option("--change", arguments->changes, "KEY=VALUE for B alone; -f and --set apply to both");
  command.option("--metrics", arguments->metrics, "A,B: the table's rows; JSON and CSV have every metric");
  command.action = [arguments, &command] { return compare(*arguments, command); };
}

}  // namespace cli
