#pragma once

#include "analysis/advice/architecture.hpp"
#include "analysis/calibration/calibrate.hpp"
#include "analysis/experiments/sweep.hpp"
#include "analysis/saved/stored.hpp"

// Saved results. Keys are only ever added, so that every release opens what an earlier one saved.
namespace analysis {

inline constexpr int result_format = 1;

// What each command saves.
void fields(Saved saved, Result& result);
void fields(Saved saved, AssessedRun& run);
void fields(Saved saved, SweepResult& result);
void fields(Saved saved, CompareResult& result);
void fields(Saved saved, LimitResult& result);
void fields(Saved saved, SizeResult& result);
void fields(Saved saved, AdviceResult& result);
void fields(Saved saved, Calibrated& calibrated);
void fields(Saved saved, Validation& validation);

// And their parts.
void fields(Saved saved, Estimate& estimate);
void fields(Saved saved, Estimates& estimates);
void fields(Saved saved, Verdict& verdict);
void fields(Saved saved, Bottleneck& cause);
void fields(Saved saved, Harm& harm);
void fields(Saved saved, Extrapolation& beyond);
void fields(Saved saved, Load& load);
void fields(Saved saved, SensitivityResult& result);
void fields(Saved saved, SweepRow& row);  // without its values, which a sweep saves under the keys of its axes

template <class T>
std::string json_text(const T& result) {
  return write_json([&](Saved saved) { fields(saved, const_cast<T&>(result)); });
}

}  // namespace analysis
