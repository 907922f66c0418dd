#pragma once

#include "analysis/advice/architecture.hpp"
#include "analysis/experiments/sweep.hpp"
#include "analysis/report/document.hpp"

// What --report writes for the commands that run a scenario many ways: each one's summary, with charts and evidence.
namespace analysis {

Document report_sweep(const SweepResult& result);
Document report_compare(const CompareResult& result);
Document report_limit(const LimitResult& result);
Document report_size(const AdviceResult& result);
Document summarize_size(const AdviceResult& result);

}  // namespace analysis
