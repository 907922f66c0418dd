#pragma once

#include "analysis/report/document.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

// What `run` prints: the verdict first, then the evidence.
Document summarize_run(const Result& result);

// `98.9 s (97.5 to 101 s)`.
std::string with_range(const Estimate& estimate);

void add_verdicts(Document& document, const std::vector<Verdict>& verdicts);
void add_users(Document& document, const Result& result);
void add_times(Document& document, const Result& result);
void add_waits(Document& document, const Result& result);
void add_control_plane(Document& document, const Result& result);
void add_services(Document& document, const Result& result);
void add_nodes(Document& document, const Result& result);
void add_node_use(Document& document, const Result& result);
void add_extrapolation(Document& document, const Result& result);
// How much of the input is assumed, and so outside the ranges.
void add_coverage(Document& document, const Result& result);
// The last two.
void add_caveats(Document& document, const Result& result);

}  // namespace analysis
