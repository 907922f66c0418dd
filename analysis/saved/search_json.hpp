#pragma once

#include "analysis/saved/json.hpp"
#include "analysis/sizing/size.hpp"

// The saved results of limit and size, and sensitivity.
namespace analysis {

void to_json(Json& json, const LimitResult& result);
void from_json(const Json& json, LimitResult& result);
void to_json(Json& json, const SizeResult& result);
void from_json(const Json& json, SizeResult& result);
void to_json(Json& json, const SensitivityResult& result);
void from_json(const Json& json, SensitivityResult& result);

std::string json_text(const LimitResult& result);
std::string json_text(const SizeResult& result);

}  // namespace analysis
