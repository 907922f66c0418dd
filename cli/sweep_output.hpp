#pragma once

#include "analysis/report/search_reports.hpp"
#include "analysis/report/sweep_summary.hpp"
#include "analysis/saved/results.hpp"
#include "cli/options.hpp"

namespace cli {

// `sweep` and `merge` print through this, and so give the same bytes.
struct SweepOutput : OutputOptions {
  void add_to(Command& command) {
    OutputOptions::add_to(command, {"table", "json", "markdown", "csv"});
    add_report_to(command);
  }

  void deliver(const analysis::SweepResult& result, const analysis::Reproduction& reproduction) const {
    OutputOptions::deliver({.json = [&] { return json_text(result); },
                            .summary = [&] { return summarize_sweep(result); },
                            .report = [&] { return report_sweep(result); },
                            .csv = [&] { return sweep_csv(result); }},
                           reproduction);
  }
};

}  // namespace cli
