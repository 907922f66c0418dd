#pragma once

#include "analysis/run/result.hpp"

namespace analysis {

class Runner;

// What happens to the verdict if one uncertain input is wrong.
struct Influence {
  std::string key;
  std::string value;
  std::string origin;     // assumed or extrapolated
  double factor = 1;      // on the value: the mildest tried that flips the verdict, or else the strongest tried
  std::string objective;  // the one that moves most, as in `time_to_ready.p90 <= 150 s`
  models::Unit unit{};
  double before = 0;            // that objective's unfavourable bound
  std::optional<double> after;  // none if too many users then never get in
  double margin_used = 0;       // the share of the way from `before` to the objective's limit, at most 10
  bool flips = false;
};

struct SensitivityResult {
  bool met = false;                   // the verdict. Inputs are made worse if it is met, and better if not
  std::vector<Influence> influences;  // those that flip it first
  int uncertain_inputs = 0;           // that have a size to be wrong about; the likeliest to matter were simulated
  int simulations = 0;
};

// `result` is the study's own. Takes about 25 simulations, on the result's seed; none if there are no objectives.
SensitivityResult find_sensitivity(const Study& study, const Result& result, const RunOptions& options);
SensitivityResult find_sensitivity(const Study& study, const Result& result, Runner& runner);

// What `run` answers: the result and, with --sensitivity, which assumptions could flip its verdict.
struct AssessedRun {
  Result result;
  std::optional<SensitivityResult> sensitivity;
};

}  // namespace analysis
