#pragma once

#include "models/world/scenario.hpp"

namespace analysis {

// How a design has its nodes ready. `given` is the scenario's own way, whatever that is.
enum class Strategy { fixed, placeholders, prewarm, given };
const std::string& name_of(Strategy strategy);

// One way to install the platform.
struct Architecture {
  std::string name;
  std::string title;
  std::string preset;  // of the cluster
  models::HostsConfig::Manager manager{};
  int min_nodes = 1;
};

// What an administrator knows of the people, beyond what their groups say.
struct TeamConfig {
  std::optional<int> peak;  // people at once
  std::optional<double> average;
  sim::Duration day;
  bool changing = false;  // their workflows
  double margin = 0;
  std::optional<double> uptime;
  double growth = 0;
  std::vector<models::HostsConfig::Manager> existing;
};

// The `sizing` section: what `size` may choose among. An empty list leaves the choice to it.
struct SizingConfig {
  std::optional<size_t> pool;
  models::Names node_types;
  models::Names control_plane_types;
  std::vector<Strategy> strategies;
  int min_nodes = 1;
  std::optional<int> max_nodes;
  std::vector<size_t> services;
  bool pre_pull = true;
  bool rate_limits = true;
  bool protect_sessions = true;
  std::optional<bool> headroom;  // nothing for `auto`
  bool lose_zone = false;
  double confidence = 0;
  std::optional<double> runs_per_month;

  std::vector<Architecture> architectures;  // simplest first; if there are any, `size` chooses among them
  TeamConfig team;
  double server_uptime = 0;
  sim::Duration repair_time;

  bool wants_headroom() const { return headroom.value_or(true); }
  // Whether the scenario's own design may lie outside the choices.
  bool is_narrowed() const {
    return !node_types.empty() || !control_plane_types.empty() || !strategies.empty() || min_nodes > 1 || max_nodes;
  }
};
void declare(models::Section& section, SizingConfig& config, const models::Scenario& scenario);

}  // namespace analysis
