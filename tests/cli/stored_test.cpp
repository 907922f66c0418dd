// Each archive in tests/stored holds what a release wrote: scenarios, a fit, and each command's JSON with the Markdown
// that the release made of it. The later ones also hold folders of output, a half-finished sweep and shards.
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
    for (const auto& file : std::filesystem::recursive_directory_iterator(scratch.path())) {
      std::filesystem::path path = file.path();
      CAPTURE(path);
      if (path.parent_path().filename() == "scenarios")
        CHECK(test::spawncast({"run", path, "--replications", "1"}).status % 3 == 0);
      if (path.extension() != ".md") continue;
      const std::set<double> then = figures_in(io::read_file(path));
      const std::set<double> now =
          figures_in(test::spawncast({"report", path.replace_extension(".json"), "--format", "markdown"}).out);
      CHECK(then.size() > 3);
      CHECK(std::ranges::includes(now, then));
    }
  }
  CHECK(releases > 0);
}
