#pragma once

#include "analysis/advice/architecture.hpp"
#include "analysis/report/document.hpp"

namespace analysis {

// The parts of what `size` says. None adds a heading.
void add_budget(Document& document, const SizeResult& result);
void add_confidence(Document& document, const SizeResult& result);
void add_reference_table(Document& document, const SizeResult& result);
void add_size_verdict(Document& document, const Sized& sized);
void add_design(Document& document, const Sized& sized);
void add_headroom(Document& document, const Sized& sized);
void add_settings(Document& document, const Sized& sized);
void add_alternatives(Document& document, const Sized& sized);

// The design for the most users. There must be one.
const Sized& largest_of(const SizeResult& result);

// The design as a file for -f.
std::string overlay_file(const SizeResult& result, const Sized& sized);
std::string overlay_file(const SizeResult& result, const Advice& advice, const Option& option);

}  // namespace analysis
