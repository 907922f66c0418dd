#include <fmt/core.h>

#include "tests/analysis/recording/reading.hpp"

using doctest::Approx;
using test::contains;
using test::mean;

namespace {

constexpr double t0 = 1700000000;

// Lines of `promtool tsdb dump`, one every 10 s from `first` seconds after t0.
std::string dump(const std::string& name, const std::string& labels, const std::vector<const char*>& values,
                 int first = 0) {
  std::string text;
  for (const char* value : values) {
    text += fmt::format("{{__name__=\"{}\", {}}} {} {:.0f}\n", name, labels, value, (t0 + first) * 1000);
    first += 10;
  }
  return text;
}

std::string requests(const std::string& labels, const std::vector<const char*>& values, int first = 0) {
  return dump("apiserver_request_total", labels, values, first);
}

std::string answer(const std::string& labels, const std::string& values) {
  return fmt::format(
      R"({{"status":"success","data":{{"resultType":"matrix","result":[{{"metric":{{{}}},"values":[{}]}}]}}}})", labels,
      values);
}

}  // namespace

TEST_CASE("recording: requests split by verb, without watches, and a late counter rises from zero") {
  const auto recording = test::read_text("dump", requests(R"(verb="GET")", {"1000", "1100", "1200"}) +
                                                     requests(R"(verb="WATCH")", {"0", "500", "900"}) +
                                                     requests(R"(path="a\"}, b", verb="POST")", {"30"}, 20));
  CHECK(mean(recording.api_requests, t0, t0 + 10) == Approx(10));
  CHECK(mean(recording.api_requests, t0 + 10, t0 + 20) == Approx(13));
  CHECK(mean(recording.api_writes, t0, t0 + 20) == Approx(1.5));
  CHECK(mean(recording.api_lists, t0, t0 + 20) == 0);
}

TEST_CASE("recording: the span of a counter's reset is unknown, and a missed scrape is bridged") {
  const auto recording = test::read_text("dump", requests(R"(verb="GET")", {"10", "20", "5", "NaN", "45"}) +
                                                     requests(R"(verb="GET")", {"99", "109"}, 1000));
  CHECK(mean(recording.api_gets, t0, t0 + 10) == Approx(1));
  CHECK(mean(recording.api_gets, t0 + 10, t0 + 20) == -1);
  CHECK(mean(recording.api_gets, t0 + 20, t0 + 40) == Approx(2));
  CHECK(mean(recording.api_gets, t0 + 40, t0 + 1000) == -1);
  CHECK(test::mentions(recording.warnings, "reset"));
  CHECK(test::mentions(recording.warnings, "gaps"));
}

TEST_CASE("recording: processes scraped in turn add up only where all are known") {
  const char* cpu = "process_cpu_seconds_total";
  const auto recording =
      test::read_text("dump", dump(cpu, R"(instance="m:1", job="apiserver")", {"0", "10", "20", "30"}) +
                                  dump(cpu, R"(instance="m:2", job="kube-etcd")", {"7", "9", "11", "13"}, 4) +
                                  dump(cpu, R"(instance="m:3", job="user-scheduler")", {"0", "50", "99"}));
  REQUIRE(recording.control_plane.size() == 1);
  const analysis::Signal& busy = recording.control_plane[0].busy_cores;
  CHECK(busy.spans.front().from.value == t0 + 4);
  CHECK(busy.spans.back().to.value == t0 + 30);
  CHECK(mean(busy, t0 + 4, t0 + 30) == Approx(1.2));
}

TEST_CASE("recording: a control-plane node is busy for what is not idle, and workers are left out") {
  const char* cpu = "node_cpu_seconds_total";
  const std::string nodes = dump(cpu, R"(cpu="0", instance="m", mode="idle")", {"0", "5"}) +
                            dump(cpu, R"(cpu="1", instance="m", mode="idle")", {"0", "8"}) +
                            dump(cpu, R"(cpu="0", instance="w", mode="idle")", {"0", "1"});
  CHECK(contains(test::refusal("dump", nodes), "kubectl get nodes"));
  const auto recording = test::read_text("dump", nodes + dump("kube_node_role", R"(node="m", role="master")", {"1"}));
  REQUIRE(recording.control_plane.size() == 1);
  CHECK(recording.control_plane[0].cores->value == 2);
  CHECK(mean(recording.control_plane[0].busy_cores, t0, t0 + 10) == Approx(0.7));
}

TEST_CASE("recording: a Deployment's containers count once, and no user's pod is a workload") {
  const char* cpu = "container_cpu_usage_seconds_total";
  const auto recording =
      test::read_text("dump", dump(cpu, R"(container="hub", pod="hub-76cdb9db6-22rhk")", {"0", "3"}) +
                                  dump(cpu, R"(pod="hub-76cdb9db6-22rhk")", {"0", "3"}) +
                                  dump(cpu, R"(container="hub", pod="hub-76cdb9db6-x7x7x")", {"1", "2"}) +
                                  dump(cpu, R"(pod="jupyter-alice-76cdb9db6-x7x7x")", {"0", "9"}));
  REQUIRE(recording.workload_cores.size() == 1);
  CHECK(mean(recording.workload_cores.at("hub"), t0, t0 + 10) == Approx(0.4));
}

TEST_CASE("recording: OpenMetrics counts in seconds, and a gauge is unknown while it is NaN") {
  const auto recording = test::read_text("metrics.txt", R"(# TYPE workqueue_depth gauge
workqueue_depth{name="q"} 4 1700000000.5 # {trace="x"} 1
workqueue_depth{name="q"} NaN 1700000010.5
workqueue_depth{name="q"} 1.2e+01 1700000020.5
workqueue_depth{name="q"} 0 1700000030.5
# EOF
)");
  const analysis::Signal& depth = recording.queue_depth.at("q");
  CHECK(mean(depth, t0 + 1, t0 + 10) == 4);
  CHECK(mean(depth, t0 + 11, t0 + 20) == -1);
  CHECK(mean(depth, t0 + 21, t0 + 30) == 12);
}

TEST_CASE("recording: a scrape of the hub gives successful spawns only, and says how coarse they are") {
  std::string scrape = "# HELP jupyterhub_server_spawn_duration_seconds Time taken\n";
  for (const char* rest :
       {R"(le="30.0",status="success"} 10)", R"(le="120.0",status="success"} 90)", R"(le="+Inf",status="success"} 100)",
        R"(le="30.0",status="throttled"} 7)", R"(le="+Inf",status="throttled"} 7)"}) {
    scrape += fmt::format("jupyterhub_server_spawn_duration_seconds_bucket{{{}\n", rest);
  }
  const auto recording = test::read_text("metrics", scrape);
  REQUIRE(recording.spawn_histogram.size() == 3);
  CHECK(recording.spawn_histogram[0].count == 10);
  CHECK(recording.spawn_histogram[1].upper.value == 120);
  CHECK(recording.throttled_spawns == 7);
  CHECK(test::mentions(recording.warnings, "between 30 and 120 s"));
  CHECK(test::mentions(recording.warnings, "10 spawns took longer"));
}

TEST_CASE("recording: a histogram over time counts the spawns within it, across a restart") {
  const auto recording = test::read_text("dump", dump("jupyterhub_server_spawn_duration_seconds_bucket",
                                                      R"(le="+Inf", status="success")", {"500", "510", "2", "5"}));
  CHECK(recording.spawn_histogram.at(0).count == 15);
}

TEST_CASE("recording: a histogram with a negative count is left out") {
  const auto recording =
      test::read_text("dump", dump("jupyterhub_server_spawn_duration_seconds_bucket", R"(le="+Inf")", {"-3"}) +
                                  dump("apiserver_request_total", R"(verb="GET")", {"0", "50"}));
  CHECK(recording.spawn_histogram.empty());
}

TEST_CASE("recording: a series without a name takes its file's, unless it is no counter") {
  const std::string name = "apiserver_request_total.json";
  CHECK(mean(test::read_text(name, answer("", R"([100,"0"],[110,"50"])")).api_requests, 100, 110) == 5);
  const std::string rate = answer("", R"([1,"5"],[2,"4"],[3,"6"],[4,"3"],[5,"7"],[6,"2"])");
  CHECK(contains(test::refusal(name, rate), "without rate()"));
  CHECK(contains(test::refusal("mine.json", rate), "named after a metric"));
  CHECK(contains(test::refusal(name, R"({"status":"error","errorType":"timeout","error":"too slow"})"), "too slow"));
}

TEST_CASE("recording: a series and a sum of it do not count twice") {
  const test::Scratch scratch;
  scratch.write("dump", requests(R"(instance="a", job="apiserver", verb="GET")", {"0", "50"}));
  scratch.write("apiserver_request_total.json", answer(R"("verb":"GET")", R"([1700000000,"0"],[1700000010,"50"])"));
  CHECK(mean(analysis::read_recording(scratch.path()).api_requests, t0, t0 + 10) == 5);
}

TEST_CASE("recording: requests from a range query go back to the API server's true scrape times") {
  const test::Scratch scratch;
  scratch.write("cpu.json",
                answer(R"("__name__":"process_cpu_seconds_total","job":"apiserver")", R"([99.25,"0"],[101.25,"1"])"));
  scratch.write("apiserver_request_total.json", answer(R"("verb":"GET")", R"([100,"0"],[102,"50"])"));
  CHECK(mean(analysis::read_recording(scratch.path()).api_gets, 99.25, 101.25) == 25);
}

TEST_CASE("recording: Grafana exports are read by legend, by query or by the panel's title") {
  const auto by_legend =
      test::read_text("Panel-data.csv",
                      "\xEF\xBB\xBFsep=,\r\n\"Time\",\"workqueue_depth{name=\"\"q\"\", job=\"\"c\"\"}\",up\r\n"
                      "1700000000000,3,1\r\n1700000015000,5,1\r\n");
  CHECK(mean(by_legend.queue_depth.at("q"), t0, t0 + 15) == 3);

  const auto by_query = test::read_text("Panel-data.csv",
                                        "Time,sum(increase(apiserver_request_total[1m]))\n"
                                        "1700000000000,6\n1700000060000,600\n1700000120000,600\n");
  CHECK(by_query.api_requests.smoothing.value == 60);
  CHECK(mean(by_query.api_requests, t0, t0 + 60) == -1);
  CHECK(mean(by_query.api_requests, t0 + 60, t0 + 120) == Approx(10));

  const auto by_title = test::read_text("Control plane busy cores-data.csv",
                                        "Series;Time;Value\nm1;2023-11-14T22:13:20Z;1.5\nm1;2023-11-14T22:13:50Z;2\n"
                                        "m2;2023-11-14T22:13:20Z;0.5\nm2;2023-11-14T22:13:50Z;2\n");
  REQUIRE(by_title.control_plane.size() == 2);
  CHECK(mean(by_title.control_plane[1].busy_cores, t0, t0 + 30) == 0.5);
}

TEST_CASE("recording: a Grafana export that could be misread is refused") {
  CHECK(contains(test::refusal("Control plane busy cores.csv", "Time,m1\n1700000000000,45%\n"), "Formatted data"));
  CHECK(contains(test::refusal("Control plane busy cores.csv", "Time,m,m\n1700000000000,1,2\n"), "legend"));
  CHECK(contains(test::refusal("a.csv", "Time,rate(apiserver_request_total[1s]) * 60\n1,1\n2,1\n3,1\n"),
                 "no measurement"));
}
