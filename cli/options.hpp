#pragma once

#include "analysis/report/reproduction.hpp"
#include "analysis/study/replication.hpp"
#include "cli/command.hpp"

namespace cli {

// SCENARIO, -f and --set.
struct ScenarioOptions {
  void add_to(Command& command);
  void add_overlays_to(Command& command);
  models::Layers layers() const;
  // Prints the study's warnings.
  analysis::Study load() const;

  std::string scenario;
  std::vector<std::string> overlays;
  std::vector<std::string> assignments;
};

// --seed, --replications and --jobs.
void add_run_options(Command& command, analysis::RunOptions& options);

// The ways in which a command can give its result. Each is called only if it is asked for.
struct Answer {
  std::function<std::string()> json;
  std::function<analysis::Document()> summary;  // for the terminal, and --format markdown
  std::function<analysis::Document()> report;   // if there is more to say than the summary
  std::function<std::string()> csv;             // if "csv" is among the formats
};

// --format and --report.
struct OutputOptions {
  void add_to(Command& command, const std::vector<std::string>& formats = {"table", "json", "markdown"});
  void add_report_to(Command& command);
  // Before the work: throws io::InputError if the report, or the command's `other_file`, could not be written.
  void check(const std::string& other_file = "") const;
  // Writes the report and then prints the answer. The JSON and the report gain the command that reproduces them.
  void deliver(const Answer& answer, const analysis::Reproduction& reproduction) const;
  // As a table or as Markdown.
  void print(const analysis::Document& document) const;

  std::string format = "table";
  std::string report;
};

// The items of an option given as `A,B`, or several times.
std::vector<std::string> comma_separated(const std::vector<std::string>& values);

}  // namespace cli
