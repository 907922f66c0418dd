#pragma once

#include "analysis/experiments/sweep.hpp"
#include "analysis/saved/json.hpp"

// The saved results of sweep and compare.
namespace analysis {

// Without its values, which a sweep saves under the keys of its axes.
void to_json(Json& json, const SweepRow& row);
void from_json(const Json& json, SweepRow& row);
void to_json(Json& json, const SweepResult& result);
void from_json(const Json& json, SweepResult& result);
void to_json(Json& json, const CompareResult& result);
void from_json(const Json& json, CompareResult& result);

std::string json_text(const SweepResult& result);
std::string json_text(const CompareResult& result);

}  // namespace analysis
