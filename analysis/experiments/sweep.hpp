#pragma once

#include "analysis/experiments/compare.hpp"
#include "analysis/study/load.hpp"
#include "io/embedded.hpp"

namespace analysis {

inline constexpr size_t most_sweep_points = 2000;

// One --vary. The key `users` is the head count, with the arrival window fixed.
struct Axis {
  std::string key;
  std::vector<std::string> values;  // in YAML

  // `KEY=A,B,C`, where each may be a range, `FROM..TO` or `FROM..TO:STEP`. Throws io::InputError.
  static Axis parse(const std::string& text, const Study& study);
};

struct SweepRow {
  std::vector<std::string> values;  // one for each axis
  Load load;
  Estimates metrics;
  std::vector<Verdict> objectives;
  Bottleneck bottleneck;
  std::vector<Harm> harms;
  std::vector<Difference> differences;  // from the first row, for the shown metrics
  std::vector<Extrapolation> extrapolations;

  bool meets_objectives() const { return std::ranges::all_of(objectives, &Verdict::met); }
};

struct SweepResult {
  std::string name;
  int seed = 0;
  int replications = 0;
  std::vector<Axis> axes;
  std::vector<std::string> shown;  // the metrics that a summary lists
  std::vector<SweepRow> rows;      // every combination; the last axis changes fastest
  std::vector<std::string> warnings;
};

// A finished point. It lacks the row's values and differences, which come from its place among the others.
struct SweepPoint {
  size_t index = 0;
  SweepRow row;
  std::vector<Sample> samples;      // of each shown metric
  std::string build = io::build();  // of the program that simulated it
};

// A sweep whose points have all been checked, and none simulated. Every point meets the same users.
class Sweep {
 public:
  // Throws io::InputError.
  Sweep(Study study, const std::vector<Axis>& axes, const RunOptions& options,
        const std::vector<std::string>& shown = {});

  const SweepResult& outline() const { return outline_; }  // the result, without its rows
  size_t size() const { return heads_.size(); }
  // The points of one of `hands` shares that take about the same work; `hand` counts from 0.
  std::vector<size_t> dealt(size_t hand, size_t hands) const;
  // Hands over each point as soon as it is finished.
  void run(const std::vector<size_t>& indices, const std::function<void(SweepPoint)>& finished) const;

 private:
  Study study_;
  RunOptions options_;
  SweepResult outline_;
  std::vector<int> heads_;  // of each point
};

// Throws io::InputError if there are too many.
size_t count_points(const std::vector<Axis>& axes);
// Takes every point once, in any order. Points of different builds are named in a warning, and are not compared.
SweepResult assemble(SweepResult outline, std::vector<SweepPoint> points);

}  // namespace analysis
