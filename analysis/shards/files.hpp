#pragma once

#include "analysis/shards/shard.hpp"

// The stored forms of shards and of a sweep's progress: JSON with a format, the program's version and a checksum.
// Each reader throws io::InputError, naming the path, unless the file is whole and unchanged.
namespace analysis {

inline constexpr int shard_format = 1;

std::string shard_text(const Shard& shard);
Shard read_shard(const std::string& path);

std::string identity_text(const SweepIdentity& identity);
SweepIdentity read_identity(const std::string& path);

std::string point_text(const SweepPoint& point, const SweepIdentity& sweep);
// Also throws if the file holds any other point than this one of this sweep.
SweepPoint read_point(const std::string& path, size_t index, const SweepIdentity& sweep);

}  // namespace analysis
