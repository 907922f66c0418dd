#pragma once

#include "analysis/import/site.hpp"
#include "models/cluster/machine.hpp"

namespace analysis::importing {

// The scenario's pools: those that the files show, and those that must be assumed for a pod that fits none.
class Pools {
 public:
  // Nodes that are alike, and that the same sizes select, make one pool. The draft must have its presets.
  Pools(Site& site, const std::vector<Size>& sizes);

  // Decides size.pools. If a machine must be assumed, it also has room for `largest`.
  void place(Size& size, const models::Resources& requests, const models::Resources& largest);
  void write(const Size& usual);

  const std::vector<Pool>& all() const { return pools_; }
  // The draft as it loads with only this pool and one user. Throws io::InputError.
  static Study probe(const Draft& draft, const io::Node& pool);

 private:
  void count_system_pods();
  io::Node describe(const Pool& pool) const;
  bool measure(Pool& pool);
  void add(Pool pool);
  std::vector<const Pool*> candidates(const Size& size, const models::Resources& requests);
  bool add_assumed(const Size& size, const models::Resources& largest);
  void write_control_plane();

  Site& site_;
  std::vector<Pool> pools_;
  std::set<std::string> names_;
  std::set<std::string> assumed_;
  std::optional<models::Resources> system_;
};

// Writes a service for each autoscaler, and finds it a pool.
void write_services(Site& site, Pools& pools);

// Whether an image's name suggests that users run it.
bool is_notebook_image(const CachedImage& image);

// The shape that a cloud's naming rule implies for a type outside the catalogue, with no price.
std::optional<models::Machine> shape_by_name(const std::string& type);
// What to try, in order, where no file names a machine.
std::vector<std::string> usual_types(const std::string& cluster_preset, bool gpus, bool much_memory);

}  // namespace analysis::importing
