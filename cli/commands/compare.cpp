#include "analysis/report/compare_summary.hpp"
#include "analysis/report/saved.hpp"
#include "analysis/report/search_reports.hpp"
#include "analysis/saved/results.hpp"
#include "cli/options.hpp"
#include "io/error.hpp"

namespace cli {
namespace {

struct CompareArguments {
  ScenarioOptions a;
  std::string b;
  std::vector<std::string> changes;
  analysis::RunOptions run;
  OutputOptions output;
  std::vector<std::string> metrics;
};

analysis::Side side_of(const ScenarioOptions& options) {
  if (auto saved = analysis::read_saved_run(options.scenario)) return std::move(*saved);
  return options.load();
}

ExitStatus compare(const CompareArguments& arguments, const Command& command) {
  if (arguments.b.empty() && arguments.changes.empty())
    throw io::InputError("compare needs a second scenario or saved result, or --change KEY=VALUE to make one");
  ScenarioOptions second = arguments.a;
  if (!arguments.b.empty()) second.scenario = arguments.b;
  second.assignments.insert(second.assignments.end(), arguments.changes.begin(), arguments.changes.end());
  analysis::Side a = side_of(arguments.a);
  analysis::Side b = side_of(second);
  const auto saved = [](const analysis::Side& side) { return std::holds_alternative<analysis::Result>(side); };
  const bool overlaid = !arguments.a.overlays.empty() || !arguments.a.assignments.empty();
  if (saved(b) && (!arguments.changes.empty() || (saved(a) && overlaid)))
    throw io::InputError(second.scenario + ": a saved result cannot take -f, --set or --change; name its scenario");

  arguments.output.check();
  const analysis::CompareResult result =
      compare(std::move(a), std::move(b), arguments.run, comma_separated(arguments.metrics));
  arguments.output.deliver({.json = [&] { return json_text(result); },
                            .summary = [&] { return summarize_compare(result); },
                            .report = [&] { return report_compare(result); },
                            .csv = [&] { return compare_csv(result); }},
                           {command.line()});
  return fine;
}

}  // namespace

void define_compare(Command& command) {
  const auto arguments = std::make_shared<CompareArguments>();
  command.describe("Set two scenarios or saved results side by side, and say which differences are more than noise.",
                   "spawncast compare openshift-ai-300 --change platform.poll_interval=5s");
  command.option("a", arguments->a.scenario, "A scenario, an example, or what `run --format json` saved").required();
  command.option("b", arguments->b, "Another; the same one if absent");
  arguments->a.add_overlays_to(command);
  command.option("--change", arguments->changes, "KEY=VALUE for B alone; -f and --set apply to both");
  command.option("--metrics", arguments->metrics, "A,B: the table's rows; JSON and CSV have every metric");
  add_run_options(command, arguments->run);
  arguments->output.add_to(command, {"table", "json", "markdown", "csv"});
  arguments->output.add_report_to(command);
  command.action = [arguments, &command] { return compare(*arguments, command); };
}

}  // namespace cli
