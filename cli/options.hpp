#pragma once

#include "analysis/report/answers.hpp"
#include "cli/command.hpp"

namespace cli {

// SCENARIO, -f and --set.
struct ScenarioOptions {
  void add_to(Command& command, const std::string& name = "scenario");
  void add_overlays_to(Command& command);
  models::Layers layers() const;
  // Prints the study's warnings.
  analysis::Study load() const;

  std::string scenario;
  std::vector<std::string> overlays;
  std::vector<std::string> assignments;
};

// --format and --report.
struct OutputOptions {
  void add_to(Command& command, bool csv = false);
  // Before the work: throws io::InputError if the report, or the command's `other_file`, could not be written.
  void check(const std::string& other_file = "") const;
  // Writes the report and then prints the result. The JSON and the report gain the command that reproduces them.
  template <class Result>
  void deliver(const Result& result, const analysis::Reproduction& reproduction) const {
    if (!report.empty()) write_report(reproduction.added_to(report_of(result)));
    if constexpr (requires { csv_of(result); }) {
      if (format == "csv") return cli::print(csv_of(result));
    }
    format == "json" ? cli::print(reproduction.added_to(json_text(result))) : print(summary_of(result));
  }
  void write_report(const analysis::Document& document) const;
  // As a table or as Markdown.
  void print(const analysis::Document& document) const;

  std::string format = "table";
  std::string report;
};

// What every command that simulates takes.
struct Simulation {
  void add_to(Command& command, bool csv = false, const std::string& name = "scenario");

  ScenarioOptions scenario;
  analysis::RunOptions run;
  OutputOptions output;
};

// The items of an option given as `A,B`, or several times.
std::vector<std::string> comma_separated(const std::vector<std::string>& values);

}  // namespace cli
