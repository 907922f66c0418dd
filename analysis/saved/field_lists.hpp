#pragma once

#include "analysis/saved/json.hpp"
#include "analysis/saved/json_fields.hpp"

// What the saved results of sweeps and of searches share.
namespace analysis::field_lists {

// Each type lists its fields once, in a function that is given one of these two.
struct Writer {
  template <class T>
  void operator()(const char* key, const T& value) const {
    json[key] = value;
  }
  void operator()(const char* key, const io::Node& node) const { json[key] = node_json(node); }
  void operator()(const char* key, const Estimate& estimate) const { json[key] = estimate_json(estimate); }
  void operator()(const char* key, models::Unit unit) const { json[key] = estimate_json({.unit = unit})["unit"]; }

  Json& json;
};

struct Reader {
  template <class T>
  void operator()(const char* key, T& value) const {
    json.at(key).get_to(value);
  }
  void operator()(const char* key, io::Node& node) const { node = io::parse_yaml(json.at(key).dump(), key); }
  void operator()(const char* key, Estimate& estimate) const { estimate = read_estimate(key, json.at(key)); }
  void operator()(const char* /*key*/, models::Unit& unit) const { unit = read_unit(json); }

  const Json& json;
};

void load_fields(auto& load, auto field) {
  field("users", load.users);
  field("counts", load.noun);
  field("window", load.window);
  field("arrivals_per_minute", load.per_minute);
}

void bottleneck_fields(auto& cause, auto field) {
  field("kind", cause.kind);
  field("subject", cause.subject);
  field("sentence", cause.sentence);
}

void study_fields(auto& result, auto field) {
  field("name", result.name);
  field("seed", result.seed);
  field("replications", result.replications);
}

}  // namespace analysis::field_lists
