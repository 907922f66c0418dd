#include "analysis/recording/read.hpp"
#include "tests/analysis/recording/reading.hpp"

using doctest::Approx;
using test::contains;
using test::near;

namespace {

constexpr double nine_o_clock = 1745485200;  // date -ud 2025-04-24T09:00:00 +%s

const std::string hub_log = R"([I 2025-04-24 09:00:00.000 JupyterHub app:3346] Running JupyterHub version 5.3.0
[I 2025-04-24 09:00:20.500 JupyterHub base:1124] User alice took 11.500 seconds to start
[W 2025-04-24 09:00:21.000 JupyterHub base:1010] 64 pending spawns, throttling. Suggested retry in 41 seconds.
[W 2025-04-24 09:00:21.000 JupyterHub base:1010] 64 pending spawns, throttling. Suggested retry in 41 seconds.
[I 2025-04-24 09:02:00.000 JupyterHub base:1333] User alice server took 2.100 seconds to stop
[W 2025-04-24 09:05:01.000 JupyterHub user:1033] bob's server failed to start in 300 seconds, giving up.
    TimeoutError: pod hub/jupyter-bob did not start in 300 seconds!
[I 2025-04-24 09:10:05.000 JupyterHub base:1124] User alice:gpu took 5.000 seconds to start
)";

const std::string pod_list = R"(apiVersion: v1
items:
- kind: Pod
  metadata:
    creationTimestamp: "2025-04-24T09:10:01Z"
    name: jupyter-alice--gpu
    uid: a
    annotations: {hub.jupyter.org/username: alice}
  status:
    conditions:
    - {type: PodScheduled, status: "True", lastTransitionTime: "2025-04-24T09:10:02Z"}
    - {type: Ready, status: "True", lastTransitionTime: "2025-04-24T09:10:04Z"}
    containerStatuses:
    - {restartCount: 0, state: {running: {startedAt: "2025-04-24T09:10:03Z"}}}
- kind: Pod
  metadata: {creationTimestamp: "2025-04-24T09:00:02Z", name: jupyter-bob, uid: b}
  status:
    conditions:
    - {type: PodScheduled, status: "False", lastTransitionTime: "2025-04-24T09:00:02Z"}
- kind: Pod
  metadata: {creationTimestamp: "2025-04-20T00:00:00Z", name: hub-db-0, uid: c}
kind: List
)";

}  // namespace

TEST_CASE("recording: a hub log gives one user for each spawn, failed ones included") {
  const auto recording = test::read_text("hub.log", hub_log);
  REQUIRE(recording.users.size() == 3);
  CHECK(near(*recording.users[0].arrived, nine_o_clock + 1));
  CHECK_FALSE(recording.users[0].steps.at(0).passed);
  CHECK(near(*recording.users[1].arrived, nine_o_clock + 9));
  CHECK(recording.users[1].steps.at(0).name == "spawn");
  CHECK(recording.users[1].steps.at(0).duration.value == 11.5);
  CHECK(recording.throttled_spawns == 2);
}

TEST_CASE("recording: overlapping and coloured hub logs count each event once") {
  const test::Scratch scratch;
  scratch.write("1.log", hub_log);
  scratch.write("2.log", hub_log +
                             "\x1b[32m[I 2025-04-24 09:11:00.000 JupyterHub base:1124]\x1b[0m User eve took 7.000 "
                             "seconds to start\n");
  const auto recording = analysis::read_recording(scratch.path());
  CHECK(recording.users.size() == 4);
  CHECK(recording.throttled_spawns == 2);
}

TEST_CASE("recording: KubeSpawner's timeout counts once however often it is repeated") {
  const std::string line =
      "[E 2025-04-24 09:05:00.000 JupyterHub gen:630] pod hub/jupyter-bob did not start in 300 seconds!\n";
  const auto recording =
      test::read_text("hub.log", line + "TimeoutError: pod hub/jupyter-bob did not start in 300 seconds!\n");
  REQUIRE(recording.users.size() == 1);
  CHECK(near(*recording.users[0].arrived, nine_o_clock));
  CHECK_FALSE(recording.users[0].steps.at(0).passed);
  const std::string damaged = "pod hub/jupyter-eve did not start in -150 seconds!\n";
  CHECK(test::read_text("hub.log", line + damaged).users.size() == 1);
}

TEST_CASE("recording: a pod goes to the spawn that created it, and system pods are left out") {
  const test::Scratch scratch;
  scratch.write("hub.log", hub_log);
  scratch.write("dump.txt", pod_list);
  const auto recording = analysis::read_recording(scratch.path());
  REQUIRE(recording.pods.size() == 2);
  CHECK(recording.users.at(0).pod == 0);
  CHECK_FALSE(recording.pods[0].scheduled);
  CHECK_FALSE(recording.users.at(1).pod);
  CHECK(recording.users.at(2).pod == 1);
  CHECK(near(*recording.pods[1].started, nine_o_clock + 603));
  CHECK(near(*recording.pods[1].ready, nine_o_clock + 604));
  CHECK_FALSE(contains(analysis::summarize(recording), "alice"));
}

TEST_CASE("recording: a table of steps takes dates, zones, durations and a spreadsheet's habits") {
  const auto recording = test::read_text("steps.csv",
                                         "Load test\r\nUser;Step;Start;Duration_s;Status\r\n"
                                         "b;spawn;2025-04-24T11:00:10+02:00;30,5;timeout\r\n"
                                         "a;launch_delay;2025-04-24 08:59:00;60;ok\r\n"
                                         "a;login;2025-04-24 09:00:00;1m2s;PASS\r\n"
                                         "a;spawn;1745485262000;4;skipped\r\n");
  REQUIRE(recording.users.size() == 2);
  REQUIRE(recording.users[0].steps.size() == 1);
  CHECK(near(*recording.users[0].arrived, nine_o_clock));
  CHECK(recording.users[0].steps[0].duration.value == 62);
  CHECK(near(*recording.users[1].arrived, nine_o_clock + 10));
  CHECK(recording.users[1].steps.at(0).duration.value == 30.5);
  CHECK_FALSE(recording.users[1].steps[0].passed);
}

TEST_CASE("recording: a spreadsheet's day numbers and totals are refused") {
  CHECK(contains(test::refusal("a.csv", "user,step,start,end\na,login,45771.375,45771.3751\n"),
                 "a.csv:2: start: looks like"));
  CHECK(contains(test::refusal("a.csv", "pod,created,bound,ready\nnb-1-0,1,2,3\nTotal,1,2,3\n"), "a.csv:3: pod:"));
}

TEST_CASE("recording: a pod that was never scheduled stays in, linked to its user") {
  const test::Scratch scratch;
  scratch.write("users.csv", "user,step,start,end,status\n07,wait_ready,100,400,timeout\n07,poll,105,105.1,no_pod\n");
  scratch.write("pod_times.csv", "pod,node,created,bound,ready,deleted,startup_delay_s\nnb-07-0,,110.25,,,,\n");
  const auto recording = analysis::read_recording(scratch.path());
  REQUIRE(recording.users.at(0).pod == 0);
  CHECK(recording.pods.at(0).created.value == 110.25);
  CHECK_FALSE(recording.pods[0].scheduled);
  CHECK_FALSE(recording.users[0].steps.at(0).passed);
  CHECK(recording.users[0].steps.at(1).passed);
}

TEST_CASE("recording: Robot output of both versions outranks xunit, and tests that never ran are dropped") {
  const test::Scratch scratch;
  scratch.write("alice/output.xml", R"(<robot><suite><suite><test name="Login">
    <kw><status status="PASS" starttime="20250424 09:00:01.000" endtime="20250424 09:00:02.000"/></kw>
    <status status="FAIL" starttime="20250424 09:00:00.000" endtime="20250424 09:00:04.250">No page</status></test>
    <test name="Spawn"><status status="FAIL" starttime="20250424 09:00:05.000" endtime="20250424 09:00:05.001"
    >Failure occurred and exit-on-failure mode is in use.</status></test></suite></suite></robot>)");
  scratch.write("alice/xunit_test_result.xml", R"(<testsuite><testcase name="Login" time="9"/></testsuite>)");
  scratch.write("bob/output.xml", R"(<robot><suite><test name="Login">
    <status status="PASS" start="2025-04-24T09:00:03.500000" elapsed="2.125"/></test></suite></robot>)");
  const auto recording = analysis::read_recording(scratch.path());
  REQUIRE(recording.users.size() == 2);
  REQUIRE(recording.users[0].steps.size() == 1);
  CHECK(recording.users[0].steps[0].duration.value == Approx(4.25));
  CHECK_FALSE(recording.users[0].steps[0].passed);
  CHECK(near(*recording.users[1].arrived, nine_o_clock + 3.5));
  CHECK(recording.users[1].steps.at(0).duration.value == 2.125);
}

TEST_CASE("recording: a user who was launched and left no results counts as failed") {
  const test::Scratch scratch;
  scratch.write("ods-ci-0/progress_ts.yaml", "launch_delay: Thu Apr  3 09:00:00 UTC 2025\n");
  const auto recording = analysis::read_recording(scratch.path());
  CHECK_FALSE(recording.users.at(0).steps.at(0).passed);
  CHECK(test::mentions(recording.warnings, "no results"));
}

TEST_CASE("recording: pull events give the time without the wait, and the size") {
  const std::string event =
      R"({"involvedObject":{"name":"p"},"message":"Successfully pulled image \"x\" in 2m2.932s (3m including waiting). Image size: 20726499 bytes."})"
      "\n";
  const auto recording = test::read_text(
      "exported.jsonl",
      event + event + R"({"regarding":{"name":"q"},"note":"Successfully pulled image \"y\" in 452.5ms"})");
  REQUIRE(recording.pulls.size() == 2);
  CHECK(recording.pulls[0].duration.value == Approx(122.932));
  CHECK(recording.pulls[0].download_size->value == 20726499);
  CHECK(recording.pulls[1].duration.value == Approx(0.4525));
  CHECK(recording.pulls[1].image == 1);
}

TEST_CASE("recording: a file that is cut short is an error that names it") {
  const std::vector<std::pair<std::string, std::string>> files{
      {"hub.log", hub_log.substr(0, hub_log.size() - 20)},
      {"pods.yaml", pod_list.substr(0, pod_list.rfind("- kind"))},
      {"pods.json", R"({"items":[{"kind":"Pod"},)"},
      {"events.json", "{\"involvedObject\":{}}\n{\"involvedObject\":"},
      {"nodes.json", ""},
      {"users.csv", "user,step,start,end,status\nalice,login,1,2,ok\nalice,spawn,2,3"},
      {"pod_times.csv", "pod,node,created,bound,ready,deleted,startup_delay_s\nnb-1-0,node-1,100.5,10"},
      {"output.xml", "<robot><suite><test name='a'>"},
      {"run.yaml", "name: x\nqps:\n  scheduler_qps: 5"},
      {"answer.json", R"({"status":"success","data":{"resultType":"matrix","result":[{"metric":{)"},
      {"dump.txt", "{__name__=\"workqueue_depth\"} 1 1700000000000\n{__name__=\"workqueue_depth\"} 1 170000000100"},
      {"metrics.om", "workqueue_depth 1 1700000000\n"}};
  for (const auto& file : files) {
    const test::Scratch scratch;
    scratch.write("good.csv", "pod,created,bound,ready\n");
    scratch.write(file.first, file.second);
    const std::string message = test::refusal(scratch.path());
    INFO(file.first, ": ", message);
    CHECK(contains(message, file.first));
    CHECK_FALSE(contains(message, "alice"));
  }
}

TEST_CASE("recording: errors and listings do not give away a user's name in a path") {
  for (const char* path : {"alice/output.xml", "results/alice.xml", "jupyter-nb-alice-0/pods.json"}) {
    const test::Scratch scratch;
    scratch.write(path, "<robot><suite>");
    const std::string message = test::refusal(scratch.path());
    CHECK(contains(message, "cut short"));
    CHECK_FALSE(contains(message, "alice"));
  }
  const test::Scratch scratch;
  scratch.write("known/hub.log", hub_log);
  scratch.write("known/alice/pods.json", "{");
  CHECK(contains(test::refusal(scratch.path("known")), "known/*/pods.json: cut short"));
  scratch.write("unknown/alice.png", "not a measurement");
  CHECK(contains(test::refusal(scratch.path("unknown")), "no measurement"));
  CHECK_FALSE(contains(test::refusal(scratch.path("unknown")), "alice"));
}
