// A Prometheus data directory or its tarball. Only promtool reads that format.
#include <algorithm>
#include <cstring>
#include <filesystem>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/recording/metrics.hpp"
#include "analysis/recording/reader.hpp"
#include "io/archive.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

namespace fs = std::filesystem;

bool is_block(const std::string& name) {
  constexpr size_t ulid_length = 26;
  return name.size() == ulid_length && name.find_first_not_of("0123456789ABCDEFGHJKMNPQRSTVWXYZ") == std::string::npos;
}

// The data directory that the file is part of.
std::optional<fs::path> database_of(const File& file) {
  const fs::path folder = fs::path(file.path()).parent_path();
  const std::string name = folder.filename();
  if (is_block(name) || name == "wal" || name == "chunks_head") return folder.parent_path();
  const std::string above = folder.parent_path().filename();
  if (is_block(above) || above == "wal") return folder.parent_path().parent_path();
  return std::nullopt;
}

// promtool writes into the directory that it reads and needs a `wal` there, so it gets a view of the user's.
void make_view(const fs::path& database, const fs::path& view, const std::string& shown) {
  fs::create_directories(view / "wal");
  for (const fs::directory_entry& entry : fs::directory_iterator(database.empty() ? "." : database)) {
    const std::string name = entry.path().filename();
    if (!is_block(name) && name != "wal" && name != "chunks_head") continue;
    // promtool passes over a block without its description, and would give part of the data.
    if (is_block(name) && !fs::exists(entry.path() / "meta.json")) {
      throw io::InputError(fmt::format("{}: block {} has no meta.json; copy the data directory again", shown, name));
    }
    for (const fs::directory_entry& part : fs::recursive_directory_iterator(entry)) {
      if (!part.is_regular_file()) continue;
      const fs::path target = view / name / part.path().lexically_relative(entry);
      fs::create_directories(target.parent_path());
      if (is_block(name)) {
        fs::create_symlink(fs::absolute(part), target);
      } else {
        fs::copy_file(part, target);
        fs::permissions(target, fs::perms::owner_write, fs::perm_options::add);
      }
    }
  }
}

// Gives what it prints.
std::string promtool(std::vector<std::string> words, const std::string& shown) {
  const io::TemporaryFolder scratch;
  const std::string out = scratch.path() + "/out";
  const std::string err = scratch.path() + "/err";
  words.insert(words.begin(), "promtool");
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) {
    throw io::InputError(
        fmt::format("{}: a Prometheus data directory is read by promtool, which did not start: {}; put "
                    "promtool 2.42 or later on PATH",
                    shown, std::strerror(error)));
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw io::InputError(fmt::format("{}: promtool could not read it: {}; copy it again, or use a newer promtool",
                                     shown, without_user_names(io::split(io::trim(io::read_file(err)), '\n').front())));
  }
  return io::read_inflated(out, shown);
}

std::string dump(const fs::path& database, const std::string& shown) {
  const io::TemporaryFolder view;
  make_view(database, view.path(), shown);
  // `dump` passes over damaged chunks and still succeeds; the extended analysis reads every one and does not.
  for (const fs::directory_entry& entry : fs::directory_iterator(view.path())) {
    const std::string name = entry.path().filename();
    if (is_block(name)) promtool({"tsdb", "analyze", "--extended", view.path(), name}, shown);
  }
  std::vector<std::string_view> names;
  for (const Metric& metric : metrics()) names.push_back(metric.name);
  return promtool({"tsdb", "dump", fmt::format(R"(--match={{__name__=~"{}"}})", fmt::join(names, "|")), view.path()},
                  shown);
}

// Whether saved queries have made the slow step needless. It is settled once, so that databases add to each other.
bool is_needless(Findings& findings) {
  const SeriesStore& series = findings.series;
  if (findings.seen.contains("a database")) return false;
  if (series.has(metric::api_requests) && (series.has(metric::node_cpu) || series.has(metric::process_cpu)))
    return true;
  findings.seen.insert("a database");
  return false;
}

constexpr const char* needless = "other files have the CPU and the API requests";

Outcome read_directory(const File& file, Findings& findings) {
  if (is_needless(findings)) return passed_over(needless);
  const fs::path database = *database_of(file);
  if (!findings.first_sight("database " + database.string())) return {true, {}};
  return {true, read_metric_text(dump(database, file.origin()), file.origin(), findings)};
}

Outcome read_tarball(const File& file, Findings& findings) {
  if (file.name().find("prometheus") == std::string::npos && file.name().find("tsdb") == std::string::npos) {
    return passed_over("give it as a recording of its own");
  }
  if (is_needless(findings)) return passed_over(needless);
  const io::TemporaryFolder scratch;
  io::extract_archive(file.path(), file.shown(), scratch.path());
  std::set<fs::path> databases;
  for (const File& part : list_files(scratch.path(), file.shown())) {
    if (const auto database = database_of(part)) databases.insert(*database);
  }
  if (databases.empty()) return passed_over("no Prometheus data directory within");
  std::set<std::string> kept;
  for (const fs::path& database : databases)
    kept.merge(read_metric_text(dump(database, file.shown()), file.shown(), findings));
  return took_metrics(kept);
}

}  // namespace

std::vector<Reader> database_readers() {
  return {{"Prometheus data directory",
           [](const File& file) { return !file.relative().empty() && database_of(file).has_value(); }, read_directory},
          {"archive within the recording", is_archive, read_tarball}};
}

}  // namespace analysis::recording
