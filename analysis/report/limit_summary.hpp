#pragma once

#include "analysis/experiments/limit.hpp"
#include "analysis/report/document.hpp"

namespace analysis {

Document summarize_limit(const LimitResult& result);

void add_limit_verdict(Document& document, const LimitResult& result);
void add_ceilings(Document& document, const Ceilings& ceilings, const std::string& noun = "user");

}  // namespace analysis
