#include <filesystem>

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "io/text.hpp"
#include "parameters/layers.hpp"
#include "tests/support/odd_names.hpp"
#include "tests/support/scenarios.hpp"

using test::contains;
using test::spawncast;
using Words = std::vector<std::string>;

namespace {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(contains(text, from));
  return text.replace(text.find(from), from.size(), to);
}

struct Small {
  test::Scratch scratch;
  std::string scenario = scratch.write("<script>.yaml", test::odd_names);
  Words run{"run", scenario, "--replications", "2"};
};

}  // namespace

TEST_CASE("init: what it writes is valid and seats everyone on every platform") {
  const test::Scratch scratch;
  for (const std::string& platform : models::Layers::presets("platform")) {
    INFO(platform);
    const test::Finished init = spawncast({"init", "--platform", platform, "--users", "30", "--memory", "6Gi"});
    const std::string path = scratch.write("new.yaml", init.out);
    const test::Finished check = spawncast({"check", path});
    CHECK(contains(check.out, "Users: 30."));
    const std::string caveat = test::study(init.out).scenario.platform.caveat;
    CHECK(check.err == (caveat.empty() ? "" : "warning: " + caveat + '\n'));
    const test::Finished run = spawncast({"run", path, "--replications", "1", "--set",
                                          "objectives.pods.unschedulable.peak=<= 0", "--set", "run.hold=1s"});
    CHECK_MESSAGE(run.status == 0, run.out, run.err);
  }
}

TEST_CASE("init: the schema line names a file that is there, and nothing is overwritten") {
  const test::Scratch scratch;
  REQUIRE(spawncast({"init", "-o", scratch.path("new.yaml")}).status == 0);
  const std::string written = io::read_file(scratch.path("new.yaml"));
  const std::string line = io::split(written, '\n').front();
  REQUIRE(line.starts_with("# yaml-language-server: $schema="));
  CHECK(io::read_file(scratch.path(line.substr(line.find('=') + 1))) == spawncast({"schema"}).out);

  CHECK(spawncast({"init", "--users", "7", "-o", scratch.path("new.yaml")}).status == 2);
  CHECK(io::read_file(scratch.path("new.yaml")) == written);
}

TEST_CASE("init: a bad flag is named") {
  for (const Words& flags : {Words{"--memory", "4"}, {"--within", "soon"}, {"--users", "0"}, {"--platform", "x"}}) {
    const test::Finished init = spawncast(Words{"init"} + flags);
    CHECK(init.status == 2);
    CHECK(init.err.starts_with(flags[0]));
    CHECK(init.out.empty());
  }
  CHECK(contains(spawncast({"init", "--memory", "3Ti"}).err, "no pool of a catalogue machine seats"));
}

TEST_CASE_FIXTURE(Small, "report: every command's saved result is shown as it was the first time") {
  const Words few{"--replications", "2"};
  for (const Words& command :
       {run, run + Words{"--sensitivity"}, Words{"sweep", scenario, "--vary", "users=4,8"} + few,
        Words{"compare", scenario, scenario} + few, Words{"limit", scenario, "--up-to", "20"} + few}) {
    INFO(command.front(), " ", command.back());
    const test::Finished first = spawncast(command + Words{"--format", "json", "--report", scratch.path("first.md")});
    REQUIRE_MESSAGE(first.status == 0, first.err);
    const std::string saved = scratch.write("saved.json", first.out);
    CHECK(spawncast({"report", saved, "--format", "json", "--report", scratch.path("again.md")}).out == first.out);
    const auto tables = [&](const char* name) {
      Words lines = io::split(io::read_file(scratch.path(name)), '\n');
      // Saved time series are rounded, which can move the last digit of a chart's outline.
      std::erase_if(lines, [](const std::string& line) { return contains(line, "█") || contains(line, "constant"); });
      return lines;
    };
    CHECK(tables("again.md") == tables("first.md"));
  }
}

TEST_CASE_FIXTURE(Small, "report: the saved command leaves out what cannot change the result") {
  const std::string saved = spawncast(run + Words{"--jobs", "1", "--format", "json"}).out;
  CHECK(spawncast(run + Words{"--format=json", "--jobs=2", "--out", scratch.path("out")}).out == saved);
  REQUIRE(spawncast({"report", scratch.path("out"), "--report", scratch.path("r.md")}).status == 0);
  CHECK(contains(io::read_file(scratch.path("r.md")), "\nspawncast run '" + scenario + "' --replications 2\n"));
}

TEST_CASE_FIXTURE(Small, "report: what is not a whole saved result is refused with the reason") {
  const std::string good = spawncast(run + Words{"--format", "json"}).out;
  const std::vector<std::pair<std::string, const char*>> cases{
      {good.substr(0, good.size() / 2), "cut short"},
      {"", "is not JSON"},
      {test::odd_names, "is not JSON"},
      {R"({"kind": "Pod"})", "not a result of spawncast"},
      {"[1, 2]", "not a result of spawncast"},
      {std::string(100000, '['), "nested too deeply"},
      {replaced(good, R"("format": 1)", R"("format": 2)"), "upgrade spawncast"},
      {replaced(good, R"("command": "run")", R"("command": "dance")"), "dance"},
      {replaced(good, R"("peaks")", R"("hills")"), "key 'peaks' not found"},
      {replaced(good, R"("users.running": [)", R"("users.running": [1,)"), "ragged"},
      {replaced(good, R"("max": 3)", R"("max": 2000000000)"), "damaged"}};
  for (const auto& [text, reason] : cases) {
    const std::string path = scratch.write("bad.json", text);
    const test::Finished report = spawncast({"report", path, "--report", scratch.path("r.html")});
    CHECK(report.status == 2);
    CHECK(report.err.starts_with(path));
    CHECK_MESSAGE(contains(report.err, reason), report.err);
  }
  CHECK_FALSE(std::filesystem::exists(scratch.path("r.html")));
}

TEST_CASE_FIXTURE(Small, "report: a file of an unknown kind is refused before anything runs") {
  const test::Finished refused = spawncast(run + Words{"--report", scratch.path("r.pdf")});
  CHECK(refused.status == 2);
  CHECK(contains(refused.err, ".html or .md"));
  CHECK(refused.out.empty());
}

TEST_CASE_FIXTURE(Small, "report: names that look like markup or formulas stay text in Markdown and CSV") {
  REQUIRE(spawncast(run + Words{"--out", scratch.path("out"), "--report", scratch.path("r.md")}).status == 0);
  const std::string markdown = io::read_file(scratch.path("r.md"));
  const std::string prose = markdown.substr(0, markdown.find("\n```")) + markdown.substr(markdown.rfind("\n```"));
  CHECK_FALSE(contains(prose, "<"));
  CHECK(contains(prose, "users.&lt;script&gt;.count"));
  CHECK(contains(prose, "users.=1+1.count"));

  const std::string users = io::read_file(scratch.path("out/users.csv"));
  CHECK(contains(users, "'=1+1"));
  CHECK(contains(users, "<script>"));
  const std::string sweep =
      spawncast({"sweep", scenario, "--vary", "description==1+1,+x", "--replications", "1", "--format", "csv"}).out;
  CHECK(contains(sweep, "'=1+1"));
  for (const std::string& csv : {users, sweep, io::read_file(scratch.path("out/timeline.csv"))}) {
    for (const char* formula : {",=", ",\"=", "\n=", "\n\"=", "\n+"}) CHECK_FALSE(contains(csv, formula));
  }
}
