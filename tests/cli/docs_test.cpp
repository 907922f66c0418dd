#include <filesystem>

#include "io/file.hpp"
#include "io/text.hpp"
#include "tests/support/scenarios.hpp"

namespace fs = std::filesystem;
using test::contains;

namespace {

[[maybe_unused]] std::vector<std::string> pages() {
  std::vector<std::string> paths{test::source_path("README.md")};
  for (const auto& entry : fs::recursive_directory_iterator(test::source_path("docs"))) {
    if (entry.path().extension() == ".md") paths.push_back(entry.path());
  }
  return paths;
}

// The page's fenced blocks in one language, joined.
std::string blocks(const std::string& page, const std::string& language) {
  std::string text;
  bool inside = false;
  for (const std::string& line : io::split(io::read_file(page), '\n')) {
    if (line.starts_with("```")) {
      inside = line == "```" + language;
    } else if (inside) {
      text += line + '\n';
    }
  }
  return text;
}

}  // namespace

#ifndef __SANITIZE_ADDRESS__  // the searches would take many minutes, and have tests of their own
TEST_CASE("every command in the README and the docs runs" * doctest::test_suite("long")) {
  for (const std::string& page : pages()) {
    const std::string script = blocks(page, "sh");
    if (script.empty()) continue;
    const test::Scratch scratch;
    fs::create_directory_symlink(test::source_path("examples"), scratch.path("examples"));
    // A missed objective is an answer, not a fault.
    std::string program = R"(set -e; cd "$1"; spawncast() { "$program" "$@" || [ $? = 3 ]; }; program=$2)";
    program.append("\n").append(script);
    const test::Finished finished = test::execute({"bash", "-c", program, "bash", scratch.path(), test::program()});
    INFO(page, ": ", finished.err);
    CHECK(finished.status == 0);
  }
}
#endif

TEST_CASE("the scenario in the docs is valid, and the generated pages are current") {
  CHECK(test::study(blocks(test::source_path("docs/scenarios.md"), "yaml")).scenario.registered_users() == 300);
  const bool parameters = io::read_file(test::source_path("docs/parameters.md")) ==
                          test::spawncast({"explain", "--format", "markdown"}).out;
  CHECK_MESSAGE(parameters, "run: spawncast explain --format markdown > docs/parameters.md");
  const bool metrics = io::read_file(test::source_path("docs/metrics.md")) ==
                       test::spawncast({"explain", "metrics", "--format", "markdown"}).out;
  CHECK_MESSAGE(metrics, "run: spawncast explain metrics --format markdown > docs/metrics.md");
}

TEST_CASE("every command's help has an example") {
  for (const auto& entry : fs::directory_iterator(test::source_path("cli/commands"))) {
    const std::string name = entry.path().stem();
    INFO(name);
    CHECK(contains(test::spawncast({name, "--help"}).out, "spawncast " + name));
    CHECK(contains(test::spawncast({name, "--help"}).out, "Example:"));
  }
}
