#include <fmt/format.h>

#include "cli/options.hpp"

namespace cli {
namespace {

std::string arms_of(const Command& command) {
  std::vector<std::string> flags;
  std::vector<std::string> words;
  std::string arms;
  for (const Command::Option& option : command.options) {
    if (!option.names.front().starts_with('-')) {
      const bool scenario = option.names.front() == "scenario" || command.name == "compare";
      const auto own = scenario ? models::Layers::examples() : option.choices;
      words.insert(words.end(), own.begin(), own.end());
      continue;
    }
    flags.insert(flags.end(), option.names.begin(), option.names.end());
    if (!option.takes_value) continue;
    arms += fmt::format("    {0}:{1}) words='{2}' ;;\n", command.name,
                        fmt::join(option.names, " | " + command.name + ':'), fmt::join(option.choices, " "));
  }
  return arms + fmt::format("    {}:*) [[ $current == -* ]] && words='{}' || words='{}' ;;\n", command.name,
                            fmt::join(flags, " "), fmt::join(words, " "));
}

std::string bash_script(const std::deque<Command>& commands) {
  std::string names;
  std::string arms;
  for (const Command& command : commands) {
    names += command.name + ' ';
    arms += arms_of(command);
  }
  return fmt::format(R"sh(_spawncast() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=''
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}} in
{}  esac
  ((COMP_CWORD == 1)) && words='{}--help --version'
  COMPREPLY=($(compgen -W "$words" -- "$current"))
  # Files join the examples' names; where nothing matches, the shell offers them itself.
  if [[ $words == *{}* && ${{#COMPREPLY[@]}} -gt 0 ]]; then
    local IFS=$'\n'
    COMPREPLY+=($(compgen -f -- "$current"))
  fi
}}
complete -o default -o filenames -F _spawncast spawncast
)sh",
                     arms, names, models::Layers::examples().front());
}

}  // namespace

void define_completion(Command& command) {
  const auto shell = std::make_shared<std::string>();
  command.describe("Print a script that completes commands, options and examples in a shell.",
                   "source <(spawncast completion bash)");
  command.option("shell", *shell, "The shell that will read it").one_of({"bash", "zsh"}).required();
  command.action = [shell, &command] {
    print((*shell == "zsh"
               ? "autoload -U +X compinit bashcompinit\n(($+functions[compdef])) || compinit\nbashcompinit\n"
               : "") +
          bash_script(command.all));
    return fine;
  };
}

}  // namespace cli
