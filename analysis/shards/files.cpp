#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "analysis/saved/results.hpp"
#include "analysis/saved/stored.hpp"
#include "analysis/shards/shard.hpp"
#include "io/error.hpp"
#include "io/file.hpp"

namespace analysis {

void fields(Saved saved, SweepIdentity& identity) {
  SAVE(identity, settings, files)
  if (const auto build = identity.settings.extract(SweepIdentity::build_key)) identity.build = build.mapped();
}

void fields(Saved saved, ShardNumber& number) { SAVE(number, index, count) }

void fields(Saved saved, SweepPoint& point) {
  SAVE(point, index, row, samples)
  if (saved.reading) point.build.clear();
  saved.added("build", point.build);
}

void fields(Saved saved, Shard& shard) {
  SAVE(shard, number, identity, command_line, outline, points)
  for (SweepPoint& point : shard.points) {
    if (point.build.empty()) point.build = shard.identity.build;
  }
}

struct KeptPoint {
  std::string sweep;  // its identity's digest
  SweepPoint point;
};
void fields(Saved saved, KeptPoint& kept) { SAVE(kept, sweep, point) }

namespace {

struct Sealed {
  const char* command;
  StoredKind kind;

  template <class T>
  std::string text(T content) const {
    Json json;
    const Saved file(json, false);
    write_heading(file, command, kind.format);
    file("content", content);
    try {
      file.derived("checksum", fingerprint(json["content"].dump()));
    } catch (const Json::type_error&) {  // to replace such bytes would change the merged output
      throw io::InputError("a path, a value or a name in the scenario is not UTF-8, so the sweep cannot be saved");
    }
    return json.dump(-1, ' ', true) + '\n';
  }

  template <class T>
  T open(const std::string& path, void (*check)(const T&) = nullptr) const {
    T value;
    kind.open(io::read_file(path), path, [&](Saved file) {
      const Json& json = file.json();
      if (json["command"] != command) {
        throw io::InputError(
            fmt::format("{}: is not {} but a saved {}; {}", path, kind.noun, json["command"].dump(), kind.remedy));
      }
      if (json.at("checksum") != fingerprint(json.at("content").dump()))
        throw models::ValueError("it was changed after it was written");
      file("content", value);
      if (check != nullptr) check(value);
    });
    return value;
  }
};

const Sealed shard_file{"shard", {"a shard", "make it again with `sweep --shard I/N`", shard_format}};
const Sealed identity_file{"sweep in progress", {"a sweep's record", "choose another folder for --out", shard_format}};
const Sealed point_file{"point", {"a point", "it is simulated again", shard_format}};

void check(const Shard& shard) {
  const size_t points = count_points(shard.outline.axes);
  const auto fits = [&](const SweepPoint& point) {
    return point.index < points && point.samples.size() == shard.outline.shown.size();
  };
  const auto [index, count] = shard.number;
  if (points == 0 || index < 1 || index > count || count > most_sweep_points || !shard.outline.rows.empty() ||
      !std::ranges::all_of(shard.points, fits))
    throw models::ValueError("its parts do not fit each other");
}

}  // namespace

std::string shard_text(const Shard& shard) { return shard_file.text(shard); }

Shard read_shard(const std::string& path) { return shard_file.open<Shard>(path, check); }

std::string identity_text(const SweepIdentity& identity) { return identity_file.text(identity); }

SweepIdentity read_identity(const std::string& path) { return identity_file.open<SweepIdentity>(path); }

std::string point_text(const SweepPoint& point, const SweepIdentity& sweep) {
  return point_file.text(KeptPoint{sweep.digest(), point});
}

SweepPoint read_point(const std::string& path, size_t index, const SweepIdentity& sweep) {
  auto kept = point_file.open<KeptPoint>(path);
  if (kept.sweep != sweep.digest() || kept.point.index != index)
    throw io::InputError(fmt::format("{}: is of another sweep or point; {}", path, point_file.kind.remedy));
  if (kept.point.build.empty()) kept.point.build = sweep.build;
  return std::move(kept.point);
}

}  // namespace analysis
