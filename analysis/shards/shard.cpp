#include "analysis/shards/shard.hpp"

#include <charconv>
#include <filesystem>

#include <fmt/core.h>

#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

// 0 if it is not a whole number.
size_t whole_number(std::string_view text) {
  size_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

}  // namespace

ShardNumber ShardNumber::parse(const std::string& text) {
  const models::Names parts = io::split(text, '/');
  const ShardNumber number{whole_number(parts.front()), whole_number(parts.back())};
  if (parts.size() != 2 || number.index < 1 || number.index > number.count || number.count > most_sweep_points) {
    throw io::InputError(
        fmt::format("--shard {}: write I/N, as in 2/8, with I from 1 to N and N at most {}", text, most_sweep_points));
  }
  return number;
}

std::string ShardNumber::file_name() const { return fmt::format("shard-{}-of-{}.json", index, count); }

std::vector<std::string> shard_files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("shard-") && name.ends_with(".json")) paths.push_back(entry.path());
  }
  if (error) throw io::InputError(fmt::format("{}: cannot read it: {}", folder, error.message()));
  std::ranges::sort(paths, {}, [](const std::string& path) { return std::pair(path.size(), path); });  // 2 before 10
  return paths;
}

}  // namespace analysis
