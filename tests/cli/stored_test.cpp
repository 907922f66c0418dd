// Each archive in tests/stored holds what a release wrote: a resolved scenario, a fit, and every command's JSON with
// the Markdown that the release made of it.
#include <algorithm>
#include <filesystem>
#include <set>

#include <doctest/doctest.h>

#include "io/archive.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "tests/support/paths.hpp"

namespace {

// The wording may change from release to release; the figures may not.
std::set<double> figures_in(const std::string& text) {
  std::set<double> figures;
  for (const std::string& line : io::split(text, '\n')) {
    for (const std::string& word : io::split(line, ' ')) {
      if (const auto figure = io::to_number(word)) figures.insert(*figure);
    }
  }
  return figures;
}

}  // namespace

TEST_CASE("what each release stored opens whole") {
  int releases = 0;
  for (const auto& archive : std::filesystem::directory_iterator(test::source_path("tests/stored"))) {
    ++releases;
    const test::Scratch scratch;
    io::extract_archive(archive.path(), archive.path().filename(), scratch.path());
    CHECK(test::spawncast({"run", scratch.path("resolved.yaml"), "--replications", "2"}).status == 0);
    CHECK(test::spawncast({"check", "control-plane-lab", "-f", scratch.path("fit.yaml")}).status == 0);
    for (const std::string command : {"run", "sweep", "compare", "limit", "size", "calibrate", "validate"}) {
      CAPTURE(command);
      const std::string saved = scratch.path(command + ".json");
      const std::set<double> now = figures_in(test::spawncast({"report", saved, "--format", "markdown"}).out);
      const std::set<double> then = figures_in(io::read_file(scratch.path(command + ".md")));
      CHECK(then.size() > 3);
      CHECK(std::ranges::includes(now, then));
    }
  }
  CHECK(releases > 0);
}
