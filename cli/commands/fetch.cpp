#include <filesystem>
#include <memory>

#include <fmt/core.h>

#include "analysis/recording/read.hpp"
#include "cli/command.hpp"
#include "io/file.hpp"

namespace cli {
namespace {

struct FetchArguments {
  analysis::FetchRequest request;
  std::string output = "prometheus.json";
};

ExitStatus fetch(FetchArguments arguments) {
  std::filesystem::path output = arguments.output;
  if (!output.has_filename() || std::filesystem::is_directory(output)) output /= FetchArguments().output;
  io::check_writable(output);
  arguments.request.progress = progress_on_terminal();
  const analysis::Fetched fetched = analysis::fetch(arguments.request);
  arguments.request.progress(1, 1);
  for (const std::string& warning : fetched.answer.warnings) tell("warning from Prometheus: " + warning);
  io::write_file(output, analysis::recording::format_answer(fetched.answer));
  tell(fmt::format("Saved {} series from {} in {}", fetched.answer.series.size(), fetched.source, output.string()));
  return fine;
}

}  // namespace

void define_fetch(Command& command) {
  command.describe(
      "Save what calibration needs from a Prometheus or Thanos",
      "spawncast fetch https://thanos.example.com --start 2025-04-24T09:00:00Z --end 2025-04-24T09:30:00Z");
  const auto arguments = std::make_shared<FetchArguments>();
  analysis::FetchRequest& request = arguments->request;
  command.option("url", request.url, "The server's address").required();
  command.option("-o,--out", arguments->output, "The file to write, or a folder to add it to");
  command.option("--start", request.start, "A date, Unix seconds, or a duration before the end (default: 1h)");
  command.option("--end", request.end, "A date, Unix seconds, or a duration before now (default: now)");
  command.option("--step", request.step, "Time between points (default: 1s to 15s, by the window's length)");
  command.option("--token-file", request.token_file,
                 "A file with a bearer token (default: the token in SPAWNCAST_TOKEN)");
  command.option("--ca-file", request.ca_file, "The certificate authority to trust, in PEM");
  command.action = [arguments] { return fetch(*arguments); };
}

}  // namespace cli
