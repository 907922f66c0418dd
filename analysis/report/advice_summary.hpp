#pragma once

#include "analysis/advice/architecture.hpp"
#include "analysis/report/document.hpp"

// The choice of architecture. Each adds nothing to a result that has none.
namespace analysis {

// A line for each size of team.
void add_recommendations(Document& document, const AdviceResult& result);
// The architectures side by side, for one size of team.
void add_comparison(Document& document, const Advice& advice);
// What the choice takes for granted.
void add_grounds(Document& document, const AdviceResult& result);

// `Now: 40 people`
std::string heading_of(const Advice& advice);

}  // namespace analysis
