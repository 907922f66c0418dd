#include "cli/output_folder.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/core.h>
#include <fnmatch.h>

#include "analysis/saved/stored.hpp"
#include "io/error.hpp"
#include "io/file.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

// A line for each file that was written: its fingerprint and its name. It tells our files from copies and edits.
constexpr const char* record_name = ".spawncast-files";

struct Written {
  const char* command;
  const char* name;  // both are shell patterns
  const char* start;
};
constexpr Written written[] = {{"run", "result.json", R"({*"format"*"command": "run"*)"},
                               {"run", "users.csv", "user,group,arrived_s,outcome,*"},
                               {"run", "timeline.csv", "time_s,users.running,*"},
                               {"size", "users-+([0-9])?(-*).yaml", "# An overlay for *"},
                               {"size", "users-+([0-9]).helm.yml", "*"},
                               {"sweep", "result.json", R"({*"format"*"command": "sweep"*)"},
                               {"sweep", "points/sweep.json", "*"},
                               {"sweep", "shard-+([0-9])-of-+([0-9]).json", "*"}};

// Not through io::read_file(), which would make it an input of the command.
std::string contents_of(const fs::path& path) {
  std::error_code absent;
  std::ostringstream bytes;
  if (fs::is_regular_file(path, absent)) bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

// The command whose output the file looks like, if any.
const char* writer_of(const fs::path& folder, const std::string& name) {
  for (const Written& kind : written) {
    if (fnmatch(kind.name, name.c_str(), FNM_EXTMATCH) != 0) continue;
    const std::string start = contents_of(folder / name).substr(0, 60);
    if (!start.empty() && fnmatch(kind.start, start.c_str(), 0) == 0) return kind.command;
  }
  return nullptr;
}

std::string record_line(const std::string& name, const std::string& bytes) {
  return fmt::format("{} {}\n", analysis::fingerprint(bytes), name);
}

}  // namespace

OutputFolder::OutputFolder(std::string path, const std::string& command, const std::vector<std::string>& names)
    : path_(std::move(path)) {
  const fs::path folder = path_;
  io::check_writable(folder / record_name);
  const std::string record = contents_of(folder / record_name);
  std::vector<std::string> present{"points/sweep.json"};
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) present.push_back(entry.path().filename());
  for (const std::string& name : present) {
    const char* writer = writer_of(folder, name);
    if (writer != nullptr && writer != command) {
      throw io::InputError(
          fmt::format("{}: holds the output of `{}` ({}); choose another folder for --out", path_, writer, name));
    }
    const bool listed = record.find(' ' + name + '\n') != std::string::npos;
    // A sweep keeps no record, and nor did release 0.1.0.
    const bool ours = record.empty()
                          ? writer != nullptr
                          : listed && record.find(record_line(name, contents_of(folder / name))) != std::string::npos;
    if (ours) ours_.push_back(name);
    if (listed) require_ours(name);
  }
  for (const std::string& name : names) require_ours(name);
}

void OutputFolder::require_ours(const std::string& name) const {
  const fs::path file = fs::path(path_) / name;
  if (exists(symlink_status(file)) && std::ranges::count(ours_, name) == 0) {
    throw io::InputError(
        file.string() +
        ": is not as spawncast wrote it, so it is not replaced; move it, or choose another folder for --out");
  }
  io::check_writable(file);
}

void OutputFolder::replace(const std::map<std::string, std::string>& files) const {
  const fs::path folder = path_;
  std::map<std::string, std::optional<std::string_view>> changes;
  for (const std::string& name : ours_) changes[folder / name] = std::nullopt;
  std::string record = "The files that spawncast wrote here, and may replace:\n";
  for (const auto& [name, bytes] : files) {
    require_ours(name);
    changes[folder / name] = bytes;
    record += record_line(name, bytes);
  }
  changes[folder / record_name] = record;
  io::write_files(changes);
}

}  // namespace cli
