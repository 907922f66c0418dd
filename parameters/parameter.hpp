#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "io/document.hpp"
#include "parameters/layers.hpp"
#include "parameters/values.hpp"

namespace models {

inline constexpr const char* assumed = nullptr;  // a default that has no source

// How far a default, or a preset's value, may be from the truth.
struct Doubt {
  double least = 1;  // factors on the value
  double most = 1;
  const char* basis = nullptr;    // their source or reasoning
  const char* measure = nullptr;  // a command or a query that gives the real value
};

// How a parameter is declared, beside the model that uses it.
struct Spec {
  struct Rules {
    double least = 0;
    double most = 0;                 // 0: the unit's own generous limit
    bool positive = false;           // zero is refused
    bool unlimited = false;          // accepts `never` or `unlimited`
    bool fit = false;                // `calibrate` may set it
    std::optional<Unit> unit;        // of a plain double
    const char* bears_on = nullptr;  // the metric that it acts on most directly
    Doubt doubt;
  };

  Spec() = default;
  Spec(const char* text, Rules own) : help(text), rules(own) {}
  Spec(const char* text, const char* value = nullptr, const char* from = assumed)
      : help(text), fallback(value), source(from) {}
  Spec(const char* text, const char* value, const char* from, Rules own)
      : help(text), fallback(value), source(from), rules(own) {}

  const char* help = "";
  const char* fallback = nullptr;  // in YAML. Without one, the key is required unless its target is optional
  const char* source = assumed;    // of the default
  Rules rules;
};

// The load that a fit was made under, and what it was made from: the `fit` section of a calibrated layer.
struct FitRange {
  std::vector<std::pair<std::string, std::string>> recordings;  // name and fingerprint
  std::vector<std::pair<std::string, double>> load;             // metric name and its largest recorded value
};

// An entry of a layer's `provenance` section. It covers its key and everything below it in that layer.
struct Provenance {
  Origin origin = Origin::user;
  std::string source;
  std::string low;  // of the 90% interval of the value, or of a distribution's mean
  std::string high;
  std::vector<double> draws;  // factors on the value; each replication takes one
  std::shared_ptr<const FitRange> fit;
};

// The plausible range of a value, or of a distribution's mean.
struct Range {
  double low;
  double best;  // the value itself
  double high;
  std::string basis;

  // Half of the draws lie below the best estimate and half above, each half evenly on a logarithmic scale.
  double factor_at(double probability) const {
    return std::pow((probability < 0.5 ? low : high) / best, std::abs(2 * probability - 1));
  }
};

// One replication's values: a choice among the draws of calibrated ones, and a factor on each that has a range.
struct Draw {
  std::optional<size_t> index;
  std::map<std::string, double> factors;  // by key
};

// A row of the parameter table: a declaration and, in a loaded scenario, the value that it took.
struct Parameter {
  enum class Kind { section, collection, alternatives, value, distribution, flag, text, list, table };

  Path path;
  std::string key;
  Kind kind = Kind::value;
  std::optional<Unit> unit;
  Spec spec;
  bool required = false;
  bool may_have_range = false;
  std::vector<std::string> choices;

  io::Node value;  // null if unset; without its range
  std::optional<Range> range;
  Provenance provenance;
  std::string place;
  std::string file;  // that the value names, from the working folder

  bool is_leaf() const { return kind != Kind::section && kind != Kind::collection && kind != Kind::alternatives; }
  std::string type() const;
};

struct ParameterTable {
  std::vector<Parameter> rows;
  io::Node resolved;  // every value, as a scenario that needs no overlay

  // For a key that a user typed, or that only some scenarios have.
  const Parameter* find(std::string_view key) const;
  // Throws std::logic_error if there is no such key.
  const Parameter& at(const Path& path) const;
  // What `resolved` has there; null if nothing.
  const io::Node& value_at(const Path& path) const { return node_at(resolved, path); }
  // `resolved` as a file that gives the same results from any folder: with each value's origin, draws and fit.
  io::Node standalone() const;
};

// Reads a layer's `provenance` and `fit`, adding what is wrong with them to `errors`.
std::vector<std::pair<std::string, Provenance>> read_provenance(const Layer& layer, std::vector<std::string>& errors);

// `file:line:column`, of the value or of its key.
std::string place_of(const Layer& layer, const io::Node& node, bool of_key = false);

}  // namespace models
