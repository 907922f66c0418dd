#pragma once

#include "analysis/sizing/machines.hpp"
#include "analysis/sizing/rushes.hpp"
#include "analysis/study/edit.hpp"
#include "analysis/study/replication.hpp"

namespace analysis {

// In every count here, more costs more and is safer.
struct PoolDesign {
  static constexpr std::array lead_factors{0.5, 0.75, 1.0, 1.5};
  static constexpr int quarters = 4;

  size_t type = 0;  // in PoolSpace::types
  Strategy strategy = Strategy::fixed;
  // A fixed pool's nodes, a pre-warmed pool's minimum, the placeholders that always run, or what a given pool gains.
  int base = 0;
  std::vector<int> warm;  // the same, in each of the pool's windows
  int lead = 0;           // in lead_factors
  int on_demand = 0;      // quarters of the pool's spot share that are not spot after all
};

struct Design {
  std::vector<PoolDesign> pools;
  int control_plane = 0;   // in Space::control_planes
  std::vector<int> knobs;  // the level of each of Space::knobs
  bool given = false;      // the scenario's own design instead
};

// A setting that costs little or nothing, in levels.
struct Knob {
  int least = 0;
  int given = 0;
  int most = 0;
  bool takes_nodes = false;
  std::function<void(ScenarioEdit&, int level)> apply;
};

// Those that the scenario's `sizing` and its provider let `size` change.
std::vector<Knob> knobs_of(const Study& study);

struct PoolSpace {
  std::vector<Strategy> strategies;  // only `given` if it keeps its own design
  std::vector<NodeType> types;       // the likeliest to be cheapest first
  std::vector<Window> windows;
  std::vector<size_t> images;  // of its notebooks
  int floor = 0;               // of an autoscaled pool
  int fewest = 0;              // at its largest
  size_t family = 0;           // the first of the pools that share pods with it
  bool has_pods = false;

  bool is_given() const { return strategies.front() == Strategy::given; }
};

// The designs for one head count, and what each means as a scenario.
class Space {
 public:
  // `study` already has that head count.
  explicit Space(Study of);

  // With room for every session at once, so that a run shows what the pools need. Then they learn that from its runs.
  Overlay survey() const;
  void learn(const std::vector<Replication>& surveyed);

  // With more of everything than it should need, `growth` times over.
  PoolDesign upper_bound(size_t pool, size_t type, Strategy strategy) const;
  Design upper_bound() const;
  Overlay overlay_of(const Design& design) const;
  // The design's own study with a node lost in each pool, and on request with a zone lost. Each has a name.
  std::vector<std::pair<std::string, Overlay>> stresses(const Study& designed) const;

  int max_of(size_t pool, const PoolDesign& design) const;
  sim::Duration lead_of(size_t pool, const PoolDesign& design, const Window& window, int nodes) const;
  int workers() const;  // at the peak

  Study study;
  size_t main_pool;
  std::vector<PoolSpace> pools;
  std::vector<models::Machine> control_planes;
  std::vector<Knob> knobs;
  int growth = 1;
  bool take_turns = false;  // pools that scale may each have all of the quota, at different times

 private:
  void set_pool(ScenarioEdit& edit, size_t pool, const PoolDesign& design) const;
  void set_warm_up(ScenarioEdit& edit, size_t pool, const PoolDesign& design) const;
  int most_of(const NodeType& type, Strategy strategy) const;
  // Among how many zones the disks of its users divide a pool.
  int zones_tied(size_t pool) const;
  void set_bounds(size_t pool, const std::vector<int>& others);
  void shortlist(size_t pool, double filled_hours);

  models::Scenario slow_;  // with each uncertain input near the slow end of its range
};

// Whether more of this input is slower.
bool more_is_slower(const models::Parameter& row);

}  // namespace analysis
