#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "io/text.hpp"

namespace cli {

Command::Option& Command::Option::required() {
  parsed->required();
  return *this;
}

Command::Option& Command::Option::one_of(const std::vector<std::string>& words) {
  parsed->check(CLI::IsMember(words));
  choices = words;
  return *this;
}

Command::Option& Command::Option::between(double least, double most) {
  parsed->check([=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= least && value <= most ? "" : fmt::format("{} is not between {} and {}", text, least, most);
  });
  return *this;
}

Command::Option& Command::Option::clears(bool& flag) {
  parsed->each([&flag](const std::string& /*text*/) { flag = false; });
  return *this;
}

Command::Option& Command::Option::ending_in(const std::vector<std::string>& endings) {
  parsed->check([=](const std::string& text) {
    const bool fits = std::ranges::any_of(endings, [&](const std::string& ending) { return text.ends_with(ending); });
    return fits ? "" : fmt::format("{} should end in {}", text, fmt::join(endings, " or "));
  });
  return *this;
}

Command::Option& Command::Option::takes_several() {
  parsed->allow_extra_args();
  return *this;
}

Command::Option& Command::Option::incidental() {
  changes_result = false;
  return *this;
}

Command::Command(CLI::App* app, const std::deque<Command>& commands) : all(commands), name(app->get_name()), app_(app) {
  add(app->get_help_ptr());
}

void Command::describe(const std::string& summary, const std::string& example) {
  app_->description(summary)->footer("Example:\n  " + example);
}

Command::Option& Command::add(CLI::Option* option) {
  Option& added = options.emplace_back(Option{option, {}, option->get_expected_min() > 0});
  for (const std::string& letter : option->get_snames()) added.names.push_back('-' + letter);
  for (const std::string& word : option->get_lnames()) added.names.push_back("--" + word);
  if (added.names.empty()) added.names.push_back(option->get_name(true));
  return added;
}

template <class T>
Command::Option& Command::option(const std::string& key, T& target, const std::string& help) {
  CLI::Option* added = app_->add_option(key, target, help);
  const bool list = std::is_same_v<T, std::vector<std::string>>;
  return add(list ? added->allow_extra_args(!key.starts_with('-')) : added->capture_default_str());
}
template Command::Option& Command::option(const std::string&, std::string&, const std::string&);
template Command::Option& Command::option(const std::string&, std::vector<std::string>&, const std::string&);
template Command::Option& Command::option(const std::string&, int&, const std::string&);
template Command::Option& Command::option(const std::string&, double&, const std::string&);

void Command::flag(const std::string& key, bool& target, const std::string& help) {
  add(app_->add_flag(key, target, help));
}

std::vector<std::string> Command::words() const {
  std::vector<std::string> positional{name};
  std::vector<std::string> named;
  std::map<const CLI::Option*, size_t> seen;
  for (const CLI::Option* given : app_->parse_order()) {
    const Option& option = *std::ranges::find(options, given, &Option::parsed);
    const std::string& key = option.names.front();
    const std::string& value = given->results().at(seen[given]++);
    if (!option.changes_result) continue;
    if (!key.starts_with('-')) {
      positional.push_back(value.starts_with('-') ? "./" + value : value);
    } else if (option.takes_value) {
      named.insert(named.end(), {key, value});
    } else {
      named.push_back(value == "true" ? key : fmt::format("{}={}", key, value));
    }
  }
  positional.insert(positional.end(), named.begin(), named.end());
  return positional;
}

std::string Command::line() const {
  std::vector<std::string> shown = words();
  for (size_t i = 1; i < shown.size(); ++i) {
    const bool assignment = shown[i - 1] == "--set" || shown[i - 1] == "--vary" || shown[i - 1] == "--change";
    if (!assignment) shown[i] = io::without_credentials(shown[i]);
  }
  return "spawncast " + io::shell_words(shown);
}

void print(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stdout); }
void tell(const std::string& text) { std::fprintf(stderr, "%s\n", io::printable_lines(text).c_str()); }
void warn(const std::string& text) { tell("warning: " + io::printable(text)); }

}  // namespace cli
