#include <csignal>
#include <cstdio>
#include <deque>
#include <set>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/usage.hpp"
#include "io/error.hpp"
#include "io/shell.hpp"
#include "io/version.hpp"

namespace cli {
namespace {

std::map<const CLI::Option*, std::vector<std::string>> choices_by_option;

}  // namespace

Command::Option Command::Option::required() { return Option(option_->required()); }
Command::Option Command::Option::one_of(const std::vector<std::string>& choices) {
  choices_by_option[option_] = choices;
  return Option(option_->check(CLI::IsMember(choices)));
}
Command::Option Command::Option::between(double least, double most) {
  const auto check = [=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= least && value <= most ? "" : fmt::format("{} is not between {} and {}", text, least, most);
  };
  return Option(option_->check(check));
}
Command::Option Command::Option::ending_in(const std::vector<std::string>& endings) {
  const auto check = [=](const std::string& text) {
    const bool fits = std::ranges::any_of(endings, [&](const std::string& ending) { return text.ends_with(ending); });
    return fits ? "" : fmt::format("{} should end in {}", text, fmt::join(endings, " or "));
  };
  return Option(option_->check(check));
}
Command::Option Command::Option::takes_several() { return Option(option_->allow_extra_args()); }

void Command::describe(const std::string& summary, const std::string& example) {
  app_->description(summary)->footer("Example:\n  " + example);
}
Command::Option Command::option(const std::string& name, std::string& target, const std::string& help) {
  return Option(app_->add_option(name, target, help)->capture_default_str());
}
Command::Option Command::option(const std::string& name, std::vector<std::string>& target, const std::string& help) {
  return Option(app_->add_option(name, target, help)->allow_extra_args(!name.starts_with('-')));
}
Command::Option Command::option(const std::string& name, int& target, const std::string& help) {
  return Option(app_->add_option(name, target, help)->capture_default_str());
}
Command::Option Command::option(const std::string& name, double& target, const std::string& help) {
  return Option(app_->add_option(name, target, help)->capture_default_str());
}
void Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
}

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

std::vector<std::string> started_with;
std::vector<Usage> all_usages;

Usage usage_of(const CLI::App& subcommand) {
  Usage usage{subcommand.get_name()};
  for (const CLI::Option* option : subcommand.get_options()) {
    Usage::Option& added =
        usage.options.emplace_back(Usage::Option{{}, choices_by_option[option], option->get_expected_min() > 0});
    for (const std::string& name : option->get_snames()) added.names.push_back('-' + name);
    for (const std::string& name : option->get_lnames()) added.names.push_back("--" + name);
    if (added.names.empty()) added.names.push_back(option->get_name(true));
  }
  return usage;
}

void remember_command_line(int argc, char** argv) {
  const std::set<std::string> left_out{"--jobs", "--format", "--out",  "--report", "--shard",
                                       "--emit", "--shards", "--cpus", "--image"};
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    const std::string name = word.substr(0, word.find('='));
    if (!left_out.contains(name)) {
      started_with.push_back(word);
    } else if (name == word) {
      ++i;
    }
  }
}

ExitStatus dispatch(int argc, char** argv) {
  remember_command_line(argc, argv);
  CLI::App app("Capacity planning for notebook platforms on Kubernetes.", "spawncast");
  app.set_version_flag("--version", fmt::format("spawncast {}", io::version()));
  app.require_subcommand(0, 1)->footer("Example:\n  spawncast run openshift-ai-300");
  std::deque<std::pair<CLI::App*, Command>> commands;
  for (const auto& [name, define] : definitions) {
    CLI::App* subcommand = app.add_subcommand(name);
    define(commands.emplace_back(subcommand, Command(subcommand)).second);
    all_usages.push_back(usage_of(*subcommand));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? fine : bad_input;
  }
  for (auto& [subcommand, command] : commands) {
    if (subcommand->parsed()) return command.action();
  }
  std::fputs(app.help().c_str(), stderr);
  return bad_input;
}

}  // namespace

const std::vector<std::string>& arguments_that_matter() { return started_with; }
std::string command_line() { return "spawncast " + io::shell_words(started_with); }
const std::vector<Usage>& usages() { return all_usages; }

}  // namespace cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write beyond `ulimit -f` fails, and its partial file is removed
  try {
    const cli::ExitStatus status = cli::dispatch(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::runtime_error(fmt::format("cannot write the output: {}", std::strerror(errno)));
    return status;
  } catch (const io::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return cli::bad_input;
  } catch (const std::bad_alloc&) {
    std::fputs("spawncast: out of memory; give it smaller files, fewer users or fewer --jobs\n", stderr);
    return cli::failure;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spawncast: %s\n", error.what());
    return cli::failure;
  }
}
