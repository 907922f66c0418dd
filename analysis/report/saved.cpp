#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/core.h>
#include <fmt/format.h>

#include "analysis/report/answers.hpp"
#include "analysis/report/sections.hpp"
#include "analysis/saved/stored.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"

namespace analysis {
namespace {

using Show = void (*)(Saved, SavedResult&);

template <class T>
void show(Saved file, SavedResult& saved) {
  T result;
  fields(file, result);
  if constexpr (std::is_same_v<T, AssessedRun>) saved.run = result.result;
  saved.summary = summary_of(result);
  saved.report = report_of(result);
}

// By the `command` that saved it.
const std::map<std::string, Show>& shows() {
  static const std::map<std::string, Show> all{{"run", show<AssessedRun>},       {"sweep", show<SweepResult>},
                                               {"compare", show<CompareResult>}, {"limit", show<LimitResult>},
                                               {"size", show<AdviceResult>},     {"calibrate", show<Calibrated>},
                                               {"validate", show<Validation>}};
  return all;
}

}  // namespace

SavedResult open_saved(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(path, unreadable)) return open_saved(path + "/result.json");
  SavedResult saved{io::read_file(path)};
  const StoredKind kind{"a result", "save a result with --format json", result_format};
  kind.open(saved.json, path, [&](Saved file) {
    const auto command = file.get<std::string>("command");
    if (command == "shard") throw io::InputError(path + ": is a shard; give them all to `spawncast merge`");
    const auto found = shows().find(command);
    if (found == shows().end())
      throw io::InputError(fmt::format("{}: this program has no report for the command {}", path, command));
    // Release 0.1.0 saved a URL with its password.
    models::Names words = io::split(file.has("command_line") ? file.get<std::string>("command_line") : "", ' ');
    for (std::string& word : words) {
      if (word.find("://") == std::string::npos) continue;
      const bool quoted = word.starts_with('\'') && word.ends_with('\'');
      word = quoted ? io::shell_words({io::without_credentials(word.substr(1, word.size() - 2))})
                    : io::without_credentials(word);
    }
    saved.reproduction = {fmt::to_string(fmt::join(words, " ")), file.get<std::string>("version")};
    found->second(file, saved);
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
  std::optional<Result> run = open_saved(path).run;
  if (!run) throw io::InputError(path + ": is the result of another command; save one with `run --format json`");
  return run;
}

std::string Reproduction::added_to(const std::string& json) const {
  return with_key(json, "command_line", command_line);
}

Document Reproduction::added_to(Document report) const {
  Document section;
  section.heading("How to reproduce it");
  if (command_line.empty()) {
    section.paragraph(fmt::format("Made by spawncast {}. The command was not saved with the result.", version));
  } else {
    section.paragraph(fmt::format("With spawncast {} and the same files, this gives the same numbers:", version));
    section.add(Document::Code{command_line});
  }
  const auto appendix = std::ranges::find_if(report.blocks, [](const Document::Block& block) {
    const auto* heading = std::get_if<Document::Heading>(&block);
    return heading != nullptr && heading->rank == Document::Rank::appendix;
  });
  report.blocks.insert(appendix, section.blocks.begin(), section.blocks.end());
  return report;
}

}  // namespace analysis
