#include "analysis/shards/files.hpp"

#include <fmt/core.h>

#include "analysis/saved/json_fields.hpp"
#include "analysis/saved/stored.hpp"
#include "analysis/saved/sweep_json.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/version.hpp"

namespace analysis {

JSON_FIELDS(SweepIdentity, settings, files)
JSON_FIELDS(ShardNumber, index, count)
JSON_FIELDS(SweepPoint, index, row, samples)
JSON_FIELDS(Shard, number, identity, command_line, outline, points)

namespace {

struct Sealed {
  const char* command;
  StoredKind kind;

  std::string text(const Json& content) const {
    Json json = json_envelope(command);
    try {
      json.update({{"format", kind.format}, {"checksum", fingerprint(content.dump())}, {"content", content}});
    } catch (const Json::type_error&) {  // to replace such bytes would change the merged output
      throw io::InputError("a path, a value or a name in the scenario is not UTF-8, so the sweep cannot be saved");
    }
    return json.dump() + '\n';
  }

  template <class Read>
  auto open(const std::string& path, Read read) const {
    decltype(read(Json())) value;
    kind.open(io::read_file(path), path, [&](const Json& json) {
      if (json["command"] != command) {
        throw io::InputError(
            fmt::format("{}: is not {} but a saved {}; {}", path, kind.noun, json["command"].dump(), kind.remedy));
      }
      if (const std::string version = json.at("version"); version != io::version()) {
        throw io::InputError(fmt::format("{}: was made by spawncast {}, and this is {}; use that version, or {}", path,
                                         version, io::version(), kind.remedy));
      }
      if (json.at("checksum") != fingerprint(json.at("content").dump()))
        throw models::ValueError("it was changed after it was written");
      value = read(json["content"]);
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

Shard read_shard(const std::string& path) {
  return shard_file.open(path, [](const Json& json) {
    auto shard = json.get<Shard>();
    check(shard);
    return shard;
  });
}

std::string identity_text(const SweepIdentity& identity) { return identity_file.text(identity); }

SweepIdentity read_identity(const std::string& path) {
  return identity_file.open(path, [](const Json& json) { return json.get<SweepIdentity>(); });
}

std::string point_text(const SweepPoint& point, const SweepIdentity& sweep) {
  return point_file.text({{"sweep", sweep.digest()}, {"point", point}});
}

SweepPoint read_point(const std::string& path, size_t index, const SweepIdentity& sweep) {
  return point_file.open(path, [&](const Json& json) {
    if (json.at("sweep") != sweep.digest() || json.at("point").at("index") != index)
      throw io::InputError(fmt::format("{}: is of another sweep or point; {}", path, point_file.kind.remedy));
    return json["point"].get<SweepPoint>();
  });
}

}  // namespace analysis
