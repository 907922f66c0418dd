#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace cli {

enum ExitStatus { fine = 0, failure = 1, bad_input = 2, objective_missed = 3 };

// One subcommand. It keeps CLI11, which is slow to compile, out of the files in commands/.
// A name without a dash is positional. The targets must outlive the action: keep them in a shared_ptr that it holds.
class Command {
 public:
  struct Option {
    Option& required();
    Option& one_of(const std::vector<std::string>& words);
    Option& between(double least, double most);
    Option& ending_in(const std::vector<std::string>& endings);
    Option& takes_several();  // `--from A B C` as well as `--from A --from B`
    // It cannot change the result, so words() leaves it out and equal results are saved as equal files.
    Option& incidental();
    Option& clears(bool& flag);  // when it is given

    CLI::Option* parsed;
    std::vector<std::string> names;  // with their dashes; a positional argument has its bare name
    bool takes_value;
    std::vector<std::string> choices;
    bool changes_result = true;
  };

  Command(CLI::App* app, const std::deque<Command>& commands);

  void describe(const std::string& summary, const std::string& example);
  // A string, a list of strings, an int or a double.
  template <class T>
  Option& option(const std::string& key, T& target, const std::string& help);
  void flag(const std::string& key, bool& target, const std::string& help);

  // What it was given, from its name on, in a form that gives the same result again.
  std::vector<std::string> words() const;
  // The program's name and those words, quoted for a shell and without credentials.
  std::string line() const;

  const std::deque<Command>& all;
  std::string name;
  std::deque<Option> options;
  std::function<ExitStatus()> action;

 private:
  Option& add(CLI::Option* option);

  CLI::App* app_;
};

// One for each file in commands/.
void define_calibrate(Command& command);
void define_check(Command& command);
void define_compare(Command& command);
void define_completion(Command& command);
void define_explain(Command& command);
void define_fetch(Command& command);
void define_import(Command& command);
void define_init(Command& command);
void define_inspect(Command& command);
void define_limit(Command& command);
void define_merge(Command& command);
void define_report(Command& command);
void define_run(Command& command);
void define_schema(Command& command);
void define_size(Command& command);
void define_sweep(Command& command);
void define_validate(Command& command);

// To standard output.
void print(const std::string& text);
// Lines for standard error. Users' text in them cannot control the terminal.
void tell(const std::string& text);
void warn(const std::string& text);

using Progress = std::function<void(size_t done, size_t total)>;

// Shows the share done and the time left on standard error, once work has taken half a second, and only on a
// terminal. The line is cleared when `done` reaches `total`.
Progress progress_on_terminal();

}  // namespace cli
