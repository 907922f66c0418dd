#pragma once

#include "analysis/experiments/sweep.hpp"
#include "analysis/shards/identity.hpp"

namespace analysis {

// The I/N of --shard.
struct ShardNumber {
  size_t index = 1;  // from 1
  size_t count = 1;

  // Throws io::InputError.
  static ShardNumber parse(const std::string& text);
  std::string file_name() const;  // shard-2-of-8.json
};

// Some of a sweep's points, with all that is needed to show the whole sweep once the others are there.
struct Shard {
  ShardNumber number;
  SweepIdentity identity;
  std::string command_line;  // of the whole sweep
  SweepResult outline;
  std::vector<SweepPoint> points;
};

// The files of a folder that are named as shards are, sorted.
std::vector<std::string> shard_files_in(const std::string& folder);

}  // namespace analysis
