#pragma once

#include "analysis/report/json.hpp"
#include "analysis/sizing/size.hpp"
#include "analysis/study/sweep.hpp"

// The saved results of sweep, compare, limit and size, and sensitivity.
namespace analysis {

// Without its values, which a sweep saves under the keys of its axes.
void to_json(Json& json, const SweepRow& row);
void from_json(const Json& json, SweepRow& row);
void to_json(Json& json, const SweepResult& result);
void from_json(const Json& json, SweepResult& result);
void to_json(Json& json, const CompareResult& result);
void from_json(const Json& json, CompareResult& result);
void to_json(Json& json, const LimitResult& result);
void from_json(const Json& json, LimitResult& result);
void to_json(Json& json, const SizeResult& result);
void from_json(const Json& json, SizeResult& result);
void to_json(Json& json, const SensitivityResult& result);
void from_json(const Json& json, SensitivityResult& result);

std::string json_text(const SweepResult& result);
std::string json_text(const CompareResult& result);
std::string json_text(const LimitResult& result);
std::string json_text(const SizeResult& result);

// What `run --format json` saved in this file. Nothing if it is not a saved result, as a scenario is not.
// Throws io::InputError if it is damaged or another command's.
std::optional<Result> read_saved_run(const std::string& path);

}  // namespace analysis
