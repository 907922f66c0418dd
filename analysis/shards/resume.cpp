#include <filesystem>

#include <fmt/core.h>

#include "analysis/shards/shard.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace analysis {

namespace fs = std::filesystem;

namespace {

fs::path record_in(const std::string& folder) { return fs::path(folder) / "points/sweep.json"; }

// A shard in the folder may be made again.
SweepIdentity sweep_of_shard(const std::string& path) {
  SweepIdentity identity = read_shard(path).identity;
  io::allow_replacing(path);
  return identity;
}

}  // namespace

std::string SweepFolder::option_in(const std::string& path, const std::string& option) {
  std::error_code ignored;
  if (path.empty() || !fs::exists(path, ignored)) return "";
  if (fs::exists(record_in(path), ignored)) return read_identity(record_in(path)).settings[option];
  const std::vector<std::string> shards = shard_files_in(path);
  return shards.empty() ? "" : sweep_of_shard(shards.front()).settings[option];
}

SweepFolder::SweepFolder(std::string path, SweepIdentity identity)
    : path_(std::move(path)), identity_(std::move(identity)) {
  const auto require_ours = [&](const SweepIdentity& held) {
    if (held == identity_) return;
    throw io::InputError(fmt::format("{}: holds another sweep, in which {}. Choose another folder, or remove this one",
                                     path_, held.differences_from(identity_)));
  };
  const fs::path record = record_in(path_);
  std::error_code ignored;
  if (fs::exists(record, ignored)) {
    const SweepIdentity held = read_identity(record);
    require_ours(held);
    identity_ = held;
    return;
  }
  if (fs::exists(path_, ignored)) {  // it may hold shards that were copied without their points
    for (const std::string& file : shard_files_in(path_)) require_ours(sweep_of_shard(file));
  }
  io::write_file(record, identity_text(identity_));
}

std::string SweepFolder::path_of(size_t index) const {
  return fs::path(path_) / fmt::format("points/{}.json", index + 1);
}

std::vector<SweepPoint> SweepFolder::finished(const std::vector<size_t>& indices,
                                              std::vector<std::string>& warnings) const {
  std::vector<SweepPoint> points;
  for (const size_t index : indices) {
    if (!fs::exists(path_of(index))) continue;
    try {
      points.push_back(read_point(path_of(index), index, identity_));
    } catch (const io::InputError& error) {
      warnings.emplace_back(error.what());
      fs::remove(path_of(index));
    }
  }
  return points;
}

void SweepFolder::keep(const SweepPoint& point) const {
  io::write_file(path_of(point.index), point_text(point, identity_));
}

std::vector<SweepPoint> run_shard(const Sweep& sweep, ShardNumber number, const std::optional<SweepFolder>& folder,
                                  const std::function<void(const std::string&)>& tell) {
  std::vector<size_t> wanted = sweep.dealt(number.index - 1, number.count);
  std::vector<std::string> warnings;
  std::vector<SweepPoint> points = folder ? folder->finished(wanted, warnings) : std::vector<SweepPoint>();
  for (const std::string& warning : warnings) tell("warning: " + warning);
  if (!points.empty())
    tell(fmt::format("Resuming with {} of {} finished.", points.size(), io::counted(wanted.size(), "point")));
  for (const SweepPoint& point : points) std::erase(wanted, point.index);
  sweep.run(wanted, [&](SweepPoint point) {
    if (folder) folder->keep(point);
    points.push_back(std::move(point));
  });
  std::ranges::sort(points, {}, &SweepPoint::index);
  return points;
}

}  // namespace analysis
