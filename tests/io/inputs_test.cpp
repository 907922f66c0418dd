// Timetables, the stated limits, and what an installed program needs.
#include <doctest/doctest.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "analysis/study/study.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "tests/support/paths.hpp"

namespace {

using test::contains;

const std::string scenario = R"(run: {duration: 7d}
cluster: {pools: {a: {type: m5.large, min: 1}}}
users: {all: {arrival: {timetable: classes.csv}}}
)";

analysis::Study with_timetable(const std::string& csv, const std::vector<std::string>& assignments = {}) {
  const test::Scratch scratch;
  scratch.write("classes.csv", csv);
  return analysis::Study::load("s", models::Layers::open(scratch.write("s.yaml", scenario)).with(assignments));
}

std::vector<models::Arrival> arrivals_of(const analysis::Study& study) {
  const models::GroupConfig& group = study.scenario.groups.at(0);
  return draw_arrivals(group.arrival, group.count, {}, models::Calendar{{}, sim::days(7)}, sim::Seed{1});
}

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const io::InputError& error) {
    return error.what();
  }
  return "";
}

std::string repeated(const std::string& text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("timetable: each course brings its own students, however the sheet is saved") {
  for (const char* csv :
       {"course,day,start,end,within,students\nA,Mon,09:00,10:30,10m,30\nB,Mon,09:00,10:00,10m,20\n"
        "A,Wed,14:00,15:30,10m,30\n",
        "Spring term\r\n\r\nClass;Weekday;Time;Duration (min);Within min;Enrollment\r\n"
        "A;Monday;9:00 AM;90;10;30\r\nB;MON;09:00:00;60;10;20\r\n;;\r\na;Wed;2:00 PM;90;10;30,0\r\n"}) {
    CAPTURE(csv);
    const analysis::Study study = with_timetable(csv);
    CHECK(study.scenario.registered_users() == 50);
    const auto arrivals = arrivals_of(study);
    REQUIRE(arrivals.size() == 80);
    CHECK(arrivals.front().at >= sim::hours(9));
    CHECK(arrivals[49].at <= sim::hours(9) + sim::minutes(10));
    CHECK(arrivals[50].at >= sim::hours(48 + 14));
    for (const models::Arrival& arrival : arrivals) CHECK(arrival.session == sim::minutes(arrival.user < 30 ? 90 : 60));

    models::Layers resolved;
    resolved.add({.name = "resolved", .root = study.parameters.resolved});
    CHECK(arrivals_of(analysis::Study::load("resolved", resolved)).back().at == arrivals.back().at);
  }
}

TEST_CASE("timetable: what is assumed, scaled or passed over is said") {
  const auto study = with_timetable("day,start,students,room\nTue/Thu,10:00,40,B2\n", {"users.all.count=80"});
  CHECK(arrivals_of(study).size() == 160);
  const auto warnings = warnings_of(study);
  REQUIRE(warnings.size() == 3);
  CHECK(contains(warnings[0], "assumed to arrive within 5m"));
  CHECK(contains(warnings[1], "column 4 is not used"));
  CHECK(contains(warnings[2], "count scales every class"));
}

TEST_CASE("timetable: a doubtful cell is refused with its line") {
  for (const auto& [csv, cause] : {std::pair{"day,start\nMon,9\n", "classes.csv:2: start: needs a time"},
                                   {"day,start\nMon,9:00\nMWF,9:00\n", "classes.csv:3: MWF is not a day"},
                                   {"day,start\n,9:00\n", "classes.csv:2: day: is empty"},
                                   {"day,start,end\nMon,11:00,1:00\n", "is not after the start"},
                                   {"day,start,within\nMon,9:00,10\n", "10 has no unit"},
                                   {"day,start,students\nMon,9:00,4\nTue,9:00,\n", "has no number of students"},
                                   {"when\nMon\n", "no header row with the columns day, start"}}) {
    CHECK_MESSAGE(contains(refusal([text = csv] { with_timetable(text); }), cause), cause);
  }
}

TEST_CASE("limits: a document that would grow without bound is refused") {
  const auto parse = [](const std::string& text) { return refusal([&] { io::parse_yaml(text, "f"); }); };
  CHECK(contains(parse(repeated("[", 101) + repeated("]", 101)), "100 levels"));
  // Every enclosing anchor keeps a copy of what it holds.
  CHECK(contains(parse(repeated("&a [", 90) + repeated("x", 800000) + repeated("]", 90)), "limit of 64 MiB"));
  const test::Scratch scratch;
  const std::string large = scratch.write("large.yaml", std::string((size_t{4} << 20) + 1, '#'));
  CHECK(contains(refusal([&] { models::Layers::open(large); }), "limit of 4 MiB"));
  std::vector<std::string> pools;
  for (const char name : std::string("bcdef"))
    pools.push_back(std::string("cluster.pools.") + name + "={type: m5.large, max: 20000}");
  CHECK(contains(refusal([&] { with_timetable("day,start,students\nMon,9:00,1\n", pools); }), "limit of 100,000"));
  CHECK(contains(parse("a:\u00a01\nb: 2"), "non-breaking spaces"));
  CHECK_THROWS_AS(models::Moment::parse("Mon-Sun,Mon 09:00"), models::ValueError);
}

TEST_CASE("limits: output that cannot be written whole is an error, and leaves the old file") {
  const test::Scratch scratch;
  const std::string report = scratch.write("report.html", "old");
  const std::string script = R"(ulimit -f 8
    "$0" run jupyterhub-class --set users.students.count=2 --replications 1 --report "$1" >/dev/null
    echo $?; ls "${1%/*}")";
  const auto cut = test::execute({"bash", "-c", script, test::program(), report});
  CHECK(cut.out == "1\nreport.html\n");
  CHECK(io::read_file(report) == "old");
  const auto full = test::execute({"bash", "-c", R"("$0" schema >/dev/full)", test::program()});
  CHECK(full.status == 1);
  CHECK(contains(full.err, "cannot write the output"));
}

TEST_CASE("the example recordings are found from any folder") {
  const test::Scratch scratch;
  const auto run =
      test::execute({"env", "-C", scratch.path(), test::program(), "inspect", "examples/recordings/lab-cpu-sweep"});
  CHECK(run.status == 0);
}

TEST_CASE("bash completes commands, options, their choices and examples") {
  const auto run = test::execute({"bash", "-c", R"sh(eval "$("$0" completion bash)"
    for line in imp 'run --repl' 'run x --format js' 'check jupyterhub-c'; do
      COMP_WORDS=(spawncast $line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _spawncast; echo "${COMPREPLY[@]}"
    done)sh",
                                  test::program()});
  CHECK(run.out == "import\n--replications\njson\njupyterhub-class\n");
}
