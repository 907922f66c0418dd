#include <csignal>
#include <cstring>
#include <span>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/command.hpp"
#include "io/embedded.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace cli {
namespace {

constexpr std::pair<const char*, void (*)(Command&)> definitions[] = {{"calibrate", define_calibrate},
                                                                      {"check", define_check},
                                                                      {"compare", define_compare},
                                                                      {"completion", define_completion},
                                                                      {"explain", define_explain},
                                                                      {"fetch", define_fetch},
                                                                      {"import", define_import},
                                                                      {"init", define_init},
                                                                      {"inspect", define_inspect},
                                                                      {"limit", define_limit},
                                                                      {"merge", define_merge},
                                                                      {"report", define_report},
                                                                      {"run", define_run},
                                                                      {"schema", define_schema},
                                                                      {"size", define_size},
                                                                      {"sweep", define_sweep},
                                                                      {"validate", define_validate}};

// The value of an unknown option is not repeated, since it may be a password.
std::string unexpected(const std::vector<std::string>& words) {
  const auto option = std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  if (option == words.end()) return words.front() + ": was not expected";
  return option->substr(0, option->starts_with("--") ? option->find('=') : 2) + ": is not an option of this command";
}

ExitStatus dispatch(int argc, char** argv) {
  CLI::App app("Capacity planning for notebook platforms on Kubernetes.", "spawncast");
  app.set_version_flag("--version", fmt::format("spawncast {}", io::version()));
  app.require_subcommand(0, 1)->footer("Example:\n  spawncast run openshift-ai-300");
  std::deque<Command> commands;
  for (const auto& [name, define] : definitions) define(commands.emplace_back(app.add_subcommand(name), commands));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return static_cast<ExitStatus>(app.exit(error));
    const std::vector<std::string> extras = app.remaining(true);
    throw io::InputError((extras.empty() ? error.what() : unexpected(extras)) +
                         "\nRun with --help for more information.");
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.action();
  }
  std::fputs(app.help().c_str(), stderr);
  return bad_input;
}

// An error may quote any argument, such as a URL that was given in place of a file.
ExitStatus fail(ExitStatus status, std::string message, int argc, char** argv) {
  for (const std::string word : std::span(argv, argc)) {
    for (const std::string& part : {word, word.substr(word.find('=') + 1)})
      message = io::replaced(message, part, io::without_credentials(part));
  }
  tell(message);
  return status;
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
  // A write then fails instead of ending the program: beyond `ulimit -f`, or to a reader that has gone, as `head` does.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  try {
    const cli::ExitStatus status = cli::dispatch(argc, argv);
    if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && errno != EPIPE)
      throw std::runtime_error(fmt::format("cannot write the output: {}", std::strerror(errno)));
    return status;
  } catch (const io::InputError& error) {
    return cli::fail(cli::bad_input, error.what(), argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("spawncast: out of memory; give it smaller files, fewer users or fewer --jobs\n", stderr);
    return cli::failure;
  } catch (const std::exception& error) {
    return cli::fail(cli::failure, std::string("spawncast: ") + error.what(), argc, argv);
  }
}
