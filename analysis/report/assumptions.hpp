#pragma once

#include "analysis/report/document.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

// The inputs behind the load and the longest waits, with their origins.
void add_assumptions(Document& document, const Result& result);
void add_not_modelled(Document& document);
// Every input.
void add_appendix(Document& document, const Result& result);

}  // namespace analysis
