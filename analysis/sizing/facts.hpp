#pragma once

#include "analysis/sizing/search.hpp"
#include "analysis/sizing/size.hpp"

namespace analysis {

DesignFacts facts_of(const Space& space, const Design& design);

// The scenario's own design and, beside one that was found, cheaper and safer ones and the trade-offs.
void add_alternatives(Sized& sized, Search& search, const Design& chosen, bool trade_offs);

// `Misses time_to_ready.p90 <= 60 s with a node lost in users. ...`, with its cause.
struct Miss {
  std::string objective;
  std::string text;
  std::vector<Verdict> verdicts;
  Bottleneck cause;
};
Miss miss_of(Judge& judge, const Design& design, const Case& missed, bool with_cause);

}  // namespace analysis
