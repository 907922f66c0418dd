#include <filesystem>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "analysis/report/answers.hpp"
#include "analysis/report/sections.hpp"
#include "analysis/saved/results.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/paths.hpp"

using analysis::Json;
using test::contains;
using Words = std::vector<std::string>;

namespace {

struct Classroom {
  test::Finished run(const std::string& command, Words words) const {
    words.insert(words.begin(), {command, scenario, "--replications", replications});
    return test::spawncast(words);
  }
  Json json(const std::string& command, Words words) const {
    words.insert(words.end(), {"--format", "json"});
    return Json::parse(run(command, words).out);
  }

  std::string replications = "3";
  test::Scratch folder;
  std::string scenario = folder.write("class.yaml", test::classroom_yaml);
};

}  // namespace

TEST_CASE_FIXTURE(Classroom, "each design that size writes meets its objectives on another seed") {
  const Json result = json("size", {"--users", "10,40", "--out", folder.path("designs")});
  REQUIRE(result["designs"].size() == 2);
  CHECK(result["replications"] == 3);
  for (const Json& design : result["designs"]) {
    const std::string overlay = folder.path("designs/users-" + design["users"].dump() + ".yaml");
    const test::Finished rerun = run("run", {"-f", overlay, "--seed", "77", "--format", "json"});
    CHECK(rerun.status == 0);
    CHECK(Json::parse(rerun.out)["metrics"]["users.succeeded"]["value"] == design["users"]);
    const Json same = json("run", {"-f", folder.write("inline.json", design["overlay"].dump()), "--seed",
                                   design["result"]["seed"].dump()});
    CHECK(same["metrics"] == design["metrics"]);
  }
}

TEST_CASE_FIXTURE(Classroom, "a saved search reads back to the same summary, whatever --jobs was") {
  const auto check = [&]<class T>(const char* command, Words words, T saved) {
    words.insert(words.end(), {"--jobs", "1"});
    Json file = json(command, words);
    fields(analysis::Saved(file, true), saved);
    words.back() = "3";
    CHECK(to_terminal(summary_of(saved)) == run(command, words).out);
  };
  check("sweep", {"--vary", "users=10,40"}, analysis::SweepResult());
  check("compare", {"--change", "users.class.count=40"}, analysis::CompareResult());
  check("limit", {"--up-to", "50"}, analysis::LimitResult());
  check("size", {"--thorough", "--set", "sizing.node_types=m6i.xlarge"}, analysis::AdviceResult());
}

TEST_CASE_FIXTURE(Classroom, "saved runs compare as their scenarios do") {
  const std::string a = folder.write("a.json", json("run", {}).dump());
  const std::string b = folder.write("b.json", json("run", {"--set", "platform.poll_interval=20s"}).dump());
  const Json saved = Json::parse(test::spawncast({"compare", a, b, "--format", "json"}).out);
  CHECK(saved["paired"] == true);
  CHECK(saved["differences"]["time_to_ready.p90"]["significant"] == true);
  CHECK(saved["differences"] == json("compare", {"--change", "platform.poll_interval=20s"})["differences"]);
  CHECK(test::spawncast({"compare", a, b, "--set", "users.class.count=3"}).status == 2);
  CHECK(test::spawncast({"compare", a, folder.write("cut.json", R"({"format": 1, "command": "run", "na)")}).status ==
        2);
}

TEST_CASE_FIXTURE(Classroom, "searches exit 3 when nothing passes, but a sweep exits 0" * doctest::test_suite("long")) {
  const std::string impossible = "objectives.time_to_ready.p90=<= 0.1s";
  const test::Finished size = run("size", {"--set", impossible, "-o", folder.path("design.yaml")});
  CHECK(size.status == 3);
  CHECK(contains(size.out, "NOT FEASIBLE: time_to_ready.p90 <= 0.1 s"));
  CHECK_FALSE(std::filesystem::exists(folder.path("design.yaml")));
  CHECK(run("limit", {"--set", impossible}).status == 3);
  const test::Finished sweep = run("sweep", {"--set", impossible, "--vary", "users=5"});
  CHECK(sweep.status == 0);
  CHECK(sweep.err.empty());
}

TEST_CASE_FIXTURE(Classroom, "bad input to a search exits 2 and names the flag or key") {
  for (const auto& [command, words, named] : std::vector<std::tuple<std::string, Words, std::string>>{
           {"size", {"--users", "0"}, "--users"},
           {"size", {"--users", "10,many"}, "--users"},
           {"size", {"--users", "10,20", "-o", folder.path("x.yaml")}, "--out"},
           {"size", {"--users", "10", "--budget", "5"}, "--budget"},
           {"size", {"--set", "sizing.node_types=[m6i.huge]"}, "sizing.node_types"},
           {"size", {"--set", "cluster.pools.main.taints=[infra]"}, "cluster.pools"},
           {"limit", {"--set", "objectives=null"}, "objectives"},
           {"sweep", {"--vary", "users.class.cuont=1,2"}, "did you mean count"},
           {"compare", {}, "--change"}}) {
    const test::Finished finished = run(command, words);
    INFO(finished.err);
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, named));
    CHECK(finished.out.empty());
  }
}

TEST_CASE("Ctrl-C leaves no child process and no file") {
  const test::Scratch folder;
  // Only the parent is interrupted, once it has a child. The pipe closes when the last process that holds it is gone.
  const char* script = R"sh(
    set -m
    exec 3> >(cat >/dev/null); reader=$!
    "$0" size openshift-ai-3000 --users 30000 -o "$1/design.yaml" >&3 & parent=$!
    exec 3>&-
    until read -r child _ < "/proc/$parent/task/$parent/children"; [[ $child ]]; do kill -0 $parent || exit 1; sleep 0.01; done
    kill -STOP "$child"
    kill -INT $parent
    wait $parent; echo "status $?"
    for _ in {1..1000}; do kill -0 $reader 2>/dev/null || { echo "all gone"; exit; }; sleep 0.01; done
    kill -KILL "$child"
  )sh";
  const test::Finished finished =
      test::execute({"env", "--default-signal=INT", "bash", "-c", script, test::program(), folder.path()});
  CHECK(finished.out == "status 130\nall gone\n");
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("with no users, limit and size count pipeline runs" * doctest::test_suite("long")) {
  // Each run is one step of 4 GiB that requests nothing, and the node has room for four.
  const test::Scratch folder;
  const std::string scenario = folder.write("runs.yaml", R"(
cluster:
  control_plane: {price: 0}
  pools: {main: {cpu: 8, memory: 17Gi, price: 1, min: 1, max: 1}}
pipelines:
  nightly: {count: 10, steps: {only: {duration: 5m, memory: 4Gi}}}
sizing: {headroom: false}
objectives: {pipelines.nightly.runs.failed: "<= 0"}
)");
  const auto json = [&](const char* command) {
    return Json::parse(test::spawncast({command, scenario, "--replications", "3", "--format", "json"}).out);
  };
  const Json limit = json("limit");
  CHECK(limit["users"] == 4);
  CHECK(limit["ceilings"][0]["kind"] == "step_memory");
  CHECK(json("size")["designs"][0]["metrics"]["pools.main.nodes.peak"]["value"] == 3);
}
