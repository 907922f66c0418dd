#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/run/result.hpp"

// Saved results. Keys are only ever added, so that every release opens what an earlier one saved.
namespace analysis {

using Json = nlohmann::ordered_json;
inline constexpr int result_format = 1;

void to_json(Json& json, const Result& result);
void from_json(const Json& json, Result& result);
void to_json(Json& json, const Estimates& estimates);
void from_json(const Json& json, Estimates& estimates);
void to_json(Json& json, const Verdict& verdict);
void from_json(const Json& json, Verdict& verdict);
Json estimate_json(const Estimate& estimate);
models::Unit read_unit(const Json& json);  // from its key `unit`
Estimate read_estimate(const std::string& name, const Json& json);
Json node_json(const io::Node& node);

// The keys that every saved result starts with: `format`, `command` and `version`.
Json json_envelope(const std::string& command);
std::string json_text(const Json& json);
std::string json_text(const Result& result);
// The text of a JSON object, with one more key.
std::string with_key(const std::string& object, const std::string& key, const std::string& value);

}  // namespace analysis
