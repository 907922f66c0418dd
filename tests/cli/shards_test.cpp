#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "analysis/saved/stored.hpp"
#include "io/file.hpp"
#include "tests/support/odd_sweep.hpp"

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using test::contains;
using test::joined;
using test::Words;

namespace {

struct Shards : test::OddSweep {
  // Returns the path of what it printed.
  std::string shard(const std::string& number, const Words& more = {}) {
    const test::Finished finished = sweep(joined({"--shard", number}, more));
    REQUIRE_MESSAGE(finished.status == 0, finished.err);
    return saved(finished.out);
  }
  std::string saved(const std::string& text) { return scratch.write(fmt::format("saved-{}.json", ++files), text); }
  std::string edited(const std::string& path, const std::function<void(Json&)>& edit, bool seal = false) {
    Json json = Json::parse(io::read_file(path));
    edit(json);
    if (seal) json["checksum"] = analysis::fingerprint(json["content"].dump());
    return saved(json.dump());
  }
  std::string refusal(const Words& words) const {
    const test::Finished finished = run(words);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    return finished.err;
  }
  void check_merge(const Words& paths) const {
    for (const auto& [format, report] :
         {std::pair{"table", "r.html"}, {"json", "r.md"}, {"markdown", "r.md"}, {"csv", "r.html"}}) {
      INFO(format);
      const test::Finished local = sweep({"--format", format, "--report", report});
      const std::string page = io::read_file(folder + '/' + report);
      fs::remove(folder + '/' + report);
      const test::Finished merged = run(joined({"merge", "--format", format, "--report", report}, paths));
      REQUIRE_MESSAGE(merged.status == local.status, merged.err);
      CHECK(merged.out == local.out);
      CHECK((io::read_file(folder + '/' + report) == page));
    }
  }

  // The time at which each finished point was written, by its path.
  std::map<std::string, fs::file_time_type> kept_points() const {
    std::map<std::string, fs::file_time_type> times;
    for (const auto& entry : fs::directory_iterator(out + "/points")) {
      if (entry.path().extension() == ".json" && entry.path().stem() != "sweep")
        times[entry.path()] = entry.last_write_time();
    }
    return times;
  }

  int files = 0;
  std::string out = scratch.path("out");
};

}  // namespace

TEST_CASE_FIXTURE(Shards, "merged shards give a local sweep's bytes in every format, in any order, on any cores" *
                              doctest::test_suite("long")) {
  check_merge({shard("3/4", {"--jobs", "1"}), shard("1/4", {"--jobs=3"}), shard("4/4"), shard("2/4")});
}

TEST_CASE_FIXTURE(Shards, "so do shards with users who never get in, unknown metrics and warnings") {
  arguments = {"sweep",          "jupyterhub-class",
               "--set",          "users.students={count: 5, limits: null}",
               "--set",          "objectives.time_to_ready.p90=<= 1m",
               "--vary",         "users.students.requests.memory=1Gi,9000Gi",
               "--vary",         "cluster.pools.extra={cpu: 2, memory: 8Gi, min: 1},null",
               "--metrics",      "time_to_ready.p90,cost.total,pools.extra.seats",
               "--replications", "2"};
  const std::string json = sweep({"--format", "json"}).out;
  for (const char* part : {"\"never\"", "\"reason\"", "No pool can ever hold"}) CHECK(contains(json, part));
  // The last has no point.
  for (const char* number : {"1/5", "2/5", "3/5", "4/5", "5/5"})
    CHECK(sweep({"--shard", number, "--out", out}).out.empty());
  check_merge({out});
}

TEST_CASE_FIXTURE(Shards, "merge needs none of the sweep's files, and takes a shard that an editor laid out again") {
  const std::string local = sweep().out;
  const std::string path = saved("\xEF\xBB\xBF" + Json::parse(io::read_file(shard("1/1"))).dump(2) + "\r\n");
  fs::remove_all(folder);
  CHECK(test::spawncast({"merge", path}).out == local);
}

TEST_CASE_FIXTURE(Shards, "merge names each shard that is missing, repeated or damaged" * doctest::test_suite("long")) {
  const std::string first = shard("1/2");
  const std::string second = shard("2/2");
  const std::string text = io::read_file(second);
  CHECK(contains(refusal({"merge", first}), "shard 2/2 is missing"));
  CHECK(contains(refusal({"merge", shard("2/7"), shard("6/7")}), "shards 1,3-5,7 of 7 are missing"));
  const std::string copy = saved(text);
  CHECK(contains(refusal({"merge", first, second, copy}), copy + ": shard 2/2 is repeated, after " + second));
  CHECK(contains(refusal({"merge", folder}), "holds no shard"));
  for (const auto& [path, cause] : std::vector<std::pair<std::string, std::string>>{
           {saved(text.substr(0, text.size() / 2)), "cut short"},
           {saved(""), "cut short"},
           {scratch.path("absent.json"), "cannot read it"},
           {saved("[]"), "is not a shard"},
           {saved(sweep({"--format", "json"}).out), "is not a shard but a saved \"sweep\""},
           {edited(second, [](Json& json) { json["content"]["points"][0]["samples"][0][0] = 1; }), "was changed"},
           {edited(second, [](Json& json) { json["format"] = 2; }), "upgrade spawncast"},
           {edited(
                second, [](Json& json) { json["content"]["points"][0]["index"] = 6; }, true),
            "is damaged"},
           {edited(second, [](Json& json) { json["content"].erase("outline"); }, true), "is damaged"}}) {
    const std::string message = refusal({"merge", first, path});
    INFO(message);
    CHECK(message.starts_with(path + ": "));
    CHECK(contains(message, cause));
    CHECK(contains(message, "shard 2/2 is missing"));
  }
  const std::string emptied = edited(second, [](Json& json) { json["content"]["points"].clear(); }, true);
  CHECK(contains(refusal({"merge", first, emptied}), "each point once"));
  CHECK(contains(refusal({"report", first}), "spawncast merge"));
}

TEST_CASE_FIXTURE(Shards,
                  "merge names the shard that is not like most, and says what differs" * doctest::test_suite("long")) {
  const Words usual{shard("2/3"), shard("3/3")};
  const auto check = [&](const std::string& odd, const std::string& cause) {
    const std::string message = refusal(joined({"merge", odd}, usual));
    INFO(message);
    CHECK(message.starts_with(odd + ": "));
    CHECK(contains(message, cause));
  };
  check(shard("1/2"), "give every shard the same N");
  check(shard("1/3", {"--seed", "2"}), "--seed is 2, not 1");
  check(shard("1/3", {"--set", "users.traced.session=5m"}), "--set differs");
  check(shard("1/3", {"--vary", "users.traced.session=5m"}), "--vary is ");
  check(shard("1/3", {"--metrics", "users.failed"}), "--metrics is users.failed, not ");
  check(shard("1/3", {"-f", scratch.write("x", "description: x\n")}), "-f is ");
  for (const std::string& name : Words{arguments[1], "../up/more.yaml", "../up/starts.csv"}) {
    const std::string before = io::read_file(folder + '/' + name);
    scratch.write("it's $HOME/" + name, before + (name.ends_with("csv") ? "9,30\r\n" : "version: 1\n"));
    check(shard("1/3"), name + " has other contents");
    scratch.write("it's $HOME/" + name, before);
  }
  arguments.back() = "2";
  check(shard("1/3"), "--replications is 2, not 3");
  arguments[1] = "jupyterhub-class";
  check(shard("1/3"), "the scenario is jupyterhub-class, not ");
}

TEST_CASE_FIXTURE(Shards, "each shard gets its share of the large points") {
  arguments = {"sweep",  "jupyterhub-class", "--vary",         "platform.poll_interval=1s,2s",
               "--vary", "users=1,9",        "--replications", "1"};
  const Json points = Json::parse(io::read_file(shard("1/2")))["content"]["points"];
  REQUIRE(points.size() == 2);
  CHECK(points[0]["row"]["users"].get<int>() + points[1]["row"]["users"].get<int>() == 10);
}

TEST_CASE_FIXTURE(Shards, "a sweep that was killed goes on from its finished points" * doctest::test_suite("long")) {
  arguments = {"sweep", "jupyterhub-class", "--vary", "users=101..140", "--replications", "2", "--format", "json"};
  const std::string kill = R"("${@:2}" & until [ -e "$1" ] || ! kill -0 $!; do sleep 0.005; done; kill -9 $!; wait $!)";
  const Words start{"bash", "-c", kill, "bash", out + "/points/39.json", test::program()};
  test::execute(joined(joined(start, arguments), {"--out", out, "--jobs", "1"}));
  fs::remove(out + "/points/1.json");  // in case the sweep outran the signal
  const auto before = kept_points();
  REQUIRE(before.size() >= 2);

  const test::Finished resumed = sweep({"--out", out});
  CHECK(resumed.err == fmt::format("Resuming with {} of 40 points finished.\n", before.size()));
  CHECK((resumed.out == sweep().out));
  CHECK((resumed.out == io::read_file(out + "/result.json")));
  CHECK(kept_points().size() == 40);
  CHECK(std::ranges::includes(kept_points(), before));
}

TEST_CASE_FIXTURE(Shards, "points serve any split of their sweep, and one that is damaged or foreign is run again") {
  const std::string local = sweep().out;
  sweep({"--out", scratch.path("other"), "--seed", "2"});
  sweep({"--out", out, "--shard", "1/2"});
  CHECK(sweep({"--out", out}).err == "Resuming with 3 of 6 points finished.\n");
  fs::resize_file(out + "/points/1.json", 100);
  fs::copy(scratch.path("other/points/2.json"), out + "/points/2.json", fs::copy_options::overwrite_existing);
  fs::copy(out + "/points/4.json", out + "/points/3.json", fs::copy_options::overwrite_existing);
  const test::Finished again = sweep({"--out", out});
  CHECK(again.out == local);
  for (const char* part : {"1.json: is not JSON", "2.json: is of another", "3.json: is of another", "3 of 6 points"})
    CHECK(contains(again.err, part));
}

TEST_CASE_FIXTURE(Shards, "a shard is made again in a folder that has lost its points") {
  sweep({"--out", out, "--shard", "1/2"});
  fs::remove_all(out + "/points");
  CHECK(sweep({"--out", out, "--shard", "1/2"}).status == 0);
}

TEST_CASE_FIXTURE(Shards, "a folder that holds another sweep is refused and left as it was") {
  const Words command = joined(arguments, {"--out", out, "--shard", "1/2"});
  run(command);
  const auto before = kept_points();
  const std::string text = io::read_file(out + "/shard-1-of-2.json");
  scratch.write("up/starts.csv", "start_s\n1\n");
  CHECK(contains(refusal(command), "holds another sweep, in which ../up/starts.csv has other contents"));
  CHECK(kept_points() == before);
  fs::remove_all(out + "/points");
  CHECK(contains(refusal(command), "holds another sweep"));
  CHECK((io::read_file(out + "/shard-1-of-2.json") == text));
}

TEST_CASE_FIXTURE(Shards, "a shard that cannot be written whole leaves no file") {
  sweep({"--out", out});
  const auto blocks = fs::file_size(out + "/points/1.json") / 1024;
  const Words limited{"env", "-C",           folder, "bash", "-c", fmt::format("ulimit -f {}; \"$@\"", blocks),
                      "-",   test::program()};
  const test::Finished finished = test::execute(joined(joined(limited, arguments), {"--out", out, "--shard", "1/1"}));
  CHECK(finished.status == 1);
  CHECK(contains(finished.err, "shard-1-of-1.json: cannot write it"));
  for (const auto& entry : fs::directory_iterator(out)) CHECK(!contains(entry.path().filename(), "shard"));
}

TEST_CASE_FIXTURE(Shards, "options for shards that make no sense are refused" * doctest::test_suite("long")) {
  for (const char* number :
       {"", "0/2", "3/2", "1", "1/", "/2", "1/2/3", "-1/2", "1.5/2", "1/2001", "1/99999999999999999999"})
    CHECK_MESSAGE(contains(refusal(joined(arguments, {"--shard", number})), "write I/N"), number);
  for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
           {{"--shard", "1/2", "--format", "csv"}, "give them to `spawncast merge`"},
           {{"--shard", "1/2", "--report", "r.html"}, "give them to `spawncast merge`"},
           {{"--shards", "2"}, "go with --emit"},
           {{"--emit", "slurm", "--out", out}, "needs --shards"},
           {{"--emit", "slurm", "--shards", "2"}, "needs --out"},
           {{"--emit", "slurm", "--shards", "7", "--out", out}, "only 6 points"},
           {{"--emit", "slurm", "--shards", "2", "--out", out, "-f", "/dev/stdin"}, "is a stream"},
           {{"--emit", "slurm", "--shards", "2", "--out", out, "--set", "nonsense=1"}, "nonsense"},
           {{"--emit", "kubernetes", "--shards", "2"}, "needs --image"},
           {{"--emit", "kubernetes", "--shards", "2", "--image", "i", "-f", scratch.write("a:b", "")}, "colon"},
           {{"--emit", "kubernetes", "--shards", "2", "--image", "\xE9"}, "not UTF-8"},
           {{"--shard", "1/2", "--out", out, "-f", scratch.write("\xE9", "")}, "not UTF-8"}})
    CHECK_MESSAGE(contains(refusal(joined(arguments, words)), cause), cause);
  CHECK(!fs::exists(out));
}

TEST_CASE_FIXTURE(Shards, "a file too large for a ConfigMap is left out of the manifest, with a warning") {
  const std::string large = scratch.write("large.yaml", "# " + std::string(size_t{1} << 20, 'x') + '\n');
  const test::Finished finished = sweep({"--emit", "kubernetes", "--shards", "2", "--image", "i", "-f", large});
  CHECK(finished.status == 0);
  CHECK(contains(finished.err, large + " is not in the manifest"));
  CHECK(contains(finished.out, "file-3"));
  CHECK(!contains(finished.out, "file-4"));
}

TEST_CASE("a sweep's title counts one point and one replication in the singular") {
  const std::string out =
      test::spawncast({"sweep", "jupyterhub-class", "--vary", "users=2", "--replications", "1"}).out;
  CHECK(contains(out, "1 point, 1 replication, seed 1"));
}
