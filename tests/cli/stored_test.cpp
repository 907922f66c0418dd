// Each archive in tests/stored holds what a release wrote: scenarios, a fit, and each command's JSON with the Markdown
// that the release made of it. The later ones also hold folders of output, a half-finished sweep and shards.
#include <algorithm>
#include <filesystem>
#include <set>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "analysis/saved/results.hpp"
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

// Every key of `then` is in `now`, with the same value.
void check_within(const analysis::Json& then, const analysis::Json& now) {
  if (!then.is_structured()) {
    if (then != now) FAIL_CHECK(then.dump() << " became " << now.dump());
    return;
  }
  for (size_t i = 0; then.is_array() && i < then.size(); ++i) check_within(then[i], now.at(i));
  if (then.is_array()) return;
  for (const auto& entry : then.items()) {
    if (entry.key() != "command_line" && entry.key() != "version") check_within(entry.value(), now.at(entry.key()));
  }
}

struct Stored {
  Stored() { io::extract_archive(test::source_path("tests/stored/8267c01.tar.gz"), "8267c01", scratch.path()); }

  test::Finished run(std::vector<std::string> words) const {
    words.insert(words.begin(), {"env", "-C", scratch.path(), test::program()});
    return test::execute(words);
  }

  template <class T>
  void check_read_whole(const std::string& name) const {
    CAPTURE(name);
    analysis::Json then = analysis::Json::parse(io::read_file(scratch.path(name + ".json")));
    T result;
    fields(analysis::Saved(then, true), result);
    check_within(then, analysis::Json::parse(json_text(result)));
  }

  test::Scratch scratch;
};

}  // namespace

TEST_CASE("what each release stored opens whole" * doctest::test_suite("long")) {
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

TEST_CASE_FIXTURE(Stored, "a stored result is read and written again with every key and value") {
  for (const char* name : {"run", "run-workloads"}) check_read_whole<analysis::AssessedRun>(name);
  for (const char* name : {"size", "size-advice", "size-infeasible"}) check_read_whole<analysis::AdviceResult>(name);
  check_read_whole<analysis::SweepResult>("sweep");
  check_read_whole<analysis::CompareResult>("compare");
  check_read_whole<analysis::LimitResult>("limit");
  check_read_whole<analysis::Calibrated>("calibrate");
  check_read_whole<analysis::Validation>("validate");
}

TEST_CASE_FIXTURE(Stored, "stored shards merge, and a stored sweep resumes") {
  CHECK(run({"merge", "shards", "--format", "csv"}).out == io::read_file(scratch.path("merged.csv")));
  std::vector<std::string> sweep{"sweep",          "class.yaml", "--vary", "users=10..40:10",
                                 "--replications", "2",          "--out",  "half"};
  const test::Finished resumed = run(sweep);
  CHECK(resumed.status == 0);
  CHECK(test::contains(resumed.err, "Resuming with 2 of 4 points finished."));
  CHECK(test::contains(resumed.err, "Another build of spawncast simulated row 2, 4"));
  CHECK(run(sweep).out == resumed.out);

  std::filesystem::remove(scratch.path("shards/shard-2-of-2.json"));
  sweep.back() = "shards";
  sweep.insert(sweep.end(), {"--shard", "2/2"});
  REQUIRE(run(sweep).status == 0);
  CHECK(run({"merge", "shards"}).out == resumed.out);
}

TEST_CASE_FIXTURE(Stored, "a stored folder of output can be written to again" * doctest::test_suite("long")) {
  CHECK(run({"report", "run-folder"}).status == 0);
  CHECK(run({"run", "class.yaml", "--out", "run-folder"}).status % 3 == 0);
  CHECK(run({"size", "scenarios/jupyterhub.yaml", "--out", "designs"}).status == 0);
}
