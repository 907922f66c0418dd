#include "analysis/report/saved.hpp"

#include <filesystem>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "analysis/report/assessed_run.hpp"
#include "analysis/report/calibration_summary.hpp"
#include "analysis/report/compare_summary.hpp"
#include "analysis/report/limit_summary.hpp"
#include "analysis/report/search_reports.hpp"
#include "analysis/report/size_summary.hpp"
#include "analysis/report/sweep_summary.hpp"
#include "analysis/saved/search_json.hpp"
#include "analysis/saved/stored.hpp"
#include "analysis/saved/sweep_json.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using Show = void (*)(const Json&, SavedResult&);

template <class T, Document (*summarize)(const T&), Document (*report)(const T&)>
void show(const Json& json, SavedResult& saved) {
  const auto result = json.get<T>();
  saved.summary = summarize(result);
  saved.report = report(result);
}

// By the `command` that saved it.
const std::map<std::string, Show>& shows() {
  static const std::map<std::string, Show> all{
      {"run", show<AssessedRun, summarize_assessed, report_assessed>},
      {"sweep", show<SweepResult, summarize_sweep, report_sweep>},
      {"compare", show<CompareResult, summarize_compare, report_compare>},
      {"limit", show<LimitResult, summarize_limit, report_limit>},
      {"size", show<SizeResult, summarize_size, report_size>},
      {"calibrate", show<Calibrated, summarize_calibration, report_calibration>},
      {"validate", show<Validation, summarize_validation, report_validation>}};
  return all;
}

}  // namespace

SavedResult open_saved(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(path, unreadable)) return open_saved(path + "/result.json");
  SavedResult saved{io::read_file(path)};
  const StoredKind kind{"a result", "save a result with --format json", result_format};
  kind.open(saved.json, path, [&](const Json& json) {
    if (json["command"] == "shard") throw io::InputError(path + ": is a shard; give them all to `spawncast merge`");
    const auto found = shows().find(json["command"]);
    if (found == shows().end())
      throw io::InputError(
          fmt::format("{}: this program has no report for the command {}", path, json["command"].dump()));
    saved.reproduction = {json.value("command_line", ""), json.at("version")};
    found->second(json, saved);
  });
  return saved;
}

std::optional<Result> read_saved_run(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  const std::string text = io::read_file(path);
  // A scenario may be JSON too, but has no such key.
  if (!io::trim(text).starts_with('{') || text.substr(0, 200).find("\"format\"") == std::string::npos)
    return std::nullopt;
  const Json json = Json::parse(open_saved(path).json);
  if (const std::string command = json.at("command"); command != "run")
    throw io::InputError(fmt::format("{}: is a result of `{}`; save one with `run --format json`", path, command));
  return json.get<Result>();
}

}  // namespace analysis
