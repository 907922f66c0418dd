#pragma once

#include <span>

#include "analysis/metrics/statistics.hpp"
#include "parameters/parameter.hpp"

namespace analysis {

// How many sets of values carry a fit's uncertainty into later runs.
inline constexpr size_t draw_count = 40;

struct FittedValue {
  models::Path path;
  models::Unit unit{};
  sim::Shape shape;    // a constant for a plain value
  std::string method;  // how it was found, or what to record so that it can be
  bool pinned = true;  // by the data; otherwise it keeps its prior, or its prior's proportion to others
  double low = 0;      // the 90% interval of the value, or of a distribution's mean
  double high = 0;
  std::vector<double> draws;  // factors; draw i of every value belongs together

  // Sets the interval and the draws from values of the mean that the data could as well have given.
  void set_uncertainty(std::vector<double> means);
};

struct Fit {
  std::vector<FittedValue> values;
  models::FitRange range;

  void put(FittedValue value);
  const FittedValue* find(const models::Path& path) const;
  // The values alone. `steady` replaces each distribution by its mean, to measure the rest without noise.
  models::Layer layer(bool steady = false) const;
  // With provenance: the overlay that `calibrate` writes.
  std::string overlay() const;
};

// Indices for one circular block bootstrap of `count` values in order of time. Blocks keep neighbours together, so
// that drift and autocorrelation widen the result.
std::vector<size_t> block_resample(size_t count, sim::Stream& stream);
// The means of many such resamples.
std::vector<double> bootstrap_means(std::span<const double> values, sim::Seed seed);

// A constant if the values hardly vary, a log-normal if they could be one, and otherwise their quantiles.
sim::Shape fit_shape(std::vector<double> values);

}  // namespace analysis
