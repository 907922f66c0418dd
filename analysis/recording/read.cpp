#include "analysis/recording/read.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "analysis/recording/reader.hpp"
#include "io/archive.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

namespace fs = std::filesystem;
using namespace recording;

// An error names the file, whose path may name a user that another file has told of.
Outcome read_one(const Reader& reader, const File& file, Findings& findings) {
  try {
    return reader.read(file, findings);
  } catch (const io::InputError& error) {
    std::string message = error.what();
    const std::string shown = file.shown();
    if (!message.starts_with(shown)) throw;
    std::string path = shown.substr(file.origin().size());
    for (const auto& [key, user] : findings.users) {
      if (!user.number) path = io::without_word(std::move(path), user.name);
    }
    throw io::InputError(file.origin() + path + message.substr(shown.size()));
  }
}

void read_with(const Reader& reader, const std::vector<const File*>& files, Findings& findings) {
  struct Tally {
    size_t files = 0;
    std::set<std::string> notes;
  };
  std::map<bool, Tally> by_use;
  for (const File* file : files) {
    Outcome outcome = read_one(reader, *file, findings);
    ++by_use[outcome.used].files;
    by_use[outcome.used].notes.merge(outcome.notes);
  }
  for (const auto& [used, tally] : by_use) {
    (used ? findings.recording.used : findings.recording.ignored)
        .push_back(
            fmt::format("{} ({}): {}", reader.kind, io::counted(tally.files, "file"), fmt::join(tally.notes, "; ")));
  }
}

void read_files(const std::vector<File>& files, Findings& findings) {
  std::vector<Reader> readers;
  // A file goes to the first reader that matches. Of two sources of the same facts the more exact comes first, and so
  // does the narrower of two formats that look alike.
  for (const auto& some : {configuration_readers(), test_results_readers(), steps_csv_readers(), hub_log_readers(),
                           autoscalers_readers(), pod_times_readers(), query_answers_readers(), metric_text_readers(),
                           grafana_csv_readers(), kubernetes_readers(), database_readers()})
    readers.insert(readers.end(), some.begin(), some.end());
  std::map<const Reader*, std::vector<const File*>> by_reader;
  for (const File& file : files) {
    const auto reader = std::ranges::find_if(readers, [&](const Reader& r) { return r.matches(file); });
    by_reader[reader == readers.end() ? nullptr : &*reader].push_back(&file);
  }
  for (const Reader& reader : readers) read_with(reader, by_reader[&reader], findings);
  if (const size_t others = by_reader[nullptr].size(); others > 0) {
    findings.recording.ignored.push_back(
        fmt::format("other ({}): not a format that calibration uses", io::counted(others, "file")));
  }
}

// The example recordings are found from any folder: beside an installed program, or in the checkout that built it.
std::optional<fs::path> shipped_example(const std::string& location) {
  std::error_code absent;
  if (!location.starts_with("examples/recordings/") || fs::exists(location, absent)) return std::nullopt;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", absent).parent_path().parent_path();
  for (const fs::path& folder : {prefix / "share/spawncast" / location, prefix / location}) {
    if (fs::is_directory(folder, absent)) return folder;
  }
  return std::nullopt;
}

void read_path(const std::string& location, Findings& findings) {
  if (const auto folder = shipped_example(location)) return read_files(list_files(*folder, location), findings);
  std::error_code error;
  const fs::file_status status = fs::status(location, error);
  if (error) throw io::InputError(fmt::format("{}: cannot read it: {}", location, error.message()));
  if (fs::is_directory(status)) return read_files(list_files(location, location), findings);

  const io::TemporaryFolder scratch;
  std::string path = location;
  if (!fs::is_regular_file(status)) {  // a pipe can be read only once
    path = scratch.path() + "/.piped";
    io::write_file(path, io::read_file(location));
  }
  const File file(path, location, "");
  if (fs::is_empty(path)) throw io::InputError(location + ": is empty; save it again from its source");
  if (!is_archive(file)) return read_files({file}, findings);
  io::extract_archive(path, location, scratch.path());
  read_files(list_files(scratch.path(), location), findings);
}

// Gives the URL without credentials.
std::string read_url(const std::string& location, Findings& findings) {
  Fetched fetched = fetch({.url = location});
  const std::set<std::string> kept = keep_answer(std::move(fetched.answer), std::nullopt, findings);
  findings.recording.used.push_back(fmt::format("Prometheus queries: {}", fmt::join(kept, "; ")));
  return fetched.source;
}

bool holds_measurements(const Recording& r) {
  return !r.users.empty() || !r.pods.empty() || !r.pulls.empty() || !r.spawn_histogram.empty() ||
         r.throttled_spawns > 0 || !r.control_plane.empty() || !r.api_requests.empty() || !r.listed_objects.empty() ||
         !r.workload_cores.empty() || !r.workload_memory.empty() || !r.control_plane_memory.empty() ||
         !r.queue_depth.empty() || !r.autoscalers.empty();
}

Recording finish(Findings findings, const std::string& shown, const std::string& name) {
  Recording recording = assemble(std::move(findings));
  recording.name = name;
  if (holds_measurements(recording)) return recording;
  std::string message = shown + ": holds no measurement that calibration can use";
  for (const std::string& line : recording.used) message += "\n  read " + line;
  for (const std::string& line : recording.ignored) message += "\n  ignored " + line;
  for (const std::string& line : recording.warnings) message += "\n  " + line;
  throw io::InputError(
      message +
      "\nGive test results, a JupyterHub log, `kubectl get pods -o json`, Prometheus series over time, "
      "or a UTF-8 CSV with the columns user, step, start and end.");
}

}  // namespace

Recording read_recording(const std::string& location) {
  Findings findings;
  if (is_url(location)) {
    const std::string source = read_url(location, findings);
    return finish(std::move(findings), source, source);
  }
  read_path(location, findings);
  const fs::path whole = fs::absolute(location).lexically_normal();
  return finish(std::move(findings), location, (whole.has_filename() ? whole : whole.parent_path()).filename());
}

}  // namespace analysis
