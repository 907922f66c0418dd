#pragma once

#include "analysis/shards/shard.hpp"

namespace analysis {

// Where a sweep keeps each point as it finishes. Several shards may use one folder at the same time.
class SweepFolder {
 public:
  // Creates it. Throws io::InputError, and changes nothing, if it holds another sweep.
  SweepFolder(std::string path, SweepIdentity identity);

  // Of these points, those that were finished before. One whose file is unusable is left out, with a warning.
  std::vector<SweepPoint> finished(const std::vector<size_t>& indices, std::vector<std::string>& warnings) const;
  void keep(const SweepPoint& point) const;

 private:
  std::string path_of(size_t index) const;

  std::string path_;
  SweepIdentity identity_;
};

// The points of the shard, by index. With a folder, only those that it lacks are simulated, and they are kept there.
// `tell` is given warnings and how much is left to do.
std::vector<SweepPoint> run_shard(const Sweep& sweep, ShardNumber number, const std::optional<SweepFolder>& folder,
                                  const std::function<void(const std::string&)>& tell);

}  // namespace analysis
