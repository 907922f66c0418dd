#pragma once

#include <cstdint>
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
  class Option {
   public:
    explicit Option(CLI::Option* option) : option_(option) {}
    Option required();
    Option one_of(const std::vector<std::string>& choices);
    Option between(double least, double most);
    Option ending_in(const std::vector<std::string>& endings);
    Option takes_several();  // `--from A B C` as well as `--from A --from B`

   private:
    CLI::Option* option_;
  };

  explicit Command(CLI::App* app) : app_(app) {}

  void describe(const std::string& summary, const std::string& example);
  Option option(const std::string& name, std::string& target, const std::string& help);
  Option option(const std::string& name, std::vector<std::string>& target, const std::string& help);
  Option option(const std::string& name, int& target, const std::string& help);
  Option option(const std::string& name, double& target, const std::string& help);
  void flag(const std::string& name, bool& target, const std::string& help);

  std::function<ExitStatus()> action;

 private:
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

// The words that the program was started with, after its name. Those that cannot change the result are left out, such
// as --jobs, --format and --shard, so that saving them does not make equal results differ.
const std::vector<std::string>& arguments_that_matter();
// The program's name and those words, quoted for a shell.
std::string command_line();

}  // namespace cli
