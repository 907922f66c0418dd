#pragma once

#include "analysis/report/document.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

// What `run --report` writes. `more` goes between the overview and the evidence.
Document report_run(const Result& result, const Document& more = {});

// Its parts, for the reports of commands that end in a run.
Document::Figures key_figures(const Result& result);
void add_what_breaks(Document& document, const Result& result);
// The verdict, those two, and the bill of materials.
void add_overview(Document& document, const Result& result);
// All that backs them, down to the appendix.
void add_evidence(Document& document, const Result& result);

}  // namespace analysis
