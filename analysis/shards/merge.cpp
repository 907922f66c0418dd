
#include <filesystem>

#include <fmt/format.h>

#include "analysis/shards/shard.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

using Faults = std::vector<std::string>;

struct Found {
  std::string path;
  Shard shard;
};

std::vector<Found> read_all(const std::vector<std::string>& paths, Faults& faults) {
  std::vector<Found> found;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const auto files = std::filesystem::is_directory(path, ignored) ? shard_files_in(path) : std::vector{path};
    if (files.empty()) faults.push_back(path + ": holds no shard-I-of-N.json; a shard writes it when it has finished");
    for (const std::string& file : files) {
      try {
        found.push_back({file, read_shard(file)});
      } catch (const io::InputError& error) {
        faults.emplace_back(error.what());
      }
    }
  }
  return found;
}

// The first of those that have the most company.
const Found& typical(const std::vector<Found>& found) {
  std::vector<std::string> kinds;
  kinds.reserve(found.size());
  for (const auto& [path, shard] : found)
    kinds.push_back(SweepIdentity{shard.identity.settings, shard.identity.files}.digest() +
                    std::to_string(shard.number.count));
  const auto most =
      std::ranges::max_element(kinds, {}, [&](const auto& kind) { return std::ranges::count(kinds, kind); });
  return found[most - kinds.begin()];
}

// `2,5-7`, as `sbatch --array` takes them.
std::string as_ranges(const std::vector<size_t>& numbers) {
  std::vector<std::string> ranges;
  for (size_t from = 0, to = 0; from < numbers.size(); from = ++to) {
    while (to + 1 < numbers.size() && numbers[to + 1] == numbers[to] + 1) ++to;
    ranges.push_back(from == to ? std::to_string(numbers[to]) : fmt::format("{}-{}", numbers[from], numbers[to]));
  }
  return fmt::format("{}", fmt::join(ranges, ","));
}

void check_set(const std::vector<Found>& found, Faults& faults) {
  const auto& [model_path, model] = typical(found);
  const size_t count = model.number.count;
  std::map<size_t, std::string> paths;  // by the shard's number
  for (const auto& [path, shard] : found) {
    if (shard.identity != model.identity) {
      faults.push_back(fmt::format("{}: is of another sweep than {}: {}", path, model_path,
                                   shard.identity.differences_from(model.identity)));
    } else if (shard.number.count != count) {
      faults.push_back(fmt::format("{}: is shard {}/{}, but {} is {}/{}; give every shard the same N", path,
                                   shard.number.index, shard.number.count, model_path, model.number.index, count));
    } else if (const auto [first, added] = paths.emplace(shard.number.index, path); !added) {
      faults.push_back(fmt::format("{}: shard {}/{} is repeated, after {}; give it once", path, shard.number.index,
                                   count, first->second));
    }
  }
  std::vector<size_t> missing;
  for (size_t index = 1; index <= count; ++index) {
    if (!paths.contains(index)) missing.push_back(index);
  }
  if (missing.size() == 1) {
    faults.push_back(fmt::format("shard {0}/{1} is missing; run the sweep with --shard {0}/{1}", missing[0], count));
  } else if (!missing.empty()) {
    faults.push_back(fmt::format("shards {0} of {1} are missing; run the sweep with --shard I/{1} for each",
                                 as_ranges(missing), count));
  }
}

}  // namespace

Merged merge(const std::vector<std::string>& paths) {
  Faults faults;
  std::vector<Found> found = read_all(paths, faults);
  if (!found.empty()) check_set(found, faults);
  if (!faults.empty()) throw io::InputError(fmt::format("{}", fmt::join(faults, "\n")));

  const Shard& first =
      std::ranges::min_element(found, {}, [](const Found& one) { return one.shard.number.index; })->shard;
  std::vector<SweepPoint> points;
  for (Found& one : found) std::ranges::move(one.shard.points, std::back_inserter(points));
  std::vector<int> copies(count_points(first.outline.axes));
  for (const SweepPoint& point : points) ++copies.at(point.index);
  if (std::ranges::any_of(copies, [](int count) { return count != 1; }))
    throw io::InputError("the shards do not hold each point once; make them again with `sweep --shard I/N`");
  return {assemble(first.outline, std::move(points)), first.command_line};
}

}  // namespace analysis
