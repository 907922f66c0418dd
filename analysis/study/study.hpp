#pragma once

#include "analysis/study/objective.hpp"
#include "analysis/study/sizing_config.hpp"
#include "models/world/scenario.hpp"

namespace analysis {

// Changes to a scenario, as a file for -f holds them. ScenarioEdit makes the usual ones.
struct Overlay {
  // Throws std::logic_error if no scenario has such a key.
  void set(const models::Path& path, io::Node value);
  void set(const models::Path& path, std::string text) { set(path, io::Node::scalar(std::move(text))); }
  void set(const models::Path& path, int count) { set(path, std::to_string(count)); }
  void remove(const models::Path& path) { set(path, io::Node{}); }
  // Adds the other's changes, which win.
  void add(const Overlay& other);

  std::vector<std::pair<models::Path, io::Node>> changes;
  io::Node root() const;
};

// A scenario, loaded, with what is asked of it. Change it by loading its layers with one more on top.
struct Study {
  // Throws io::InputError with every fault. Without a `draw`, every value is at its best estimate.
  static Study load(std::string name, const models::Layers& layers, const models::Draw* draw = nullptr);
  // The format itself: every key, with NAME for the entries of collections.
  static const models::ParameterTable& format();
  // Its row for a key of any scenario; null if there is none.
  static const models::Parameter* declaration_of(const models::Path& path);

  Study with(const std::vector<std::string>& assignments) const { return load(name, layers.with(assignments)); }
  Study overlaid(const Overlay& overlay) const;
  // Throws std::logic_error if it has no such metric.
  size_t metric_index(std::string_view metric) const;

  std::string name;
  models::Layers layers;
  models::Scenario scenario;
  std::vector<Objective> objectives;
  std::vector<Metric> metrics;  // the catalogue
  std::vector<Cohort> cohorts;
  models::ParameterTable parameters;
  SizingConfig sizing;
};

}  // namespace analysis
