#pragma once

#include "analysis/study/study.hpp"

namespace analysis {

// A parameter's value times `factor`, within its range. Nothing if it is unset, zero, unlimited or not a quantity,
// or if that leaves it as it was.
std::optional<io::Node> scaled(const models::Parameter& parameter, double factor);

// Builds an overlay for one study. It knows which keys go together, so that its callers need not.
class ScenarioEdit {
 public:
  static constexpr int most_nodes = 20000;

  explicit ScenarioEdit(const Study& of, Overlay start = {}) : study(of), overlay(std::move(start)) {}

  template <class Value>
  void set(const models::Path& path, Value value) {
    overlay.set(path, std::move(value));
  }
  // These two change nothing if the study has no value there.
  void remove(const models::Path& path);
  void scale(const models::Path& section, std::initializer_list<const char*> keys, double factor);

  models::Path pool_key(size_t pool, const char* key) const { return {"cluster", "pools", pools()[pool].name, key}; }
  // The pool starts at `min` and follows no schedule.
  void set_range(size_t pool, int min, int max);
  void fix_pool(size_t pool, int nodes) { set_range(pool, nodes, nodes); }
  // Never lowers it. A fixed pool stays fixed.
  void raise_max(size_t pool, double nodes);
  // Every count that the pool and its node-sized placeholders have, less what is `lost` of it.
  void remove_nodes(size_t pool, const std::function<int(int)>& lost);
  // These replace whatever overrode the old machine's facts.
  void set_machine(size_t pool, const models::Machine& to);
  void set_control_plane(const models::Machine& to);
  void set_infra(const models::Machine& to);
  // Whether the scenario gives CPU, memory or a price of its own for the pool or the control plane at this path.
  bool overrides_machine(const models::Path& path) const { return !overrides_at(path).empty(); }
  // A fixed count, or both ends of its autoscaler's range, with nodes enough for them.
  void scale_replicas(const models::ReplicaConfig& set, double factor);

  Study applied() const { return study.overlaid(overlay); }

  const Study& study;
  Overlay overlay;

 private:
  const std::vector<models::PoolConfig>& pools() const { return study.scenario.cluster.pools; }
  std::vector<models::Path> overrides_at(const models::Path& machine) const;
  void set_machine(const models::Path& path, const models::Machine& from, const models::Machine& to);
};

// The key below a section.
inline models::Path operator/(models::Path path, std::string key) {
  path.push_back(std::move(key));
  return path;
}

}  // namespace analysis
