#include "cli/options.hpp"

#include <cstdio>
#include <filesystem>

#include "analysis/diagnosis/diagnosis.hpp"
#include "cli/command.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "sim/isolation.hpp"

namespace cli {

void ScenarioOptions::add_to(Command& command, const std::string& name) {
  command.option(name, scenario, "A YAML file, or an example's name (see `spawncast explain examples`)").required();
  add_overlays_to(command);
}

void ScenarioOptions::add_overlays_to(Command& command) {
  command.option("-f,--values", overlays, "An overlay; later ones win");
  command.option("--set", assignments, "KEY=VALUE; wins over files. KEY=null removes a key");
}

models::Layers ScenarioOptions::layers() const {
  models::Layers layers = models::Layers::open(scenario);
  for (const std::string& path : overlays) layers.add_file(path);
  return layers.with(assignments);
}

analysis::Study ScenarioOptions::load() const {
  analysis::Study study = analysis::Study::load(scenario, layers());
  for (const std::string& warning : warnings_of(study)) warn(warning);
  return study;
}

void Simulation::add_to(Command& command, bool csv, const std::string& name) {
  scenario.add_to(command, name);
  output.add_to(command, csv);
  run.jobs = sim::available_cores();
  run.progress = progress_on_terminal();
  command.option("--seed", run.seed, "The same seed gives the same result").between(0, INT32_MAX);
  run.until_decided = true;
  command
      .option("--replications", run.replications,
              "Runs behind each range; if absent, `run` and `size` add more where a verdict needs them")
      .between(1, 10000)
      .clears(run.until_decided);
  command.option("--jobs", run.jobs, "Runs at once; does not change the result").between(1, 512).incidental();
}

void OutputOptions::add_to(Command& command, bool csv) {
  std::vector<std::string> formats{"table", "json", "markdown"};
  if (csv) formats.emplace_back("csv");
  command.option("--format", format, "How to print the result").one_of(formats).incidental();
  command.option("--report", report, "Also write a full report: FILE.html, which needs no network, or FILE.md")
      .ending_in({".html", ".md"})
      .incidental();
}

void OutputOptions::check(const std::string& other_file) const {
  for (const std::string& path : {report, other_file}) {
    if (!path.empty()) io::check_writable(path);
  }
  const auto place = [](const std::string& path) { return weakly_canonical(std::filesystem::absolute(path)); };
  if (!report.empty() && !other_file.empty() && place(report) == place(other_file))
    throw io::InputError(report + ": is given for both -o and --report; choose two names");
}

void OutputOptions::write_report(const analysis::Document& document) const {
  io::write_file(report, report.ends_with(".md") ? to_markdown(document) : to_html(document));
}

void OutputOptions::print(const analysis::Document& document) const {
  cli::print(format == "markdown" ? to_markdown(document) : to_terminal(document));
}

std::vector<std::string> comma_separated(const std::vector<std::string>& values) {
  std::vector<std::string> items;
  for (const std::string& value : values) {
    for (const std::string& item : io::split(value, ',')) items.emplace_back(io::trim(item));
  }
  return items;
}

}  // namespace cli
